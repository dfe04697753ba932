"""Loads a user's explorer in a process of its own, where it can hang, exit or patch anything."""

from collections.abc import Callable
from functools import partial

from tremaux.bench.entrant import Entrant
from tremaux.process.service import Service, serve
from tremaux.process.supervisor import ChildEnded
from tremaux.programs.loading import LoadFailed
from tremaux.robot.errors import InputError
from tremaux.robot.traces import user_traceback

_ADVICE = 'Code outside any function runs as it loads: put that under `if __name__ == "__main__":`.'


class Probes:
    """Any number of threads may `load` at once, and `close` ends all that are loading."""

    def __init__(self, limit_s: float) -> None:
        self._limit_s = limit_s
        self._services: set[Service] = set()

    def load(self, name: str, enter: Callable[[], Entrant]) -> Entrant | str:
        """What `enter` returns there, or else what is wrong."""
        self._services.add(service := Service(__name__))
        try:
            service.ask(bool)  # the limit is on the explorer, not on starting Python
            with service.within(self._limit_s):
                answer: Entrant | str = service.ask(partial(attempt, name, enter))
            return answer
        except ChildEnded as ended:
            if not ended.ending.timed_out:
                return f"{name}: its process {ended} as it loaded.\n{_ADVICE}"
            return (
                f"{name} was still loading after {self._limit_s:g} s.\n{_ADVICE}\n"
                "If it truly needs longer, raise --think-limit."
            )
        finally:
            service.close()
            self._services.discard(service)

    def close(self) -> None:
        for service in list(self._services):
            service.kill()


def main() -> None:
    serve(lambda function: function())


def attempt(name: str, enter: Callable[[], Entrant]) -> Entrant | str:
    try:
        return enter()
    except LoadFailed as error:
        return f"{error}\n{user_traceback(error.__cause__ or error)}"
    except InputError as error:
        return str(error)
    except BaseException as error:
        return f"{name} failed to load: {type(error).__name__}.\n{user_traceback(error)}"
