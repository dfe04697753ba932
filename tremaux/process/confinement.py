"""What a process that runs a stranger's code may use. restrict.py has Linux enforce it."""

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
