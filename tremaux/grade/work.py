"""What a judge needs of a student's work, whether it is an explorer or an mms program."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from tremaux.grade.errors import GraderFailed, LoadFailed, Lost, reason
from tremaux.grade.finder import Found
from tremaux.grade.scheme import Scheme
from tremaux.process.confinement import Confinement
from tremaux.process.pipes import CHUNK_BYTES
from tremaux.process.watchdog import Watchdog
from tremaux.robot.mission import Mission
from tremaux.robot.mouse import Explorer

_KEPT_BYTES = 2000
KILLED = -9
"""The exit code that SIGKILL gives."""


class Printed:
    """How much has been printed, and how that ends."""

    def __init__(self) -> None:
        self.size, self._tail = 0, b""

    def add(self, data: bytes) -> None:
        self.size += len(data)
        self._tail = (self._tail + data)[-_KEPT_BYTES:]

    def drain(self, pipe: IO[bytes]) -> None:
        with pipe:
            while data := pipe.read(CHUNK_BYTES):
                self.add(data)

    @property
    def text(self) -> str:
        tail = self._tail.decode(errors="replace").replace("\r\n", "\n")
        return "..." * (self.size > _KEPT_BYTES) + tail


class Work(ABC):
    """It is also a Supplier for bench's Runner."""

    can_shrink = True
    """Whether it is fair to try it in mazes of any size, start and goal."""

    def __init__(
        self, found: Found, root: Path, scheme: Scheme, confinement: Confinement, watchdog: Watchdog
    ) -> None:
        self.found, self._root, self._scheme = found, root, scheme
        self._confinement, self._watchdog = confinement, watchdog
        self.printed = Printed()
        self.think_limit_s = scheme.think_limit_s
        self.spent_s = 0.0
        """All the time that the student's code has taken."""
        self.lost: Lost | None = None
        """This and `traceback` are of the latest run."""
        self.traceback = ""
        self.was_killed = False
        """Whether its process has ever been killed, and not by us."""
        self._kills = 0
        self._failure: GraderFailed | None = None

    @abstractmethod
    def load(self) -> None:
        """Raises LoadFailed, or GraderFailed."""

    @abstractmethod
    def explorer(self, seed: int) -> Explorer:
        """For one run."""

    def mission(self, given: Mission | None) -> Mission | None:
        return given

    def finish(self) -> list[str]:
        """The marked runs are over. Returns notes on them."""
        return []

    def close(self) -> object:
        return None

    @property
    def overfilled(self) -> bool:
        """Whether it has written more than its limit, and so cannot be run again."""
        return self._watchdog.overfilled

    def raise_our_failure(self) -> None:
        """Call it after a run, whose loop takes any exception for the explorer's."""
        if self._failure:
            raise self._failure

    @contextmanager
    def _starting(self, builds: bool = False) -> Iterator[None]:
        """Confines what is started. If it cannot be started, that is seldom the student's doing."""
        try:
            with self._confinement._replace(builds=builds).applied():
                yield
        except LoadFailed:
            raise
        except Exception as error:
            if (lost := self._over_a_limit()) or not self.found.folder.is_dir():
                self.lost = LoadFailed(str(lost or "It deleted its own folder."))
                raise self.lost from None
            self._failure = GraderFailed(f"its process could not be started: {reason(error)}")
            raise self._failure from None

    def _over_a_limit(self) -> Lost | None:
        """If that is why its process has just ended."""
        if self.overfilled:
            return Lost(f"It wrote over {self._scheme.disk_limit_mb:,g} MB of files.")
        if self._kills == (kills := self._watchdog.memory_kills):
            return None
        self._kills = kills
        return Lost(f"It used over {self._scheme.memory_limit_mb:,g} MB of memory.")

    def _exited(self, exit_code: int | None) -> Lost | None:
        """Its process has ended before we ended it. Returns the limit that it broke, if any."""
        lost = self._over_a_limit()
        self.was_killed |= not lost and exit_code == KILLED
        return lost
