"""Where parts say what they do on their pins. The circuit then carries it out.

Times are seconds on the processor's clock. A pin that is None is not wired, and is ignored.
"""

from collections import defaultdict
from collections.abc import Callable
from math import inf
from typing import NamedTuple, TypeVar

from tremaux.robot.description import Pin, Pinout

FULL_SCALE = 1023
"""Counts are those of a 10-bit converter, whatever the board has."""
_MIN_PERIOD_S = 0.001

_Function = TypeVar("_Function")
Edge = tuple[float, int, int]
"""When an input changes, which pin, and to what level."""
Watcher = Callable[[float | None, float], None]
"""Takes a pin's new level, from 0 to 1 or None if it floats, and the time."""
Share = Callable[[], float | None]
"""A voltage as a share of the converter's reference, or None if it leaves the pin alone."""
Noise = Callable[[], tuple[float, float]]
"""How much of the latest share was noise, and the standard deviation of that noise."""


class PinHistory(NamedTuple):
    """A pin's `label`, and whether it was ever `read`, an `output` or `high`."""

    label: str
    """Such as `pin 12 (sensors.front.echo)`."""
    read: bool
    output: bool
    written: bool
    """Written high, whether or not it was an output."""
    high: bool

    @property
    def never_high(self) -> str:
        return f"{self.label} {'is only ever low' if self.output else 'is never driven'}"


class PulseOutput:
    """A part's digital output that is timed to the microsecond. A pulse has the level `active`."""

    def __init__(self, pin: int | None, edges: list[Edge], active: int = 1) -> None:
        self._pin, self._edges, self._active = pin, edges, active
        self.rise_s = self.fall_s = -inf

    def send(self, rise_s: float, fall_s: float) -> None:
        """Call it from a watcher or a timer. It takes the place of a pulse that is under way."""
        self.rise_s, self.fall_s = rise_s, fall_s
        if self._pin is not None:
            self._edges += (rise_s, self._pin, self._active), (fall_s, self._pin, 1 - self._active)

    def level(self, pin: int, at_s: float) -> int:
        return int((self.rise_s <= at_s < self.fall_s) == self._active)


class Timer:
    def __init__(self, period_s: float, tick: Callable[[float], None]) -> None:
        if not period_s >= _MIN_PERIOD_S:
            raise ValueError(f"a timer's period must be {_MIN_PERIOD_S} s or more, not {period_s}")
        self._period_s, self._tick, self._due_s = period_s, tick, 0.0

    def run_until(self, until_s: float) -> None:
        while self._due_s < until_s:
            self._tick(self._due_s)
            self._due_s += self._period_s


def _function(given: _Function) -> _Function:
    if not callable(given):
        raise TypeError(f"wiring takes a function, such as `lambda: 2.5`, and not {given!r}")
    return given


class Wiring:
    """What `wire` is given."""

    def __init__(self, pinout: Pinout, reference_v: Callable[[], float]) -> None:
        self._number, self._reference_v = pinout.number, reference_v
        self.watchers: defaultdict[int, list[Watcher]] = defaultdict(list)
        self.followers: defaultdict[int, list[Watcher]] = defaultdict(list)
        self.clocked: set[int] = set()
        """Those pins of `followers` whose every edge matters."""
        self.tones: list[tuple[int, Callable[[float], None]]] = []
        self.bitstreams: list[tuple[int, Callable[[bytes], None]]] = []
        self.servos: list[tuple[int, Callable[[float, float], None]]] = []
        self.pulsed: dict[int, PulseOutput] = {}
        self.edges: list[Edge] = []
        """Those of pulses that the processor has yet to be told of."""
        self.timers: list[Timer] = []
        self.levels: list[tuple[int, Callable[[], bool]]] = []
        self.contacts: dict[int, tuple[bool, Callable[[], bool]]] = {}
        self.operated: set[int] = set()
        """Those pins of `levels` and `contacts` that only the operator changes."""
        self.shares: defaultdict[int, list[Share]] = defaultdict(list)
        self.reflections: defaultdict[int, list[tuple[int | None, Callable[[], float]]]]
        self.reflections = defaultdict(list)
        self.noises: dict[int, Noise] = {}

    def watch(self, pin: Pin | None, changed: Watcher) -> None:
        """Call `changed(level, at_s)` as an output changes. The level is 0 to 1, or None if
        floating."""
        if pin is not None:
            self.watchers[self._number(pin)].append(_function(changed))

    def follow(self, pin: Pin | None, changed: Watcher, every_edge: bool = False) -> None:
        """A cheaper `watch`, a few milliseconds late.

        A pin that changes very often gives its mean level, unless `every_edge` is set.
        """
        if pin is not None:
            self.followers[self._number(pin)].append(_function(changed))
            if every_edge:
                self.clocked.add(self._number(pin))

    def tone(self, pin: Pin | None, play: Callable[[float], None]) -> None:
        """Call `play` with the frequency of a square wave on this output, or 0 when it ends."""
        if pin is not None:
            self.tones.append((self._number(pin), _function(play)))

    def bitstream(self, pin: Pin | None, take: Callable[[bytes], None]) -> None:
        """Call `take` with each burst of bytes that is sent as long and short pulses."""
        if pin is not None:
            self.bitstreams.append((self._number(pin), _function(take)))

    def servo(self, pin: Pin | None, command: Callable[[float, float], None]) -> None:
        """Call `command` with the microseconds of each pulse, or 0 when they end, and the time."""
        if pin is not None:
            self.servos.append((self._number(pin), command))

    def every(self, period_s: float, tick: Callable[[float], None]) -> None:
        """Call `tick(at_s)` for each period.

        It is given the period's starting time, just before the program gets there.
        """
        self.timers.append(Timer(period_s, _function(tick)))

    def pulses(self, pin: Pin | None, active: int = 1) -> PulseOutput:
        """Return an output whose `send(rise_s, fall_s)` is timed to the microsecond."""
        if pin is None:
            return PulseOutput(None, self.edges)
        output = self.pulsed[self._number(pin)] = PulseOutput(self._number(pin), self.edges, active)
        return output

    def take_edges(self) -> list[Edge]:
        edges, self.edges[:] = self.edges[:], ()
        return edges

    def digital(self, pin: Pin | None, is_high: Callable[[], bool]) -> None:
        """Drive a digital input from a function.

        It is called every few milliseconds.
        """
        if pin is not None:
            self.levels.append((self._number(pin), _function(is_high)))

    def contact(self, pin: Pin | None, to_high: bool, is_closed: Callable[[], bool]) -> None:
        """Join an input to the supply or to ground.

        While it is open, the pin floats unless the program pulls it.
        """
        if pin is not None:
            self.contacts[self._number(pin)] = to_high, is_closed

    def voltage(self, pin: Pin | None, volts: Callable[[], float]) -> None:
        """Drive an analogue input from a function."""
        _function(volts)
        self.ratiometric(pin, lambda: volts() / self._reference_v())

    def ratiometric(self, pin: Pin | None, share: Share, overrides: bool = False) -> None:
        """A voltage that comes from the converter's own supply, and so sags with it."""
        if pin is not None:
            shares = self.shares[self._number(pin)]
            shares.insert(0 if overrides else len(shares), share)

    def reflection(
        self,
        pin: Pin | None,
        emitter: Pin | None,
        share: Callable[[], float],
        noise: Noise | None = None,
    ) -> None:
        """What is added to an analogue pin while `emitter` is high, or always if there is none."""
        if pin is not None:
            lit_by = None if emitter is None else self._number(emitter)
            self.reflections[self._number(pin)].append((lit_by, share))
            if noise:
                self.noises[self._number(pin)] = noise
