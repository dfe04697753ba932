"""A board that is itself the solver, and speaks the protocol over serial as mms-arduino does."""

from tremaux.firmware_bridge.port import Port
from tremaux.mms.solver import ErrorSink, Solver

_LOG = b"log "
_MAX_LINE_BYTES = 4096


class Board(Solver):
    """Its `log` lines are its standard error."""

    noun = "board"
    advice_if_silent = "Check the baud rate, and press its reset button once the host has started."

    def __init__(self, port: str, baud: int, on_stderr: ErrorSink | None = None) -> None:
        super().__init__(port, on_stderr)
        self._port = Port(port, baud)
        self._unfinished = b""

    def read(self) -> bytes:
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
        self._port.write(data)

    def close(self) -> None:
        self._port.close()
