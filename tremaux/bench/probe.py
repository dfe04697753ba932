"""Loads a user's explorer in a process of its own, in case loading it never comes back."""

import os
import sys
from subprocess import DEVNULL

from tremaux.process.tree import ProcessTree, describe_exit, python_command
from tremaux.programs.explorers import load_explorer
from tremaux.robot.errors import InputError

_CAME_BACK = 77
_ADVICE = 'Code outside any function runs as it loads: put that under `if __name__ == "__main__":`.'


def check_loads(name: str, limit_s: float) -> None:
    """Raises InputError if loading it ends the process, or takes over `limit_s`; 0 is no limit."""
    command = [*python_command(__name__, "load"), name]
    with ProcessTree(command, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL) as tree:
        code = tree.end(limit_s or None)
    if code is None:
        raise InputError(
            f"{name} was still loading after {limit_s:g} s.\n{_ADVICE}\n"
            "If it truly needs longer, raise --think-limit."
        )
    if code != _CAME_BACK:
        raise InputError(f"{name}: its process {describe_exit(code)} as it loaded.\n{_ADVICE}")


def load() -> None:
    try:
        load_explorer(sys.argv[1])
    finally:
        os._exit(_CAME_BACK)  # an exception is left for the real load, which shows its traceback
