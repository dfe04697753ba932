"""What a judge needs of a student's work, whether it is an explorer or an mms program."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import IO

from tremaux.grade.finder import Found
from tremaux.grade.scheme import Scheme
from tremaux.process.memory import MemoryWatch
from tremaux.process.pipes import CHUNK_BYTES
from tremaux.robot.events import Outcome
from tremaux.robot.mission import Mission
from tremaux.robot.mouse import Explorer

_KEPT_BYTES = 2000


class Lost(Exception):
    """The student's process has ended, or been ended."""

    outcome: Outcome = "explorer_error"


class Overdue(Lost):
    outcome = "timeout"


class OutOfMemory(Lost):
    pass


class LoadFailed(Lost):
    pass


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

    def __init__(self, found: Found, root: Path, scheme: Scheme, memory: MemoryWatch) -> None:
        self.found, self._root, self._scheme, self._memory = found, root, scheme, memory
        self.printed = Printed()
        self.think_limit_s = scheme.think_limit_s
        self.spent_s = 0.0
        """All the time that the student's code has taken."""
        self.lost: Lost | None = None
        """This and `traceback` are of the latest run."""
        self.traceback = ""
        self._kills = 0

    @abstractmethod
    def load(self) -> None:
        """Raises LoadFailed."""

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

    def _out_of_memory(self) -> OutOfMemory | None:
        """If that is why its process has just ended."""
        if self._kills == (kills := self._memory.kills):
            return None
        self._kills = kills
        return OutOfMemory(f"It used over {self._scheme.memory_limit_mb:,g} MB of memory.")
