"""Whatever sends mms commands: a program, or a board on a serial port."""

from abc import ABC, abstractmethod

from tremaux.process.pipes import Tail
from tremaux.process.supervisor import Sink

_KEPT_ERROR_BYTES = 2**16


class Solver(ABC):
    noun = "program"
    advice_if_silent = "If it waits for a reply, it must first flush its standard output."

    def __init__(self, name: str, on_stderr: Sink | None) -> None:
        self.name = name
        self.exit_code: int | None = None
        """Known after `close`, if it ended by itself. A signal's number is negative."""
        self._on_stderr = on_stderr
        self._stderr = Tail(_KEPT_ERROR_BYTES)

    @abstractmethod
    def read(self) -> bytes | None:
        """What arrives within a moment, or None once it has exited and all has been read."""

    @abstractmethod
    def write(self, data: bytes) -> None: ...

    @abstractmethod
    def close(self) -> None:
        """Safe to call twice."""

    @property
    def stderr(self) -> str:
        """The end of what it wrote to standard error."""
        return self._stderr.text

    def _keep_stderr(self, data: bytes) -> None:
        self._stderr.add(data)
        if self._on_stderr:
            self._on_stderr(data)
