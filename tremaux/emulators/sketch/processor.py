"""A processor of compiled code, whose child is linked with `c/wiring.c`."""

import signal
import struct
from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path

from tremaux.emulators import child
from tremaux.emulators import records as r
from tremaux.emulators.constants import NO_CONSTANTS, Constants
from tremaux.emulators.sketch.board import pack_board
from tremaux.emulators.sketch.cache import Build
from tremaux.emulators.sketch.constants import blaming_values
from tremaux.emulators.sketch.files import holds_sketch
from tremaux.process.supervisor import Child, Ending
from tremaux.sim.physics.model import Model

EEPROM_BYTES = 4096
_STEP_S = 0.002
_SLOW_SENSORS_STEP_S = 0.004
"""Rangers take 12 ms or more for a reading, so the physics may take longer steps."""
_MAX_AHEAD_S = 0.1

_BAD_MEMORY = "it used memory that is not its own, by a bad pointer or index or endless recursion"
_CAUSES = {
    None: _BAD_MEMORY,
    -signal.SIGSEGV: _BAD_MEMORY,
    -getattr(signal, "SIGBUS", 7): _BAD_MEMORY,
    -signal.SIGFPE: "a division overflowed",
    -signal.SIGABRT: "it damaged the heap, or called abort()",
    0xC0000005: _BAD_MEMORY,
    0xC00000FD: "its stack overflowed",
}


class SketchProcessor(child.ChildProcessor):
    """Each step is one slice. The child makes its own encoder edges, from the counts.

    While none of its inputs can change, the child runs on until it has a question, and its slices
    are acted on here one step at a time. The run is the same, with far fewer exchanges.
    """

    is_compiled = True

    def __init__(
        self,
        path: Path,
        model: Model,
        libraries: Sequence[Path] = (),
        constants: Constants = NO_CONSTANTS,
        trace: Sequence[str] = (),
    ) -> None:
        with blaming_values(constants):
            build = self.build(path, model.description.board, libraries, constants, trace)
        self._build = build
        super().__init__(path, model)
        is_quick = any(part.reads_brightness or part.spots for part in model.parts.values())
        self.step_s = _STEP_S if is_quick else _SLOW_SENSORS_STEP_S
        self.eeprom = bytearray(build.eeprom[:EEPROM_BYTES].ljust(EEPROM_BYTES, b"\xff"))
        """The sketch sees a change that is made here after the next `reset`."""
        self._flash: dict[float, bytes] = {}
        """By address, each page that the program has written to."""
        self.circuit.pulse_counts = False
        self._warnings = dict.fromkeys(build.warnings)
        self._expected: list[int] = []
        self._lit: list[int] = []  # the analogue pins whose levels were queued for this slice
        self._is_ahead, self._empty_slices = False, 0
        self._ram_used = 0

    @classmethod
    def can_run(cls, path: Path) -> bool:
        return holds_sketch(path)

    @staticmethod
    @abstractmethod
    def build(
        path: Path,
        board: str,
        libraries: Sequence[Path] = (),
        constants: Constants = NO_CONSTANTS,
        trace: Sequence[str] = (),
    ) -> Build: ...

    def hang(self) -> None:
        """Trap the sketch in an endless loop, to try its watchdog."""
        self._send(r.HANG)

    def ram_used(self) -> int:
        """The most bytes that variables and the stack have taken so far."""
        self._send(r.MEASURE_RAM)
        self.step()
        return self._ram_used

    def _run(self, data: bytes) -> None:
        circuit = self.circuit
        if not (self._child or self.ended):
            self._start()
        is_sampling = self._lit or self._expected or self._sampled
        may_skip = self._empty_slices > 1 and not is_sampling
        if may_skip and (skipped := circuit.skip(self.step_s, self._empty_slices)):
            self._empty_slices -= skipped
            self.seconds = circuit.seconds
            return
        edges = circuit.step(self.step_s)
        if not self.ended:  # after the end, the pins stay as they were left
            if is_sampling:
                self._send_expected()
            if not self._is_ahead:
                if edges:
                    self._send_edges(edges)
                if circuit.encoders:
                    self._send_counts()
                if data:
                    self._send(r.RECEIVED, data=data)
                self._records.append(r.pack(r.RUN, 0, 0, circuit.i2c.hung, 0.0, circuit.seconds))
            if self._empty_slices:
                self._empty_slices -= 1
            else:
                empty_slices, was_unasked = self._serve(child.HUNG_S)
                self._empty_slices, self._is_ahead = int(empty_slices), was_unasked == 1
        self.seconds = circuit.seconds

    def _exchange(self, child: Child, limit_s: float) -> tuple[bytes, bytes]:
        circuit = self.circuit
        if circuit.may_be_steady:
            until_s = min(self.undisturbed_until_s, circuit.seconds + _MAX_AHEAD_S)
            self._send(r.RUN_AHEAD, value=self.step_s, at_s=min(until_s, circuit.steady_until_s()))
        return super()._exchange(child, limit_s)

    def _start(self) -> None:
        circuit, waiting = self.circuit, self._records
        self._records, self._sampled, self._is_ahead, self._empty_slices = [], [], False, 0
        self._send(r.RUN, at_s=circuit.seconds)
        self._send(r.EEPROM, data=bytes(self.eeprom))
        for page, data in self._flash.items():
            self._send(r.FLASH, value=page, data=data)
        self._send(r.BOARD, data=pack_board(circuit.description))
        if constants := self._build.constants:
            self._send(r.CONSTANTS, data=struct.pack(f"{len(constants)}d", *constants))
        for _, address, kind in self._build.traced:
            self._send(r.TRACE, struct.calcsize(kind), address)
        for pin in circuit.urgent:
            self._send(r.URGENT, pin)
        for pin in circuit.clocked:
            self._send(r.CLOCKED, pin)
        self._counts = self._read_counts()
        inputs = dict(circuit.inputs)
        for wheel, (a, b, is_xor) in circuit.encoders.items():
            wires = a, r.NO_PIN if b is None else b
            self._send(r.ENCODER, wheel, self._counts[wheel], data=bytes([*wires, is_xor]))
            inputs = {pin: level for pin, level in inputs.items() if pin not in wires}
        self._send_edges((circuit.seconds, pin, level) for pin, level in inputs.items())
        self._records += waiting
        self._spawn(self._build.command, lockstep=True)

    def _act(self, kind: int, pin: int, value: float, at_s: float, data: bytes) -> None:
        match kind:
            case r.ANALOG:
                if pin != r.SUPPLY_PIN:
                    self.circuit.note_read(pin)
                if pin not in self._lit:
                    self._send_analog(pin)
            case r.STORE:
                self.eeprom[int(value)] = pin
            case r.FLASH:
                self._flash[value] = data
            case r.TRACED:
                name, _, form = self._build.traced[int(value)]
                (self._traced[name],) = struct.unpack(form, data)
            case r.RAM:
                self._ram_used = int(value)
            case r.RESTART:
                self.reset()
            case _:
                super()._act(kind, pin, value, at_s, data)

    def _cause_of(self, ending: Ending) -> str:
        if ending.timed_out:
            return "it waits in a call that the simulated clock cannot see"
        return _CAUSES.get(ending.exit_code, f"it {ending}")

    def _describe_failure(self, cause: str) -> str:
        return f"The sketch stopped at {self.seconds:.3f} s: {cause}."

    def _read_counts(self) -> tuple[int, int]:
        return self.circuit.counts() if self.circuit.encoders else (0, 0)

    def _send_counts(self) -> None:
        if (counts := self.circuit.counts()) != self._counts:
            self._counts = left, right = counts
            self._records += r.pack(r.COUNT, 0, 0, left, 0, 0), r.pack(r.COUNT, 1, 0, right, 0, 0)

    def _send_expected(self) -> None:
        """Send what it read two slices ago, which suits a loop of one slice and a loop of two."""
        if self._records:  # a child that was ahead may not have come for the last ones
            self._records = [each for each in self._records if each[0] not in (r.LIGHT, r.NOISE)]
        self._lit, self._expected, self._sampled = self._expected, self._sampled, []
        for pin in self._lit:
            self._send_analog(pin)

    def _send_analog(self, pin: int) -> None:
        """An analogue pin's level, and what an emitter adds, so that the child need not ask."""
        circuit, lit, emitter = self.circuit, 0.0, None
        if pin in circuit.analog_pins:
            dark, lit, emitter = circuit.light(pin)
        elif pin == r.SUPPLY_PIN:
            dark = circuit.reference_v / 5
        else:
            dark = circuit.analog(pin, self.seconds)
        emitter = r.NO_PIN if emitter is None else emitter
        self._records.append(r.pack(r.LIGHT, pin, 0, emitter, dark, lit))
        if noise := circuit.noise(pin):
            self._records.append(r.pack(r.NOISE, pin, 0, 0, *noise))
