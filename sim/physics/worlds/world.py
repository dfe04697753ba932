"""A maze as something physical: what sensors measure and bodies hit.

Places are in mm from the south-west corner of the maze's first cell, x east and y north.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from tremaux.robot.compass import Cell
from tremaux.robot.description import Point, RobotDescription, WorldKeys
from tremaux.sim.maze import Maze
from tremaux.sim.physics.worlds.tracker import Tracker

BLACK = 0.04
"""The reflectance of black tape or paint, against 1 for white."""
Ray = tuple[float, float, float, float, float]
"""Its unit vector; how far it went; the cosine of its angle of incidence, or 0 if nothing is in
range; and the reflectance there, 1 being typical."""


class Contact(NamedTuple):
    """Where a shape is in an obstacle, how deep, and the unit vector that leads out."""

    depth_mm: float
    nx: float
    ny: float
    x_mm: float
    y_mm: float


class World(ABC):
    KEYS: ClassVar[type[WorldKeys]] = WorldKeys
    """What a description's `world` may say of it."""

    @abstractmethod
    def __init__(self, maze: Maze, description: RobotDescription, seed: int = 0) -> None: ...

    @classmethod
    def as_built(cls, maze: Maze, description: RobotDescription) -> Maze:
        """The maze that results from building that one in this world."""
        return maze

    @abstractmethod
    def cast(
        self, x: float, y: float, angle_rad: float, fan: Sequence[Point], range_mm: float
    ) -> list[Ray]:
        """Rays from one point. `fan` has the cosine and sine of each one's turn from the angle."""

    @abstractmethod
    def contact(self, xs: Sequence[float], ys: Sequence[float]) -> Contact | None:
        """The deepest contact of a convex shape with these corners, if it has any."""

    @abstractmethod
    def is_clear(self, west: float, south: float, east: float, north: float) -> bool:
        """Whether no obstacle reaches into a rectangle."""

    def reflectance(self, x: float, y: float, spot_mm: float) -> float:
        """Of the floor, over a round spot of that diameter. White is 1."""
        return BLACK

    def tracker(self, rows: Sequence[Sequence[Point]]) -> Tracker | None:
        """What tells which cell a robot has reached, unless obstacles keep it to the passages.

        `rows` has the places on its body of each part's floor sensors.
        """
        return None

    def name_obstacle(self, contact: Contact, cell: Cell) -> str:
        """What a robot in `cell` has run into, in words."""
        return f"an obstacle in {cell}"
