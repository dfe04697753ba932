"""The robot with no pins, as a Python controller and `tremaux.h` have it."""

from typing import Any

from tremaux.sim.physics.model import Model

TICK_S = 0.01


class Senses:
    """The robot that a Python controller is given.

    It cannot tell where it is.
    """

    dt_s = TICK_S
    """How long each pair of duties holds."""

    def __init__(self, model: Model) -> None:
        self._model, self._began_s = model, model.seconds
        description = model.description
        self.sensors = tuple(description.sensors)
        """The names that `read` takes."""
        self._beams = {
            name: (model.parts[name].read, model.parts[name].bounds[1])
            for name in description.sensing("walls")
        }
        self._channels = {
            channel: (name, n)
            for name, part in model.parts.items()
            if part.reading_size
            for n, channel in enumerate(part.channel_names(name))
        }
        self._encoders = encoders = description.encoders
        self._last, self._counts = model.counts(), [0, 0]
        wheels = (encoders.left, encoders.right) if encoders else ()
        self._one_channel = [wheel.a is not None and wheel.b is None for wheel in wheels]
        self._must_count = any(self._one_channel)
        self._counts_were_read = False

    def read(self, name: str) -> Any:
        """A sensor's latest reading: mm (its range if it sees nothing), degrees a second
        anticlockwise, infrared counts, volts, or 1 or 0.

        A row of sensors gives a tuple. A name such as `bar[2]` gives one number of it.
        """
        if name in self._beams:
            read, range_mm = self._beams[name]
            value = read()
            return range_mm if value > range_mm else value
        if name in self._channels:
            part, n = self._channels[name]
            return self._model.read(part)[n]
        return self._model.read(name)

    def aim(self, name: str, deg: float) -> None:
        """Turn a sensor's servo, from 0 (right) to 180 (left)."""
        self._model.aim(name, deg)

    @property
    def counts(self) -> tuple[int, int]:
        """The left and right encoders.

        One with a single channel counts up either way. With none, they are 0.
        """
        self._counts_were_read = True
        self._count()
        return self._counts[0], self._counts[1]

    @property
    def seconds(self) -> float:
        """The clock."""
        return round((self._model.seconds - self._began_s) * 1e9) / 1e9

    def _count(self) -> None:
        now, last = self._model.counts(), self._last
        for wheel, one_channel in enumerate(self._one_channel):
            if one_channel:
                self._counts[wheel] += 2 * abs(now[wheel] // 2 - last[wheel] // 2)
            else:
                self._counts[wheel] += now[wheel] - last[wheel]
        self._last = now

    def _tick(self, left: float, right: float) -> None:
        self._model.drive(left, right)
        self._model.step(self.dt_s)
        if self._must_count:
            self._count()
