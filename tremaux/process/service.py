"""An object of ours that lives in a fresh interpreter, and answers pickled requests."""

import os
import pickle
from collections.abc import Callable, Sequence
from contextlib import suppress
from types import SimpleNamespace
from typing import IO, Any

from tremaux.process.hash_seed import HASH_SEED
from tremaux.process.limits import Limit
from tremaux.process.supervisor import Child, ChildEnded
from tremaux.process.tree import python_command
from tremaux.robot.errors import RobotFault

ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


class Service(Child):
    """Runs the `main` of `module`, which should call `serve`."""

    def __init__(self, module: str, *arguments: str, limits: Sequence[Limit] = ()) -> None:
        command = [*python_command(module, "main"), *arguments]
        environment = {**HASH_SEED, **ONE_THREAD, **os.environ}
        try:
            super().__init__(command, env=environment, stderr=None, limits=limits)
        except OSError as error:
            raise RobotFault(f"a worker cannot be started: {error}. Try fewer --jobs.") from None

    def ask(self, request: object) -> Any:
        """Raises ChildEnded."""
        self.send(pickle.dumps(request))
        answers = SimpleNamespace(read=self.receive, readline=lambda: self.receive_line() + b"\n")
        try:
            return pickle.load(answers)
        except (ValueError, pickle.UnpicklingError):  # a user's code has written to our pipe
            raise ChildEnded(self.close()) from None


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
