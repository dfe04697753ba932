"""The Pico's `rp2`: enough of PIO for programs that follow input pins, as encoder counters do.

Programs are assembled to the RP2040's own instruction words, and interpreted. A state machine
takes no time: at each edge, and each use of its queues, it runs until it stalls or repeats itself.
So it cannot time a pulse, and it drives no pin.
"""

from collections.abc import Callable
from typing import Any

from .arguments import one_of, pin_number
from .cpu import CALL_US, NEVER, Interrupt, cpu

__all__ = ["PIO", "StateMachine", "asm_pio", "asm_pio_encode", "bootsel_button"]

_JMP, _WAIT, _IN, _OUT, _QUEUE, _MOV, _IRQ, _SET = range(8)
_PINS, _X, _Y, _NULL, _PINDIRS, _PC, _ISR, _OSR = range(8)
_WORD = 0xFFFFFFFF
_MAX_STEPS = 1000
_NAMES = {
    "pins": _PINS, "x": _X, "y": _Y, "null": _NULL, "pindirs": _PINDIRS, "pc": _PC, "status": 5,
    "isr": _ISR, "osr": _OSR, "gpio": 0, "not_x": 1, "x_dec": 2, "not_y": 3, "y_dec": 4,
    "x_not_y": 5, "pin": 6, "not_osre": 7, "noblock": 1, "block": 0, "iffull": 0x40,
    "ifempty": 0x40, "clear": 0x40,
    "invert": lambda source: source | 8,
    "reverse": lambda source: source | 16,
    "rel": lambda index: index | 16,
}  # fmt: skip


class PIO:
    IN_LOW, IN_HIGH, OUT_LOW, OUT_HIGH = range(4)
    SHIFT_LEFT, SHIFT_RIGHT = 0, 1
    JOIN_NONE, JOIN_TX, JOIN_RX = range(3)

    def __init__(self, id: int) -> None:
        self._first = 4 * id

    def state_machine(self, id: int, *args: Any, **settings: Any) -> "StateMachine":
        return StateMachine(self._first + id, *args, **settings)

    def remove_program(self, program: object = None) -> None:
        """Here each state machine has its own memory."""


class _Program:
    """Each method named as an instruction adds its word."""

    def __init__(self, settings: dict[str, Any]) -> None:
        self.settings = settings
        self.words: list[int] = []
        self.wrap_from, self.wrap_to = -1, 0
        self._labels: dict[object, int] = {}
        self._jumps: list[tuple[int, object]] = []

    def vocabulary(self) -> dict[str, Any]:
        names: dict[str, Any] = dict(_NAMES)
        for (
            name
        ) in "word nop jmp wait in_ out push pull mov irq set label wrap wrap_target".split():  # noqa: SIM905
            names[name] = getattr(self, name)
        return names

    def link(self) -> None:
        if len(self.words) > 32:
            raise OSError(12, "ENOMEM")
        for at, label in self._jumps:
            self.words[at] |= self._labels[label]
        self.wrap_from %= len(self.words)

    def word(self, word: int, label: object = None) -> "_Program":
        if label is not None:
            self._jumps.append((len(self.words), label))
        self.words.append(word)
        return self

    def side(self, value: int) -> "_Program":
        return self

    delay = __getitem__ = side

    def label(self, name: object) -> None:
        self._labels[name] = len(self.words)

    def wrap_target(self) -> None:
        self.wrap_to = len(self.words)

    def wrap(self) -> None:
        self.wrap_from = len(self.words) - 1

    def nop(self) -> "_Program":
        return self.mov(_Y, _Y)

    def jmp(self, condition: Any, label: object = None) -> "_Program":
        return self.word(0, condition) if label is None else self.word(condition << 5, label)

    def wait(self, level: int, source: Any, index: int) -> "_Program":
        kind = 0 if source == _NAMES["gpio"] else 1 if source == _NAMES["pin"] else 2
        return self._add(_WAIT, level << 2 | kind, index)

    def in_(self, source: int, bits: int) -> "_Program":
        return self._add(_IN, source, bits)

    def out(self, target: int, bits: int) -> "_Program":
        return self._add(_OUT, target, bits)

    def push(self, one: int = 0, other: int = 0) -> "_Program":
        return self._add(_QUEUE, ((one | other) & 0x40) >> 5 | (~(one | other) & 1), 0)

    def pull(self, one: int = 0, other: int = 0) -> "_Program":
        self.push(one, other).words[-1] |= 0x80
        return self

    def mov(self, target: int, source: int) -> "_Program":
        return self._add(_MOV, target, source)

    def irq(self, mode: int, index: int | None = None) -> "_Program":
        return self._add(_IRQ, 0, mode) if index is None else self._add(_IRQ, mode >> 5, index)

    def set(self, target: int, value: int) -> "_Program":
        return self._add(_SET, target, value)

    def _add(self, operation: int, first: int, second: int) -> "_Program":
        return self.word(operation << 13 | first << 5 | second & 31)


def asm_pio(**settings: Any) -> Callable[[Any], _Program]:
    def assemble(function: Any) -> _Program:
        program, names = _Program(settings), function.__globals__
        vocabulary = program.vocabulary()
        hidden = {name: names[name] for name in vocabulary if name in names}
        names.update(vocabulary)
        try:
            function()
        finally:
            for name in vocabulary:
                del names[name]
            names.update(hidden)
        program.link()
        return program

    return assemble


def asm_pio_encode(instruction: str, sideset_count: int, sideset_opt: bool = False) -> int:
    program = _Program({})
    exec(instruction, program.vocabulary())
    return program.words[0]


def bootsel_button() -> int:
    cpu.spend(CALL_US)
    return 0


class StateMachine:
    def __init__(self, id: int, program: _Program | None = None, *args: Any, **settings: Any):
        one_of(id, range(8), "invalid StateMachine")
        self._id, self._active, self._warned = id, False, False
        self._interrupt: Interrupt | None = None
        self._watched: set[int] = set()
        if program:
            self.init(program, *args, **settings)

    def init(self, program: _Program, freq: int = -1, **settings: Any) -> None:
        self._program, self._settings = program, dict(program.settings)
        self._settings.update(settings)
        self._in_base, self._jmp_pin = (
            0 if pin is None else pin_number(pin)
            for pin in map(settings.get, ("in_base", "jmp_pin"))
        )
        join = self._settings.get("fifo_join")
        self._rx_depth = 8 if join == PIO.JOIN_RX else 4
        self._tx_depth = 8 if join == PIO.JOIN_TX else 4
        self._rx: list[int] = []
        self._tx: list[int] = []
        self._registers = [0] * 8
        self.restart()

    def restart(self) -> None:
        self._pc, self._shifted_in, self._shifted_out = 0, 0, 32
        self._registers[_ISR] = 0

    def active(self, on: object = None) -> bool:
        if on is not None:
            self._active = bool(on)
            self._run()
        return self._active

    def exec(self, instruction: int | str) -> None:
        cpu.spend(CALL_US)
        word = asm_pio_encode(instruction, 0) if isinstance(instruction, str) else instruction
        self._pc = self._execute(word, self._pc)
        self._run()

    def get(self, buffer: Any = None, shift: int = 0) -> Any:
        for index in range(1 if buffer is None else len(buffer)):
            cpu.spend(CALL_US)
            cpu.wait(NEVER, lambda: self._rx)
            value = self._rx.pop(0) >> shift
            self._run()
            if buffer is None:
                return value
            _store(buffer, index, value)
        return buffer

    def put(self, values: Any, shift: int = 0) -> None:
        for value in [values] if isinstance(values, int) else values:
            cpu.spend(CALL_US)
            cpu.wait(NEVER, lambda: len(self._tx) < self._tx_depth)
            self._tx.append(value << shift & _WORD)
            self._run()

    def rx_fifo(self) -> int:
        cpu.spend(CALL_US)
        return len(self._rx)

    def tx_fifo(self) -> int:
        cpu.spend(CALL_US)
        return len(self._tx)

    def irq(self, handler: Any = None, trigger: int = 0, hard: bool = False) -> None:
        self._interrupt = handler and Interrupt(handler, self, hard)

    def _run(self) -> None:
        if not self._active:
            return
        program, seen = self._program, set()
        for _ in range(_MAX_STEPS):
            pc = self._pc
            word = program.words[pc] if pc < len(program.words) else 0
            self._stalled = False
            self._pc = self._execute(word, program.wrap_to if pc == program.wrap_from else pc + 1)
            if self._stalled:
                self._pc = pc
                return
            if self._pc <= pc:
                state = self._pc, tuple(self._registers), len(self._rx), len(self._tx)
                if state in seen:
                    return
                seen.add(state)
        self._unsupported("counts time")

    def _execute(self, word: int, then: int) -> int:
        """Returns where to go next. Sets `_stalled` if it has to wait."""
        operation, first, second = word >> 13, word >> 5 & 7, word & 31
        if operation == _JMP:
            return second if self._holds(first) else then
        if operation == _WAIT:
            if first & 2:
                self._unsupported("waits for an IRQ flag")
            pin = second + self._in_base * (first & 1)
            self._stalled = bool(first & 2) or self._pin(pin) != first >> 2
        elif operation == _IN:
            self._shift_in(self._source(first, second or 32), second or 32)
        elif operation == _QUEUE:
            self._queue(first)
        elif operation == _IRQ:
            if self._interrupt and not first & 2:
                cpu.request(self._interrupt)
        else:
            value = second if operation == _SET else self._fetch(operation, second)
            if first == _PC and not self._stalled:
                return value & 31
            if first in (_PINS, _PINDIRS) or (operation == _OUT and first == _OSR):
                self._unsupported("drives pins")
            elif not self._stalled and first != _NULL:
                self._registers[first] = value
                if first == _ISR:
                    self._shifted_in = (second or 32) if operation == _OUT else 0
                elif first == _OSR:
                    self._shifted_out = 0
        return then

    def _holds(self, condition: int) -> bool:
        registers = self._registers
        if 1 <= condition <= 4:
            index = _X if condition <= 2 else _Y
            value = registers[index]
            if condition & 1:
                return not value
            registers[index] = value - 1 & _WORD
            return bool(value)
        if condition == 5:
            return registers[_X] != registers[_Y]
        if condition == 6:
            return bool(self._pin(self._jmp_pin))
        return not condition or self._shifted_out < self._settings.get("pull_thresh", 32)

    def _pin(self, pin: int) -> int:
        if pin not in self._watched:
            self._watched.add(pin)
            cpu.pin_watchers.setdefault(pin, []).append(self._run)
        return cpu.level(pin)

    def _source(self, source: int, bits: int) -> int:
        if source != _PINS:
            return self._registers[source] & (1 << bits) - 1
        return sum(self._pin(self._in_base + bit) << bit for bit in range(min(bits, 2)))

    def _fetch(self, operation: int, second: int) -> int:
        """What an `out` or a `mov` moves."""
        if operation == _OUT:
            return self._shift_out(second or 32)
        value = self._source(second & 7, 32)
        if second & 16:
            return sum((value >> bit & 1) << 31 - bit for bit in range(32))
        return value ^ _WORD if second & 8 else value

    def _shift_in(self, value: int, bits: int) -> None:
        settings, was = self._settings, self._registers[_ISR]
        full = settings.get("autopush") and self._shifted_in + bits >= settings.get(
            "push_thresh", 32
        )
        self._stalled = bool(full) and len(self._rx) >= self._rx_depth
        if not self._stalled:
            right = settings.get("in_shiftdir") == PIO.SHIFT_RIGHT
            value = was >> bits | value << 32 - bits if right else was << bits | value
            self._registers[_ISR] = value & _WORD
            self._shifted_in = min(self._shifted_in + bits, 32)
            if full:
                self._queue(1)

    def _shift_out(self, bits: int) -> int:
        if self._settings.get("autopull"):
            self._queue(7)
        was = self._registers[_OSR]
        if self._stalled:
            return 0
        self._shifted_out = min(self._shifted_out + bits, 32)
        if self._settings.get("out_shiftdir") == PIO.SHIFT_RIGHT:
            self._registers[_OSR] = was >> bits
            return was & (1 << bits) - 1
        self._registers[_OSR] = was << bits & _WORD
        return was >> 32 - bits

    def _queue(self, flags: int) -> None:
        """`pull` with bit 2 and `push` without; only at the threshold with bit 1; bit 0 blocks."""
        pulls, registers = flags & 4, self._registers
        shifted = self._shifted_out if pulls else self._shifted_in
        if flags & 2 and shifted < self._settings.get(
            "pull_thresh" if pulls else "push_thresh", 32
        ):
            return
        able = bool(self._tx) if pulls else len(self._rx) < self._rx_depth
        if flags & 1 and not able:
            self._stalled = True
        elif pulls:
            registers[_OSR], self._shifted_out = self._tx.pop(0) if able else registers[_X], 0
        else:
            if able:
                self._rx.append(registers[_ISR])
            registers[_ISR] = self._shifted_in = 0

    def _unsupported(self, what: str) -> None:
        if not self._warned:
            self._warned = True
            cpu.warn(f"PIO state machine {self._id} {what}, which is not simulated.")


def _store(buffer: Any, index: int, value: int) -> None:
    """Keep as many bits as the array's type holds, as MicroPython does."""
    bits = 8 * min(getattr(buffer, "itemsize", 1 if isinstance(buffer, bytearray) else 4), 4)
    value &= (1 << bits) - 1
    signed = getattr(buffer, "typecode", "B").islower() and value >> bits - 1
    buffer[index] = value - (1 << bits) if signed else value
