"""Parts that show something to whoever watches the robot: screens, lights and buzzers."""

from abc import abstractmethod
from typing import ClassVar, NamedTuple

from tremaux.sim.physics.parts.i2c import I2cPart
from tremaux.sim.physics.parts.part import Part

_MAX_BATCHES = 50_000


class Look(NamedTuple):
    """What a part shows at one moment.

    The replay draws whichever of these it has.
    """

    lights: tuple[str, ...] = ()
    """Each as `#rrggbb`."""
    text: str = ""
    pixels: bytes = b""
    """Bands of 8 rows, from the top. Each byte is a column of a band, with bit 0 uppermost."""
    width: int = 0
    colour: str = ""
    """Of a screen's text and pixels, as `#rrggbb`. Text with no colour is a caption."""


class Indicator(Part):
    """A part that the replay shows in step with the run."""

    show_every_s: ClassVar[float] = 0.1

    @abstractmethod
    def shows(self) -> Look:
        """Return a `Look`.

        It is asked only for a log or a view, and only changes are logged.
        """


class I2cDisplay(I2cPart, Indicator):
    """It acknowledges every write, so a processor sends them in batches, and need not wait.

    They are decoded only when something depends on them, which most runs never need.
    """

    def reset(self) -> None:
        self._batches: list[bytes] = []
        super().reset()

    @abstractmethod
    def take(self, data: bytes) -> None:
        """Act on one write."""

    def receive(self, data: bytes, at_s: float) -> None:
        self.receive_batch(len(data).to_bytes(2, "little") + data)

    def receive_batch(self, batch: bytes) -> None:
        self._batches.append(batch)
        if len(self._batches) > _MAX_BATCHES:
            self.catch_up()

    def send(self, count: int, at_s: float) -> bytes:
        self.catch_up()
        return super().send(count, at_s)

    def catch_up(self) -> None:
        writes, start, take = b"".join(self._batches), 0, self.take
        self._batches.clear()
        while start < len(writes):
            end = start + 2 + writes[start] + 256 * writes[start + 1]
            take(writes[start + 2 : end])
            start = end


def hex_colour(red: float, green: float, blue: float) -> str:
    """From each LED's share of full power. The eye sees a dim LED as brighter than that."""
    return "#" + bytes(round(255 * share**0.45) for share in (red, green, blue)).hex()
