"""What every part is, ours or a user's. See docs/parts.md."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from math import floor, inf
from random import Random
from typing import Protocol, Self

from tremaux.robot.description import Point, RobotDescription, Sensor
from tremaux.sim.physics.chassis import Chassis
from tremaux.sim.physics.parts.wiring import PinHistory, Wiring
from tremaux.sim.physics.worlds.world import World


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
    """The one in a description only holds its keys. Each simulated robot mounts a copy of it."""

    period_s = 0.0
    """From one reading to the next, when it runs freely. At 0 it measures whenever it is read."""

    def mounted(self, body: Body, name: str, seed: int) -> Self:
        part = replace(self)
        part._mount(body, name, seed)
        return part

    def _mount(self, body: Body, name: str, seed: int) -> None:
        self.body, self.name, self.flaws = body, name, body.description.flaws
        self.random = Random(f"{seed} {name}")
        """Its own, so that reading one part changes nothing in another."""
        self.latest: float | None = None
        self.held_period: int | None = None
        self.start()

    # What a kind of part defines

    def start(self) -> None:
        """Set up its state, and draw the faults of this particular one from `random`."""

    @abstractmethod
    def measure(self, age_s: float) -> float:
        """One measurement in its `unit`, faults included, as of that long ago."""

    def wire(self, wiring: Wiring) -> None:
        """Say what it does on its pins."""

    def mistakes(self, pins: Mapping[str, PinHistory]) -> Iterable[str]:
        """What the program seems to have got wrong, given what it did with each wired pin."""
        return ()

    def drawing(self) -> Iterable[list[Point]]:
        """Polygons on the body, in mm, for `tremaux robot draw`."""
        return ()

    def remarks(self) -> Iterable[str]:
        """What `tremaux robot draw` says of it, with the robot centred in a closed cell."""
        return ()

    @property
    def bounds(self) -> tuple[float, float]:
        """The least and the most that it reads."""
        return -inf, inf

    @property
    def settings(self) -> int:
        """How many settings an operator can give it."""
        return 0

    # What uses it

    @property
    def is_plotted(self) -> bool:
        """Whether it helps to navigate. Then its readings are logged, and should be used."""
        return self.senses in ("walls", "turning", "other")

    def sample(self, age_s: float = 0.0) -> float:
        """A fresh measurement, which the log then shows."""
        self.latest = value = self.measure(age_s)
        return value

    def read(self) -> float:
        """Its latest measurement as it runs freely, taken midway through its period."""
        if not (period_s := self.period_s):
            return self.sample()
        now_s = self.body.chassis.seconds
        period = floor(now_s / period_s + 1e-6)
        if period != self.held_period:
            self.held_period, self._held = period, self.sample(now_s - (period - 0.5) * period_s)
        return self._held
