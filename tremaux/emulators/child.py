"""A processor whose program runs in a child process, where a crash or a hang does no harm.

The child and the circuit take turns, and each turn is one message of `records.py`. This file has
the records that every processor uses: pins, buses, serial, warnings and the end.
"""

import struct
import weakref
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

from tremaux.emulators import records as r
from tremaux.emulators.constants import NO_CONSTANTS, Constant, Constants
from tremaux.emulators.places import Place, Places
from tremaux.emulators.processor import Processor
from tremaux.process.supervisor import Child, Ending
from tremaux.robot.errors import InputError, ProgramError, RobotFault
from tremaux.sim.physics.circuit import Circuit, Edge
from tremaux.sim.physics.model import Model
from tremaux.sim.physics.parts.blame import blame_part

HUNG_S = 15.0
"""Of real time, in one call that takes no simulated time."""

_EXITING_S = 2.0
_MAX_MESSAGE_BYTES = 1 << 26
_MAX_RECEIVED_BYTES = 4096


class ChildProcessor(Processor):
    """A program that does not compile raises ProgramError. Its process starts at the first step."""

    is_compiled = False
    """Whether opening it runs a compiler, which may use `libraries`."""

    def __init__(
        self,
        path: Path,
        model: Model,
        libraries: Sequence[Path] = (),
        constants: Constants = NO_CONSTANTS,
        trace: Sequence[str] = (),
    ) -> None:
        self.circuit = Circuit(model)
        self._child: Child | None = None
        self._records: list[bytes] = []
        self._payload = self._printed = b""
        self._reply: Iterator[tuple[Any, ...]] = iter(())  # the records that are yet to be acted on
        self._reply_data = BytesIO()
        self._warnings: dict[str, None] = {}
        self._sampled: list[int] = []  # the analogue pins that were read in this slice
        self._places = Places[bytes]()
        self._traced: dict[str, float | None] = {}
        self._closed = False

    @classmethod
    @abstractmethod
    def can_run(cls, path: Path) -> bool:
        """Whether that file or folder looks like a program for this processor."""

    @classmethod
    @abstractmethod
    def find_constant(
        cls, path: Path, name: str, board: str, libraries: Sequence[Path] = ()
    ) -> Constant:
        """Raises InputError if the program at `path` has none of that name."""

    @abstractmethod
    def _run(self, data: bytes) -> None:
        """One step. Raises ProgramError with a cause, for `_describe_failure`."""

    @abstractmethod
    def _cause_of(self, ending: Ending) -> str:
        """Why the child died. With no exit code or limit, it sent a malformed message."""

    @abstractmethod
    def _describe_failure(self, cause: str) -> str: ...

    def step(self, data: bytes = b"") -> bytes:
        if self._closed:
            raise RobotFault("this emulated robot has been closed.")
        try:
            self._run(data and data[:_MAX_RECEIVED_BYTES])
        except ProgramError as error:
            self._stop(ended=True)
            failure = ProgramError(self._describe_failure(str(error)))
            failure.printed, self._printed = self._printed, b""
            raise failure from None
        printed, self._printed = self._printed, b""
        return printed

    def reset(self) -> None:
        self._stop(ended=False)
        self.circuit.reset()

    def place(self, last_s: float) -> Place | None:
        return self._places.busiest(self.seconds - last_s, self.seconds, self._locator())

    def _locator(self) -> Callable[[bytes], Place | None]:
        """What reads the data of a PLACE record."""
        return Place.decode

    def values(self) -> Mapping[str, float | None]:
        return self._traced

    def warnings(self) -> list[str]:
        return [*self._warnings, *self.circuit.warnings()]

    def causes(self) -> list[str]:
        return [*self._warnings, *self.circuit.causes()]

    def close(self) -> None:
        self._closed = True
        self._stop(self.ended)

    def _spawn(self, command: Sequence[str], **options: Any) -> None:
        try:
            self._child = Child(command, **options)
        except OSError as error:
            raise InputError(f"{command[0]} could not be started: {error.strerror}.") from None
        self._close_child = weakref.finalize(self, self._child.close)

    def _stop(self, ended: bool) -> None:
        if self._child:
            self._close_child()
        self._child, self._records, self._payload, self.ended = None, [], b"", ended
        self._reply = iter(())

    def _serve(self, limit_s: float) -> tuple[float, int]:
        """Answer the child until it needs time to pass. Returns its SLICE_ENDS's value and pin."""
        while child := self._child:
            try:
                for kind, pin, size, _, value, at_s in self._reply:
                    if kind == r.SLICE_ENDS:
                        return value, pin
                    if kind == r.WRITE:  # the commonest kinds skip the dispatch
                        if echo := self.circuit.write(pin, value, at_s):
                            self._send_edges(echo)
                    elif kind == r.SAMPLED:
                        self._sampled.append(pin)
                    elif kind != r.EDGES:  # which only waits for what is queued
                        self._act(kind, pin, value, at_s, self._reply_data.read(size))
            except (struct.error, IndexError, OverflowError, ValueError) as error:
                blame_part(error)
                raise ProgramError(self._cause_of(Ending(None))) from None
            if child is self._child:
                records, payload = self._exchange(child, limit_s)
                self._reply, self._reply_data = r.RECORD.iter_unpack(records), BytesIO(payload)
        return 0.0, 0

    def _exchange(self, child: Child, limit_s: float) -> tuple[bytes, bytes]:
        """Send what is queued, and return the records and the bytes of the reply."""
        records, payload, self._records, self._payload = self._records, self._payload, [], b""
        reply, split, end = b"", 0, r.HEAD.size
        with child.within(limit_s):
            child.send(b"".join([r.HEAD.pack(len(records), len(payload)), *records, payload]))
            while len(reply) < end:  # one read nearly always brings all of it
                if end > _MAX_MESSAGE_BYTES:
                    raise ProgramError(self._cause_of(Ending(None)))
                if (data := child.receive_some()) is None:
                    raise ProgramError(self._cause_of(child.close(_EXITING_S)))
                reply += data
                if len(reply) >= r.HEAD.size:
                    count, size = r.HEAD.unpack_from(reply)
                    split = r.HEAD.size + count * r.RECORD.size
                    end = split + size
        return reply[r.HEAD.size : split], reply[split:]

    def _act(self, kind: int, pin: int, value: float, at_s: float, data: bytes) -> None:
        """Do what a record asks. A subclass adds its own kinds. For I2C, `pin` is the address."""
        circuit = self.circuit
        match kind:
            case r.I2C_BATCH:
                circuit.i2c.write_batch(pin, data)
            case r.I2C_READ | r.I2C_WRITE if circuit.i2c.hung:
                self._send(r.ANSWER, value=r.I2C_HUNG)
            case r.I2C_POST if not circuit.i2c.hung:
                circuit.i2c.write(pin, data, at_s)
            case r.I2C_READ:
                reply = circuit.i2c.read(pin, int(value), at_s)
                status = r.I2C_NACK if reply is None else r.I2C_ACK
                self._send(r.ANSWER, value=status, data=reply or b"")
            case r.I2C_WRITE:
                status = circuit.i2c.write(pin, data, at_s)
                is_settled = bool(data) and circuit.i2c.takes_batches(pin)
                self._send(r.ANSWER, value=status, data=b"\1" * is_settled)
            case r.I2C_PINS:
                circuit.i2c.use(pin, int(value))
            case r.SPI_TRANSFER:
                *pins, mode, lsb_first = data[: r.SPI_MASTER_BYTES]
                sent = data[r.SPI_MASTER_BYTES :]
                reply = circuit.spi.transfer(tuple(pins), mode, bool(lsb_first), value, sent, at_s)
                if pin:
                    self._send(r.ANSWER, value=bool(circuit.spi.parts), data=reply)
            case r.TONE:
                circuit.tone(pin, value)
            case r.BITSTREAM:
                circuit.bitstream(pin, data)
            case r.PLACE if value:
                self._places.last = data
            case r.PLACE:
                self._places.add(at_s, data)
            case r.SENT:
                self._printed += data
            case r.MODE:
                self._send_edges(circuit.mode(pin, int(value), at_s))
            case r.SERVO:
                circuit.servo(pin, value, at_s)
            case r.READ if value:
                circuit.note_port_read(pin)
            case r.READ:
                if edges := circuit.let_float(pin, self.seconds):
                    self._send(r.URGENT, pin)
                    self._send_edges(edges)
                circuit.note_read(pin, data.decode(errors="replace"))
            case r.PIN_FAULT:
                place, _, fault = data.decode(errors="replace").rpartition("\n")
                circuit.note_fault(pin, fault, place)
            case r.WARN if value:  # it is withdrawn
                self._warnings.pop(data.decode(errors="replace"), None)
            case r.WARN:
                self._warnings[data.decode(errors="replace")] = None
            case r.END:
                self._stop(ended=True)
            case r.FAIL:
                raise ProgramError(data.decode(errors="replace"))

    def _send(
        self,
        kind: int,
        pin: int = 0,
        number: int = 0,
        value: float = 0,
        at_s: float = 0,
        data: bytes = b"",
    ) -> None:
        self._records.append(r.pack(kind, pin, len(data), number, value, at_s))
        self._payload += data

    def _send_edges(self, edges: Iterable[Edge]) -> None:
        for at_s, pin, level in edges:
            self._records.append(r.pack(r.EDGE, pin, 0, level, 0.0, at_s))
