"""Where on the I2C and SPI buses a part is."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from tremaux.robot.description.boards import Pin
from tremaux.robot.description.sensors import Sensor
from tremaux.robot.errors import InputError, suggest


@dataclass(frozen=True, kw_only=True)
class I2c:
    sda: Pin
    scl: Pin


@dataclass(frozen=True, kw_only=True)
class Spi:
    sck: Pin
    mosi: Pin
    miso: Pin


@dataclass(frozen=True, kw_only=True)
class Via:
    part: str
    """The name of a multiplexer among the sensors."""
    channel: int


@dataclass(kw_only=True)
class I2cKeys(Sensor):
    i2c: I2c | None = None
    """The `sda` and `scl` pins of a second bus."""
    via: Via | None = None
    """The part's multiplexer, as in `{part: mux, channel: 2}`."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.via and self.i2c:
            raise InputError("with via it is on the multiplexer's bus, so give i2c to that part.")
        if self.on_spi and (self.via or self.i2c):
            raise InputError("a cs pin puts it on SPI, so leave out i2c and via.")

    @property
    def on_i2c(self) -> bool:
        return not self.on_spi

    @property
    def channels(self) -> int:
        """How many branches of the bus it can switch."""
        return 0


@dataclass(kw_only=True)
class SpiKeys(Sensor):
    PINS: ClassVar[dict[str, str]] = {"cs": "output"}

    cs: Pin | None = None
    """The chip select pin, which puts the part on SPI."""
    spi: Spi | None = None
    """The `sck`, `mosi` and `miso` pins, by default the program's."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.spi and self.cs is None:
            raise InputError("on spi it also needs its chip select pin, as in `cs: 10`.")

    @property
    def on_spi(self) -> bool:
        return self.cs is not None

    def may_share(self, key: str, other: Sensor, other_key: str) -> bool:
        return key != "cs" and super().may_share(key, other, other_key)


def check_multiplexers(sensors: Mapping[str, Sensor]) -> None:
    switches = {name: s for name, s in sensors.items() if isinstance(s, I2cKeys) and s.channels}
    for name, sensor in sensors.items():
        path = [name]
        while isinstance(sensor, I2cKeys) and (via := sensor.via):
            key = f"sensors.{path[-1]}.via"
            if via.part not in switches:
                add = "Add one to the sensors, such as `mux: {kind: tca9548a}`."
                hint = suggest(via.part, switches) if switches else add
                raise InputError(f"{key}: no multiplexer is named {via.part!r}. {hint}")
            if via.part in path:
                raise InputError(f"{key}: sensors.{via.part} cannot be behind itself.")
            sensor = switches[via.part]
            if not 0 <= via.channel < sensor.channels:
                last = sensor.channels - 1
                raise InputError(f"{key}: channel must be from 0 to {last}, not {via.channel}.")
            path.append(via.part)
