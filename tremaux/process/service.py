"""An object of ours that lives in a fresh interpreter, and answers pickled requests."""

import os
import pickle
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any

from tremaux.process.hash_seed import HASH_SEED
from tremaux.process.tree import ProcessTree, describe_exit, python_command
from tremaux.robot.errors import RobotFault

ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
_GRACE_S = 1.0


class ServiceDied(Exception):
    """Its text is `describe_exit`'s."""


class Service:
    """Runs `function` of `module`, which should call `serve`. Any thread may `end` it."""

    def __init__(self, module: str, function: str, *arguments: str) -> None:
        command = [*python_command(module, function), *arguments]
        self._ending = threading.Lock()
        self.ended = threading.Event()
        try:
            self._tree = ProcessTree(command, bufsize=-1, stderr=None, env=python_environment())
        except OSError as error:
            raise RobotFault(f"a worker cannot be started: {error}. Try fewer --jobs.") from None

    def ask(self, request: object) -> Any:
        requests, answers = self._tree.process.stdin, self._tree.process.stdout
        assert requests and answers
        try:
            pickle.dump(request, requests)
            requests.flush()
            return pickle.load(answers)
        except (OSError, ValueError, EOFError, pickle.UnpicklingError):
            raise ServiceDied(describe_exit(self.end(_GRACE_S))) from None

    def has_exited(self) -> bool:
        return self._tree.process.poll() is not None

    def end(self, grace_s: float = 0) -> int | None:
        with self._ending:
            exit_code = self._tree.end(grace_s)
            self.ended.set()
            return exit_code

    def __del__(self) -> None:
        with suppress(AttributeError, ValueError):
            self._tree.__exit__()


def serve(answer: Callable[[Any], object]) -> None:
    requests, answers = take_pipes()
    with suppress(EOFError):
        while True:
            pickle.dump(answer(pickle.load(requests)), answers)
            answers.flush()


def take_pipes(keep_output: bool = False) -> tuple[IO[bytes], IO[bytes]]:
    """Moves standard input and output aside, out of reach of a user's print() and input().

    What is printed is dropped, or with `keep_output` goes to standard error.
    """
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDWR), 0)
    for descriptor in 1, 2:
        os.dup2(2 if keep_output else 0, descriptor)
    return pipes


def python_environment() -> dict[str, str]:
    """One thread a process, and a fixed hash seed, so that a set of strings keeps its order."""
    return {**HASH_SEED, **ONE_THREAD, **os.environ}
