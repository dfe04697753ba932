"""What every part is, ours or a user's. See docs/reference/own-parts.md."""

from abc import ABC
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from inspect import get_annotations
from math import floor, inf
from numbers import Real
from random import Random
from typing import Any, Protocol, Self, get_type_hints

from tremaux.robot.description import Point, RobotDescription, Sensor
from tremaux.robot.description.buses import I2cKeys
from tremaux.robot.errors import InputError
from tremaux.sim.physics.chassis import Chassis
from tremaux.sim.physics.parts.wiring import PinHistory, Wiring
from tremaux.sim.physics.worlds.world import World

Reading = float | tuple[float, ...]
"""A number, or a tuple of a part's `reading_size`."""
_FIELDS = "__dataclass_fields__"
_MOUNTED = ("body", "name", "flaws", "random", "latest", "unit", "senses")


class Body(Protocol):
    """The robot that a part is mounted on, as it truly is."""

    description: RobotDescription
    world: World
    chassis: Chassis
    ambient: int
    """What a light sensor reads with no emitter on, out of 1023."""
    inputs: dict[str, int]
    """The setting that the operator has given each button and switch."""

    def loaded_battery_v(self) -> float: ...
    def accel_g(self) -> tuple[float, float]: ...


@dataclass(kw_only=True)
class Part(Sensor, ABC):
    """The base of every part, whose dataclass fields are its keys. It has `name`, the description's
    `flaws`, and the true `body.chassis.pose(age_s)`.

    A key's type is `float`, `int`, `bool`, `str`, `Pin`, `Literal`, a tuple of those, or any of
    them or None. The pose is x and y in mm, and the angle anticlockwise from east.

    The one in a description only holds its keys. Each simulated robot mounts a copy of it.
    """

    period_s = 0.0
    """From one reading to the next, when it runs freely. At 0 it measures whenever it is read."""

    def __init_subclass__(cls) -> None:
        """A key's new default needs no annotation, without which a dataclass would ignore it."""
        inherited = {name for base in cls.__bases__ for name in getattr(base, _FIELDS, ())}
        for name in (inherited & vars(cls).keys()) - cls.__annotations__.keys():
            base = next(base for base in cls.__mro__[1:] if name in get_annotations(base))
            cls.__annotations__[name] = get_type_hints(base, include_extras=True)[name]

    @classmethod
    def check_class(cls) -> None:
        """Raise InputError for a mistake that would make a user's class misbehave in silence."""
        if get_annotations(cls) and _FIELDS not in vars(cls):
            raise InputError(f"put @dataclass(kw_only=True) above the class {cls.__name__}.")
        for key in fields(cls):
            ours = getattr(Part, key.name, None)
            if key.name in _MOUNTED or callable(ours) or isinstance(ours, property):
                raise InputError(f"every part has a `{key.name}` already. Rename that field.")
        has_address = hasattr(cls, "address") or "address" in getattr(cls, _FIELDS)
        if issubclass(cls, I2cKeys) and not has_address:
            raise InputError(f"give {cls.__name__} its I2C address, as in `address: int = 0x1E`.")
        if cls.unit and cls.measure is Part.measure:
            raise InputError(f"the part {cls.__name__} has a unit, so it must define measure.")

    def mounted(self, body: Body, name: str, seed: int) -> Self:
        part = replace(self)
        part._mount(body, name, seed)
        return part

    def _mount(self, body: Body, name: str, seed: int) -> None:
        self.body, self.name, self.flaws = body, name, body.description.flaws
        self.random = Random(f"{seed} {name}")
        """The part's own seeded generator.

        Reading one part therefore changes nothing in another.
        """
        self.latest: Any = None
        self.held_period: int | None = None
        self._prepare()
        self.start()

    def _prepare(self) -> None:
        """As `start`, for our own base classes, so that a user's need not call `super`."""

    def plug_in(self, wiring: Wiring) -> None:
        self.wire(wiring)

    # What a kind of part defines

    def start(self) -> None:
        """Set up the part's state.

        Draw the faults of this particular one from `random`.
        """

    def measure(self, age_s: float) -> Reading:
        """Return a measurement as of `age_s` ago.

        It is in the part's `unit`, and includes its faults.
        """
        return 0  # a part that only takes output, such as a light

    def wire(self, wiring: Wiring) -> None:
        """Connect the part's pins."""

    def mistakes(self, pins: Mapping[str, PinHistory]) -> Iterable[str]:
        """Yield warnings as a run ends. `pins[key]` is a `PinHistory`."""
        return ()

    def drawing(self) -> Iterable[list[Point]]:
        """Yield polygons for `tremaux robot draw`.

        They are on the body, in mm.
        """
        return ()

    def remarks(self) -> Iterable[str]:
        """Yield sentences for `tremaux robot draw`.

        The robot is centred in a closed cell.
        """
        return ()

    @property
    def bounds(self) -> tuple[float, float]:
        """The least and the most that it reads."""
        return -inf, inf

    @property
    def reading_size(self) -> int:
        """A reading's length, if it is a tuple."""
        return 0

    @property
    def spots(self) -> list[Point]:
        """Where on the body each of its sensors looks down at the floor, if they do."""
        return []

    @property
    def settings(self) -> int:
        """How many settings an operator can give it."""
        return 0

    # What uses it

    @property
    def is_plotted(self) -> bool:
        """Whether it helps to navigate. Then its readings are logged, and should be used."""
        measures = type(self).measure is not Part.measure
        return measures and self.senses in ("walls", "floor", "turning", "other")

    def channel_names(self, name: str) -> list[str]:
        return [f"{name}[{n}]" for n in range(self.reading_size)] or [name]

    def sample(self, age_s: float = 0.0) -> Any:
        """Take a fresh measurement, and log it."""
        value = self.measure(age_s)
        if self.latest is None:
            self._check_reading(value)
        self.latest = value
        return value

    def _check_reading(self, value: object) -> None:
        numbers = value if self.reading_size and isinstance(value, tuple) else (value,)
        is_whole = not self.reading_size or (numbers is value and len(numbers) == self.reading_size)
        if not (is_whole and all(isinstance(number, Real) for number in numbers)):
            wanted = f"tuple of {self.reading_size} numbers" if self.reading_size else "number"
            raise TypeError(f"measure gave {value!r}, which is no {wanted}")

    def read(self) -> Any:
        """The latest measurement, given a `period_s`.

        It is taken midway through that period.
        """
        if not (period_s := self.period_s):
            return self.sample()
        now_s = self.body.chassis.seconds
        period = floor(now_s / period_s + 1e-6)
        if period != self.held_period:
            self.held_period, self._held = period, self.sample(now_s - (period - 0.5) * period_s)
        return self._held
