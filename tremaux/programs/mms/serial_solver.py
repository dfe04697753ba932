"""A board that is itself the solver, and speaks the protocol over serial as mms-arduino does."""

from collections.abc import Iterator
from contextlib import contextmanager

from tremaux.firmware_bridge.link.port import Port
from tremaux.process.supervisor import Sink
from tremaux.programs.mms.host import Ended
from tremaux.programs.mms.solver import Solver
from tremaux.robot.errors import RobotFault

_LOG = b"log "
_MAX_LINE_BYTES = 4096


class SerialSolver(Solver):
    """Its `log` lines are its standard error."""

    noun = "board"
    advice_if_silent = "Check the baud rate, and press its reset button once the host has started."

    def __init__(self, port: str, baud: int, on_stderr: Sink | None = None) -> None:
        super().__init__(port, on_stderr)
        self._port = Port(port, baud)
        self._unfinished = b""

    def read(self) -> bytes:
        with _until_unplugged():
            *lines, rest = (self._unfinished + self._port.read()).split(b"\n")
        self._unfinished = rest[:_MAX_LINE_BYTES]
        commands = b""
        for line in lines:
            # A board that resets as the port opens may put a few stray bytes before its first line.
            line = line.lstrip(bytes([0, *range(128, 256)]))
            if line.startswith(_LOG):
                self._keep_stderr(line.removeprefix(_LOG) + b"\n")
            else:
                commands += line + b"\n"
        return commands

    def write(self, data: bytes) -> None:
        with _until_unplugged():
            self._port.write(data)

    def close(self) -> None:
        self._port.close()


@contextmanager
def _until_unplugged() -> Iterator[None]:
    """A board cannot exit, so this is how its turn ends, and a goal that it reached stands."""
    try:
        yield
    except RobotFault as fault:
        raise Ended("disconnected", str(fault)) from None
