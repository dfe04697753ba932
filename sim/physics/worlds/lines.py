"""A maze as tape on a floor, with nothing to run into.

A line joins the centres of every two cells that have a passage between them. So a dead end stops
in the middle of its cell, and each goal cell has a finish mark round its centre.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import cos, erf, floor, hypot, sin, tau
from random import Random
from typing import Literal

from tremaux.robot.compass import HEADINGS, Cell, Heading
from tremaux.robot.description import Point, RobotDescription, WorldKeys
from tremaux.robot.description.ranges import check_ranges
from tremaux.robot.description.world import Build
from tremaux.robot.errors import InputError
from tremaux.robot.tape import Tape
from tremaux.sim.maze import EAST, NORTH, SOUTH, WEST, Maze
from tremaux.sim.physics.worlds.tracker import Tracker, inside_mark_mm
from tremaux.sim.physics.worlds.world import BLACK, Contact, Ray, World

_NO_LINE = NORTH | EAST | SOUTH | WEST
_MAX_REACH_MM = 500
_LEAST_GAP_MM = 8
"""A sensor's spot is about this wide, so it cannot see a narrower gap."""
_EDGE_SHARPNESS = 2.8
"""The spot is a Gaussian, and its diameter is four standard deviations."""
_WANDER_MM, _PATCH_MM = 410.0, 97.0
"""The wavelengths of the tape's wander and of its changes of shade. Neither divides a cell."""


@dataclass(frozen=True, kw_only=True)
class LineKeys(WorldKeys):
    """The maze is tape on a floor."""

    kind: str = "lines"
    line_mm: float = 19.0
    """The tape's width."""
    line: Literal["black", "white"] = "black"
    """The tape's colour.

    The floor has the other.
    """
    finish: Literal["disc", "square"] = "disc"
    """The finish mark's shape."""
    finish_mm: float = 100.0
    """The finish mark's diameter or side."""
    tee_mm: float = 0.0
    """The length of a bar across the line at the start."""

    def __post_init__(self) -> None:
        check_ranges(self, {"line_mm": (2, 100), "finish_mm": (2, 1000), "tee_mm": (0, 500)})
        if self.finish_mm <= self.line_mm:
            raise InputError(f"finish_mm must be above the line's width, {self.line_mm:g} mm.")

    @property
    def tape(self) -> Tape:
        return Tape(self.line_mm, self.line, self.finish, self.finish_mm, self.tee_mm)

    def check_fit(self, robot: Build) -> None:
        self.tape.check_pitch(robot.cell_mm)
        for name, sensor in robot.sensors.items():
            if (reach_mm := hypot(*sensor.at_mm)) > _MAX_REACH_MM:
                raise InputError(
                    f"sensors.{name}.at_mm is {reach_mm:g} mm from the axle. "
                    f"The most is {_MAX_REACH_MM}."
                )

    def remark(self, robot: Build) -> str:
        return (
            f"It follows a {self.line} line of {self.line_mm:g} mm, to a {self.finish} of "
            f"{self.finish_mm:g} mm."
        )


class LineWorld(World):
    KEYS = LineKeys

    def __init__(self, maze: Maze, description: RobotDescription, seed: int = 0) -> None:
        assert isinstance(description.world, LineKeys)
        self._maze, self._tape, self._cell_mm = maze, description.world.tape, description.cell_mm
        self._walls: list[list[int]] = maze.walls.tolist()
        self._flaws, random = description.flaws, Random(f"{seed} lines")
        self._phases = [random.uniform(0, tau) for _ in range(4)]
        self._is_tee_a_row = maze.heading in (Heading.NORTH, Heading.SOUTH)
        self._marks: dict[Cell, list[Point]] = {}
        """By cell, the centres of the finish marks that may reach into it."""
        for i, j in maze.goals:
            centre = (i + 0.5) * self._cell_mm, (j + 0.5) * self._cell_mm
            for cell in ((i + di, j + dj) for di in (-1, 0, 1) for dj in (-1, 0, 1)):
                self._marks.setdefault(cell, []).append(centre)

    @classmethod
    def as_built(cls, maze: Maze, description: RobotDescription) -> Maze:
        """Finish marks that touch are one mark, with nothing to show a wall between them."""
        assert isinstance(description.world, LineKeys)
        if description.world.finish_mm + _LEAST_GAP_MM <= description.cell_mm:
            return maze
        walls, goals = maze.walls.copy(), set(maze.goals)
        for cell in goals:
            for way, side in zip(HEADINGS, (NORTH, EAST, SOUTH, WEST), strict=True):
                if way.step(cell) in goals:
                    walls[cell] &= _NO_LINE ^ side
        return replace(maze, walls=walls)

    def reflectance(self, x: float, y: float, spot_mm: float) -> float:
        flaws, (a, b, c, d) = self._flaws, self._phases
        x, y = (
            x + flaws.tape_error_mm * sin(tau * y / _WANDER_MM + a),
            y + flaws.tape_error_mm * sin(tau * x / _WANDER_MM + b),
        )
        taped = self._coverage(x, y, _EDGE_SHARPNESS / spot_mm)
        worn = 0.5 + 0.5 * sin(tau * x / _PATCH_MM + c) * sin(tau * y / _PATCH_MM + d)
        taped *= 1 - flaws.reflectance_spread * worn
        return BLACK + (1 - BLACK) * (1 - taped if self._tape.line == "black" else taped)

    def tracker(self, rows: Sequence[Sequence[Point]]) -> Tracker:
        return Tracker(self._maze, self._tape, self._cell_mm, rows)

    def cast(
        self, x: float, y: float, angle_rad: float, fan: Sequence[Point], range_mm: float
    ) -> list[Ray]:
        c, s = cos(angle_rad), sin(angle_rad)
        return [(c * dx - s * dy, s * dx + c * dy, range_mm, 0.0, 0.0) for dx, dy in fan]

    def contact(self, xs: Sequence[float], ys: Sequence[float]) -> Contact | None:
        return None

    def is_clear(self, west: float, south: float, east: float, north: float) -> bool:
        return True

    def _coverage(self, x: float, y: float, sharpness: float) -> float:
        """The share of a spot that lies on tape."""

        def beyond(mm: float) -> float:
            """The share of the spot that is past an edge, when its middle is `mm` past it."""
            return 0.5 + 0.5 * erf(mm * sharpness)

        tape, cell_mm, taped = self._tape, self._cell_mm, 0.0
        cell = i, j = floor(x / cell_mm), floor(y / cell_mm)
        is_inside = 0 <= i < len(self._walls) and 0 <= j < len(self._walls[0])
        if is_inside and (walls := self._walls[i][j]) != _NO_LINE:
            dx, dy, half = x - (i + 0.5) * cell_mm, y - (j + 0.5) * cell_mm, tape.line_mm / 2
            east, west = beyond(dx - half), beyond(-dx - half)
            north, south = beyond(dy - half), beyond(-dy - half)
            column, row = 1 - east - west, 1 - north - south
            taped = row * (column + east * (not walls & EAST) + west * (not walls & WEST))
            taped += column * (north * (not walls & NORTH) + south * (not walls & SOUTH))
            if tape.tee_mm and cell == self._maze.start:
                along, width = (dx, row) if self._is_tee_a_row else (dy, column)
                taped = max(taped, width * beyond(tape.tee_mm / 2 - abs(along)))
        for mark_x, mark_y in self._marks.get(cell, ()):
            taped = max(taped, beyond(inside_mark_mm(tape, x - mark_x, y - mark_y)))
        return taped
