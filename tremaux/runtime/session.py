"""A run's outputs: checked before it, attached as its watchers, and written after it."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from tremaux.files import check_writable
from tremaux.log import LogWriter
from tremaux.robot.errors import InputError
from tremaux.robot.events import Watcher
from tremaux.robot.interface import Robot
from tremaux.runtime.operator import TerminalOperator
from tremaux.sim.maze import Maze

_QUIET = TerminalOperator(quiet=True)


@dataclass(frozen=True)
class Header:
    """What an output is told as a run begins."""

    title: str
    config: dict[str, Any]
    """The settings in full, as a log records them."""
    maze: Maze | None
    robot: Robot | None = None
    reports_moves: bool = True
    """If not, the run's events have only the robot's trajectory."""
    is_simulated: bool = False
    """Nothing in the run came from a real robot, even by way of a log."""

    @property
    def is_real(self) -> bool:
        return bool(self.robot and self.robot.is_real)


class Output:
    """A way to show or store a run. One that writes a file has a `path` and a `label`."""

    path: Path | None = None
    label = ""
    outlasts_run = False
    """Whether it stays open after the run, until the session ends, as a live page does."""

    def may_replace(self, is_simulated: bool) -> bool:
        """Whether the file that is at `path` may go without `--overwrite`."""
        return False

    def open(self, header: Header) -> AbstractContextManager[Watcher | None]:
        return nullcontext()

    def finish(self) -> None:
        """The run is over and the robot closed. Raises InputError if the file is not whole."""


@dataclass
class LogFile(Output):
    path: Path
    overwrite: bool | None = None
    label = "log"

    def open(self, header: Header) -> LogWriter:
        self._writer = LogWriter(
            self.path, header.config, header.maze, self.overwrite, header.is_simulated
        )
        return self._writer

    def finish(self) -> None:
        self._writer.check()


class Session:
    """Use it in a `with` block. That ends by raising InputError if any file was not written.

    `overwrite` is None if the caller has no `--overwrite` flag for an error to suggest.
    """

    def __init__(
        self,
        outputs: Iterable[Output] = (),
        watchers: Iterable[Watcher] = (),
        operator: TerminalOperator = _QUIET,
        overwrite: bool | None = None,
    ) -> None:
        self.operator = operator
        self.header: Header | None = None
        """None until the outputs are open."""
        self.written: dict[str, Path] = {}
        self._outputs, self._watchers, self._overwrite = list(outputs), list(watchers), overwrite
        self._failures: list[str] = []
        self._afterwards = ExitStack()

    def check(self, inputs: Sequence[Path | str | None] = (), is_simulated: bool = False) -> None:
        """Fail before the robot is opened if a file cannot be written, or is one of `inputs`."""
        files = [(output.path, output) for output in self._outputs if output.path]
        for place, (path, output) in enumerate(files):
            check_writable(path, output.may_replace(is_simulated) or self._overwrite, inputs)
            if any(path.resolve() == other.resolve() for other, _ in files[:place]):
                raise InputError(f"two outputs name the same file, {path}. Give each its own.")

    def attach(self, describe: Callable[[], Header], run: ExitStack) -> list[Watcher]:
        """Open the outputs until `run` closes, and return every watcher."""
        if not self._outputs:
            return self._watchers
        header = describe()
        watchers = [
            (self._afterwards if output.outlasts_run else run).enter_context(output.open(header))
            for output in self._outputs
        ]
        self.header = header
        return [*filter(None, watchers), *self._watchers]

    def finish(self) -> None:
        """Write each file, even if another fails."""
        for output in self._outputs if self.header else ():
            try:
                output.finish()
                if output.path:
                    self.written[output.label] = output.path
            except InputError as error:
                self._failures.append(str(error))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: Any) -> None:
        self._afterwards.__exit__(*details)
        if self._failures and details[0] is None:
            raise InputError("\n".join(self._failures))
