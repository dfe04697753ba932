"""Loads a user's explorer in a process of its own, in case loading it never comes back."""

import subprocess
import sys
from pathlib import Path

from tremaux.robot.errors import InputError

_CAME_BACK = 77
# What it raises is left for the real load, which can show the traceback.
_LOAD = f"""
import os, sys
sys.path.append(sys.argv[1])
from tremaux.programs.explorers import load_explorer
try:
    load_explorer(sys.argv[2])
finally:
    os._exit({_CAME_BACK})
"""
_ADVICE = 'Code outside any function runs as it loads: put that under `if __name__ == "__main__":`.'


def check_loads(name: str, limit_s: float) -> None:
    """Raises InputError if loading it ends the process, or takes over `limit_s`; 0 is no limit."""
    command = [sys.executable, "-P", "-c", _LOAD, str(Path(__file__).parents[2]), name]
    nowhere = subprocess.DEVNULL
    try:
        code = subprocess.call(
            command, stdin=nowhere, stdout=nowhere, stderr=nowhere, timeout=limit_s or None
        )
    except subprocess.TimeoutExpired:
        raise InputError(
            f"{name} was still loading after {limit_s:g} s.\n{_ADVICE}\n"
            "If it truly needs longer, raise --think-limit."
        ) from None
    if code != _CAME_BACK:
        raise InputError(f"{name} ended its process as it loaded, with code {code}.\n{_ADVICE}")
