"""Fixes Python's hash seed, so that an explorer that iterates over a set of strings repeats.

An interpreter takes its seed as it starts, so the command starts itself again. That costs little
only if nothing large has been imported yet: keep this module's own imports few.
"""

import os
import sys
from pathlib import Path

HASH_SEED = {"PYTHONHASHSEED": "0"}
"""For the environment of any process that runs a user's Python."""

_RUN_USERS_CODE = ["run"], ["race"], ["sim"], ["bench"], ["mms"], ["maze", "edit"]
_DEMO = ["run"]
_SCRIPTS = "tremaux", "tremaux.exe"


def restart_command_with_hash_seed() -> None:
    """Returns only if there is no need, as in any program other than the `tremaux` command."""
    arguments = sys.argv[1:]
    wanted = arguments != _DEMO and any(arguments[: len(w)] == w for w in _RUN_USERS_CODE)
    if not (wanted and sys.flags.hash_randomization and _is_the_command()):
        return
    options, environment = sys.orig_argv[1 : -len(arguments)], dict(os.environ)
    if sys.flags.ignore_environment:  # pipx's scripts have -E, which would hide the seed as well
        options = [*["-s"] * sys.flags.no_user_site, *["-P"] * sys.flags.safe_path]
        options += ["-m", "tremaux"] if sys.argv[0] == "-m" else sys.argv[:1]
        environment = {k: v for k, v in environment.items() if not k.startswith("PYTHON")}
    if not HASH_SEED.items() <= environment.items():  # or -R would have it restart for ever
        _become([sys.executable, *options, *arguments], environment | HASH_SEED)


def _is_the_command() -> bool:
    """A program that sets `sys.argv` and calls `main` is not: its first command line says so."""
    target, *arguments = sys.orig_argv[-len(sys.argv) :]
    if arguments != sys.argv[1:]:
        return False
    if sys.argv[0] == "-m":  # as it is while Python imports the package of `-m`
        return target in ("tremaux", "-mtremaux")
    return target == sys.argv[0] and Path(target).resolve().name.lower() in _SCRIPTS


def _become(command: list[str], environment: dict[str, str]) -> None:
    if sys.platform == "win32":  # where exec would return to the shell at once
        import signal
        import subprocess

        from tremaux.process.job_object import CREATE_SUSPENDED, JobObject

        for number in signal.SIGINT, signal.SIGBREAK:  # the console sends them to the child too
            signal.signal(number, signal.SIG_IGN)
        child = subprocess.Popen(
            command, env=environment, close_fds=False, creationflags=CREATE_SUSPENDED
        )
        JobObject(child, alone=True)  # so that killing this process leaves no robot driving
        code = child.wait()
        os._exit(code - 2**32 if code >= 2**31 else code)
    else:
        os.execve(command[0], command, environment)
