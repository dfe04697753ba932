"""What a description knows of any world. One in `sim/physics/worlds` may have more keys."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, Protocol

from tremaux.robot.description.sensors import Sensor
from tremaux.robot.errors import InputError
from tremaux.robot.tape import Tape


class Build(Protocol):
    """As much of a description as decides whether the robot fits its maze."""

    @property
    def cell_mm(self) -> float: ...
    @property
    def half_gap_mm(self) -> float: ...
    @property
    def radius_mm(self) -> float: ...
    @property
    def sensors(self) -> Mapping[str, Sensor]: ...


@dataclass(frozen=True, kw_only=True)
class WorldKeys:
    """The maze has walls and posts.

    These are also the checks of such a maze, which another world replaces.
    """

    TABLE: ClassVar[str] = "worlds"

    kind: str = "walls"

    @property
    def tape(self) -> Tape | None:
        """What a drawing shows in place of walls."""
        return None

    def check_fit(self, robot: Build) -> None:
        """Raises InputError if that robot, or its size of cell, does not suit this world."""
        if not robot.radius_mm < robot.half_gap_mm:
            raise InputError(
                f"the robot cannot turn in a cell: its outline reaches {robot.radius_mm:.0f} mm "
                f"from the axle, and the walls are {robot.half_gap_mm:.0f} mm away. Shrink "
                "outline or raise cell_mm."
            )
        for name, sensor in robot.sensors.items():
            x, y = sensor.at_mm
            if not (abs(x) < robot.half_gap_mm and abs(y) < robot.half_gap_mm):
                raise InputError(
                    f"sensors.{name}.at_mm is [{x:g}, {y:g}], which is in a wall: the walls are "
                    f"{robot.half_gap_mm:.0f} mm from a cell's centre. Move it, or raise cell_mm."
                )

    def remark(self, robot: Build) -> str:
        """What `tremaux robot draw` says of the fit."""
        return f"It turns on the spot with {robot.half_gap_mm - robot.radius_mm:.0f} mm to spare."
