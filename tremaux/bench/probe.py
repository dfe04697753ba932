"""Loads each user's explorer in a process of its own, where it can hang, exit or patch anything."""

from collections.abc import Callable
from functools import partial
from typing import Any

from tremaux.bench.entrant import Entrant
from tremaux.bench.pool import usable_cores
from tremaux.process.service import Service, Services
from tremaux.process.supervisor import ChildEnded
from tremaux.programs.loading import LoadFailed
from tremaux.robot.errors import InputError
from tremaux.robot.traces import user_traceback

Loaders = dict[str, tuple[bool, Callable[[], Entrant]]]
"""By label: whether it runs a user's Python, and what makes its entrant."""

_ADVICE = 'Code outside any function runs as it loads: put that under `if __name__ == "__main__":`.'


def load_all(loaders: Loaders, limit_s: float) -> tuple[Entrant, ...]:
    """Raises InputError with the problem of each one that cannot be loaded."""
    services = Services()

    def load(label: str) -> Entrant | str:
        is_users, enter = loaders[label]
        return _probe(services, label, enter, limit_s) if is_users else _attempt(label, enter)

    with services.threads(usable_cores()) as threads:
        loaded = list(threads.map(load, loaders))
    problems = [problem for problem in loaded if isinstance(problem, str)]
    if len(problems) > 1:
        problems.insert(0, f"{len(problems)} of the {len(loaded)} explorers cannot be loaded.")
        problems.append("`tremaux grade` gives each a row that says why, and marks the rest.")
    if problems:
        raise InputError("\n\n".join(problems))
    return tuple(entrant for entrant in loaded if isinstance(entrant, Entrant))


def _probe(services: Services, label: str, enter: Callable[[], Entrant], limit_s: float) -> Any:
    try:
        service = services.get(label, lambda: Service(partial(_attempter, label)))
        with service, service.within(limit_s):  # on the explorer, and not on starting Python
            return service.ask(enter)
    except ChildEnded as ended:
        if not ended.ending.timed_out:
            return f"{label}: its process {ended} as it loaded.\n{_ADVICE}"
        return (
            f"{label} was still loading after {limit_s:g} s.\n{_ADVICE}\n"
            "If it truly needs longer, raise --think-limit."
        )


def _attempter(label: str) -> object:
    return partial(_attempt, label)


def _attempt(name: str, enter: Callable[[], Entrant]) -> Entrant | str:
    try:
        return enter()
    except LoadFailed as error:
        return f"{error}\n{user_traceback(error.__cause__ or error)}"
    except InputError as error:
        return str(error)
    except BaseException as error:
        return f"{name} failed to load: {type(error).__name__}.\n{user_traceback(error)}"
