"""What a process that runs a stranger's code may use. restrict.py has Linux enforce it."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple


class ConfinementFailed(Exception):
    """The system could not confine a program, so it was not started."""


class Confinement(NamedTuple):
    readable: list[str]
    """Files and folders that it may read and run."""
    writable: list[str]
    environment: dict[str, str]
    max_file_bytes: int
    builds: bool = False
    """Whether it may make files executable."""
    enforced: bool = True
    """If not, the process is given the environment, and nothing holds it to the rest."""

    @contextmanager
    def applied(self) -> Iterator[None]:
        """Confines each ProcessTree that this thread starts meanwhile."""
        token = CURRENT.set(self)
        try:
            yield
        finally:
            CURRENT.reset(token)


CURRENT: ContextVar[Confinement | None] = ContextVar("confinement", default=None)
