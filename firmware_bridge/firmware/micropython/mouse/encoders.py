# mypy: ignore-errors
# ruff: noqa: F821  (the assembler supplies the names in a PIO program)
"""Quadrature encoders. Each kind counts all four edges of a cycle, and up when B leads A."""

import machine

try:
    import rp2
except ImportError:
    rp2 = None
try:
    import esp32
except ImportError:
    esp32 = None

# The change in count, indexed by the encoder's last two bits and then its new two.
_STEPS = (0, 1, -1, 0, -1, 0, 0, 1, 1, 0, 0, -1, 0, -1, 1, 0)
_BITS = 14  # of each PIO counter: two fit in an integer that needs no allocation
_GLITCH_NS = 1000
_MASK, _HALF = (1 << _BITS) - 1, 1 << _BITS - 1


def open_encoders(left: "tuple[int, int]", right: "tuple[int, int]", a_is_xor: bool) -> object:
    pins = [
        [machine.Pin(pin, machine.Pin.IN, machine.Pin.PULL_UP) for pin in pair]
        for pair in (left, right)
    ]
    if esp32:
        # Its interrupts wait for each tick and transfer to end, so they would lose edges.
        if not hasattr(esp32, "PCNT"):
            raise RuntimeError("an ESP32 needs MicroPython 1.26 or later, to count its encoders")
        if a_is_xor:
            raise ValueError("an ESP32 cannot count with ENCODER_A_IS_XOR. Wire A itself")
        return [CounterEncoder(wheel, a, b) for wheel, (a, b) in enumerate(pins)]
    if rp2 is None or a_is_xor:
        return [InterruptEncoder(a, b, a_is_xor) for a, b in pins]
    program = rp2.asm_pio(autopush=True, push_thresh=2 * _BITS)(_count_edges)
    return [PioEncoder(2 * wheel, program, a, b) for wheel, (a, b) in enumerate(pins)]


def _count_edges():
    """At each edge of one channel, count in y if the other is then the same, and in x if not."""
    label("low")
    wait(1, pin, 0)
    jmp(pin, "rose_to_same")
    jmp(x_dec, "high")
    jmp("high")  # x was 0
    label("rose_to_same")
    jmp(y_dec, "high")
    label("high")
    wait(0, pin, 0)
    jmp(pin, "fell_apart")
    jmp(y_dec, "low")
    jmp("low")
    label("fell_apart")
    jmp(x_dec, "low")


class PioEncoder:
    """A state machine follows each channel, on any two pins, at no cost to the processor."""

    def __init__(self, first, program, a, b):
        self._on_a = rp2.StateMachine(first, program, in_base=a, jmp_pin=b)
        self._on_b = rp2.StateMachine(first + 1, program, in_base=b, jmp_pin=a)
        self._take_x = rp2.asm_pio_encode(f"in_(x, {_BITS})", 0)
        self._take_y = rp2.asm_pio_encode(f"in_(y, {_BITS})", 0)
        self._on_a.active(1)
        self._on_b.active(1)
        self._count = 0
        self._zero = self._net(self._on_a) - self._net(self._on_b)

    def count(self):
        """Call this at least every 8,000 edges."""
        low_bits = self._net(self._on_a) - self._net(self._on_b) - self._zero
        self._count += (low_bits - self._count + _HALF & _MASK) - _HALF
        return self._count

    def _net(self, state_machine):
        """The edges counted in y less those in x. Both registers count down."""
        state_machine.exec(self._take_x)
        state_machine.exec(self._take_y)
        both = state_machine.get()
        return (both >> _BITS) - (both & _MASK)


class CounterEncoder:
    """One of an ESP32's pulse counters, which counts up when its first pin leads."""

    def __init__(self, unit, a, b):
        self.count = machine.Encoder(unit, b, a, phases=4, filter_ns=_GLITCH_NS).value


class InterruptEncoder:
    """Each edge takes some 50 us on a Pico, so this suits coarse encoders and faster chips."""

    def __init__(self, a, b, a_is_xor):
        self._a, self._b, self._xor = a, b, int(a_is_xor)
        self._state = self._count = 0
        self._edge(a)
        self._count = 0
        both_edges = machine.Pin.IRQ_RISING | machine.Pin.IRQ_FALLING
        for channel in (a,) if a_is_xor else (a, b):
            channel.irq(self._edge, both_edges, hard=True)

    def count(self):
        return self._count

    def _edge(self, channel):
        b = self._b.value()
        self._state = (self._state << 2 | (self._a.value() ^ b & self._xor) << 1 | b) & 15
        self._count += _STEPS[self._state]
