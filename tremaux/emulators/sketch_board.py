"""A built sketch on either emulator, with its pins wired to a circuit."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from struct import error as StructError
from typing import Protocol

from tremaux.emulators import records as r
from tremaux.emulators.board import EmulatedBoard
from tremaux.emulators.cache import Build
from tremaux.emulators.emulator_process import EmulatorProcess
from tremaux.robot.errors import ProgramError, RobotFault

STEP_S = 0.002
_DIRECT_STEP_S = 0.001  # such programs often control at 1 kHz
EEPROM_BYTES = 4096
_MAX_RECEIVED = 4096
_pack = r.RECORD.pack

Edge = tuple[float, int, int]


class I2cBus(Protocol):
    hung: bool

    def write(self, address: int, data: bytes, at_s: float) -> bool: ...
    def read(self, address: int, count: int, at_s: float) -> bytes | None: ...


class Circuit(Protocol):
    """What is on the far side of the pins. `sim.physics.circuit` explains each member."""

    seconds: float
    pulse_counts: bool

    @property
    def urgent(self) -> Collection[int]: ...
    @property
    def encoders(self) -> Sequence[tuple[int, int | None, bool]]: ...
    @property
    def analog_pins(self) -> Collection[int]: ...
    @property
    def inputs(self) -> Mapping[int, int]: ...
    @property
    def i2c(self) -> I2cBus: ...
    @property
    def reference_v(self) -> float: ...

    def step(self, dt_s: float) -> list[Edge]: ...
    def counts(self) -> tuple[int, int]: ...
    def mode(self, pin: int, mode: int, at_s: float) -> list[Edge]: ...
    def write(self, pin: int, level: float, at_s: float) -> list[Edge]: ...
    def servo(self, pin: int, pulse_us: float, at_s: float) -> None: ...
    def analog(self, pin: int, at_s: float) -> float: ...
    def light(self, pin: int) -> tuple[float, float, int | None]: ...
    def note_read(self, pins: Iterable[int]) -> None: ...
    def warnings(self) -> list[str]: ...
    def reset(self) -> None: ...


class Direct(Protocol):
    """The robot without its pins, as `tremaux.h` offers it. Wheel 0 is the left."""

    def drive(self, wheel: int, duty: float) -> None: ...
    def sense(self, name: str) -> float: ...
    def count(self, wheel: int) -> int: ...


class SketchBoard(EmulatedBoard):
    """A sketch that crashes or hangs raises ProgramError. Each step runs for `step_s`."""

    def __init__(
        self, build: Build, circuit: Circuit, step_s: float = STEP_S, direct: Direct | None = None
    ) -> None:
        self.circuit, self.step_s = circuit, step_s
        self.eeprom = bytearray(build.eeprom[:EEPROM_BYTES].ljust(EEPROM_BYTES, b"\xff"))
        """The sketch sees a change that is made here after the next `reset`."""
        self.ended = False
        self.seconds = circuit.seconds
        circuit.pulse_counts = False
        self._build, self._direct = build, direct
        self._warnings = list(build.warnings)
        self._process: EmulatorProcess | None = None
        self._closed = False
        self._records: list[bytes] = []
        self._payload = self._sent = b""
        self._sampled: list[int] = []
        self._expected: list[int] = []
        self._counts = (0, 0)
        self._ram_used = 0

    def step(self, data: bytes = b"") -> bytes:
        circuit = self.circuit
        if self._closed:
            raise RobotFault("this emulated robot has been closed.")
        if self.ended:  # the pins stay as they were left
            circuit.step(self.step_s)
            self.seconds = circuit.seconds
            return b""
        process = self._process or self._start()
        self._send_edges(circuit.step(self.step_s))
        self._send_counts()
        # Send what it read two slices ago, which suits a loop of one slice and a loop of two.
        for pin in self._expected:
            self._send_light(pin)
        self._expected, self._sampled = self._sampled, []
        if data:
            self._send(r.RECEIVED, data=data[:_MAX_RECEIVED])
        self._records.append(_pack(r.RUN, 0, 0, circuit.i2c.hung, 0.0, circuit.seconds))
        try:
            while self._exchange(process):
                pass
        except ProgramError as error:
            self._stop()
            self.ended = True
            failure = ProgramError(f"The sketch stopped at {self.seconds:.3f} s: {error}.")
            failure.printed, self._sent = self._sent, b""
            raise failure from None
        self.seconds = circuit.seconds
        sent, self._sent = self._sent, b""
        return sent

    def reset(self) -> None:
        self._stop()
        self.circuit.reset()
        self.ended = False

    def warnings(self) -> list[str]:
        return [*self._warnings, *self.circuit.warnings()]

    def hang(self) -> None:
        """Trap the sketch in an endless loop, to try its watchdog."""
        self._send(r.HANG)

    def ram_used(self) -> int:
        """The most bytes that variables and the stack have taken so far. Only simavr knows."""
        self._send(r.MEASURE_RAM)
        self.step()
        return self._ram_used

    def close(self) -> None:
        self._closed = True
        self._stop()

    def _start(self) -> EmulatorProcess:
        circuit, waiting = self.circuit, self._records
        self._records = [_pack(r.RUN, 0, 0, 0, 0.0, circuit.seconds)]
        self._send(r.EEPROM, data=bytes(self.eeprom))
        for pin in circuit.urgent:
            self._send(r.URGENT, pin)
        self._counts = self._read_counts()
        inputs = dict(circuit.inputs)
        for wheel, (a, b, clocked) in enumerate(circuit.encoders):
            wires = a, r.NO_PIN if b is None else b
            self._send(r.ENCODER, wheel, self._counts[wheel], data=bytes([*wires, clocked]))
            inputs = {pin: level for pin, level in inputs.items() if pin not in wires}
        self._send_edges([(circuit.seconds, pin, level) for pin, level in inputs.items()])
        self._records += waiting
        self._process = EmulatorProcess(self._build.command)
        return self._process

    def _stop(self) -> None:
        if self._process:
            self._process.close()
        self._process, self._records, self._payload, self._sampled = None, [], b"", []

    def _exchange(self, process: EmulatorProcess) -> bool:
        """Send what waits, and act on the reply. False when the slice is over."""
        records, payload = process.exchange(self._records, self._payload)
        self._records, self._payload = [], b""
        circuit, taken = self.circuit, 0
        try:
            for kind, pin, size, _, value, at_s in r.RECORD.iter_unpack(records):
                if kind == r.SLICE_ENDS:
                    return False
                if kind == r.WRITE:
                    self._send_edges(circuit.write(pin, value, at_s))
                elif kind == r.SAMPLED:
                    self._sampled.append(pin)
                else:
                    self._act(kind, pin, value, at_s, payload[taken : taken + size])
                    taken += size
        except (StructError, IndexError, OverflowError):
            raise ProgramError("it overwrote the emulator's own memory") from None
        return self._process is process

    def _act(self, kind: int, pin: int, value: float, at_s: float, data: bytes) -> None:
        circuit = self.circuit
        match kind:
            case r.I2C_POST:
                circuit.i2c.write(pin, data, at_s)
            case r.I2C_READ:
                reply = circuit.i2c.read(pin, int(value), at_s)
                status = r.I2C_NACK if reply is None else r.I2C_ACK
                self._send(r.ANSWER, value=status, data=reply or b"")
            case r.I2C_WRITE:
                self._send(r.ANSWER, value=circuit.i2c.write(pin, data, at_s))
            case r.SENT:
                self._sent += data
            case r.MODE:
                self._send_edges(circuit.mode(pin, int(value), at_s))
            case r.ANALOG:
                self._note_read(pin, alone=True)
                self._send_light(pin)
            case r.SERVO:
                circuit.servo(pin, value, at_s)
            case r.READ:
                self._note_read(pin, alone=not value)
            case r.DRIVE if self._direct:
                self.step_s = _DIRECT_STEP_S
                self._direct.drive(pin, value)
            case r.SENSE if self._direct:
                self._send(r.ANSWER, value=self._direct.sense(data.decode(errors="replace")))
            case r.WHEEL if self._direct:
                self._send(r.ANSWER, value=self._direct.count(pin))
            case r.STORE:
                self.eeprom[int(value)] = pin
            case r.WARN if (text := data.decode(errors="replace")) not in self._warnings:
                self._warnings.append(text)
            case r.RAM:
                self._ram_used = int(value)
            case r.RESTART:
                self.reset()
            case r.END:
                self._stop()
                self.ended = True
            case r.FAIL:
                raise ProgramError(data.decode(errors="replace"))

    def _note_read(self, pin: int, alone: bool) -> None:
        """A pin that is read with its whole port counts only if something drives it."""
        if pin != r.SUPPLY_PIN and (alone or pin in self.circuit.inputs):
            self.circuit.note_read([pin])

    def _read_counts(self) -> tuple[int, int]:
        return self.circuit.counts() if self.circuit.encoders else (0, 0)

    def _send_counts(self) -> None:
        if (counts := self._read_counts()) != self._counts:
            self._counts = left, right = counts
            self._records += _pack(r.COUNT, 0, 0, left, 0, 0), _pack(r.COUNT, 1, 0, right, 0, 0)

    def _send_edges(self, edges: list[Edge]) -> None:
        for at_s, pin, level in edges:
            self._records.append(_pack(r.EDGE, pin, 0, level, 0.0, at_s))

    def _send_light(self, pin: int) -> None:
        circuit, lit, emitter = self.circuit, 0.0, None
        if pin in circuit.analog_pins:
            dark, lit, emitter = circuit.light(pin)
        elif pin == r.SUPPLY_PIN:
            dark = circuit.reference_v / 5
        else:
            dark = circuit.analog(pin, self.seconds) if pin in circuit.inputs else 0.0
        self._records.append(
            _pack(r.LIGHT, pin, 0, r.NO_PIN if emitter is None else emitter, dark, lit)
        )

    def _send(
        self, kind: int, pin: int = 0, number: int = 0, value: float = 0, data: bytes = b""
    ) -> None:
        self._records.append(_pack(kind, pin, len(data), number, value, 0.0))
        self._payload += data
