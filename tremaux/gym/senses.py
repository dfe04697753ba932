"""The observation: twelve bytes that a real robot can work out for itself.

Trained policies depend on every byte, so a change here needs a new version of the environment.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Space
from numpy.typing import NDArray

from tremaux.robot.compass import STEP, TURN, Cell, Heading, Side, Walls
from tremaux.sim.batch import MAX_COUNT
from tremaux.sim.grid import check_rates

Observation = NDArray[np.uint8]

_ALL_FOUR = np.uint32(0x01010101)


def observation_space() -> Space[Any]:
    return Box(0, np.repeat(np.array([1, MAX_COUNT, MAX_COUNT], np.uint8), 4), dtype=np.uint8)


def open_sides(observations: Observation) -> NDArray[np.int8]:
    """The action masks. One that reads as walled in allows all four, since it must do something."""
    walls = observations.view(np.uint32)[..., :1]  # all four at once
    masks: NDArray[np.uint32] = walls ^ _ALL_FOUR
    masks[masks == 0] = _ALL_FOUR
    return masks.view(np.int8)


class Noise:
    """Each reading of each side is wrong independently, as on the grid robot."""

    def __init__(self, false_wall: float, missed_wall: float) -> None:
        check_rates(false_wall, missed_wall)
        self._rates = np.array([false_wall, missed_wall]) if false_wall or missed_wall else None

    def misread(self, observations: Observation, random: np.random.Generator) -> None:
        if self._rates is not None:
            walls = observations[..., :4]
            walls ^= random.random(walls.shape) < self._rates[walls]


class Senses:
    """One robot's memory of the passages that it has walked. `Batch` does the same for many."""

    def __init__(self) -> None:
        self.marks: dict[Cell, list[int]] = {}
        """By heading, of which there is no 0."""

    def walk(self, cell: Cell, heading: Heading, side: Side) -> tuple[Cell, Heading]:
        """Mark both ends of the passage on that side, and return the pose beyond it."""
        heading = TURN[heading][side]
        beyond = heading.step(cell)
        here, there = self.marks.setdefault(cell, [0] * 5), self.marks.setdefault(beyond, [0] * 5)
        here[heading] = there[heading.opposite] = min(here[heading] + 1, MAX_COUNT)
        return beyond, heading

    def observe(
        self, cell: Cell, heading: Heading, walls: Walls, goals: Sequence[Cell]
    ) -> Observation:
        left, ahead, right, back = TURN[heading]
        marks = self.marks.get(cell) or [0] * 5
        values = [*walls, marks[left], marks[ahead], marks[right], marks[back], 0, 0, 0, 0]
        east, north = _to_nearest(goals, cell)
        dx, dy = STEP[heading]
        rightward, forward = east * dy - north * dx, east * dx + north * dy
        values[10 if rightward > 0 else 8] = min(abs(rightward), MAX_COUNT)
        values[9 if forward > 0 else 11] = min(abs(forward), MAX_COUNT)
        return np.array(values, np.uint8)


def _to_nearest(goals: Sequence[Cell], cell: Cell) -> tuple[int, int]:
    """Cells east and north to the first of the nearest goals, or zeros if none is known."""
    x, y = cell
    least, offset = None, (0, 0)
    for goal_x, goal_y in goals:
        distance = abs(goal_x - x) + abs(goal_y - y)
        if least is None or distance < least:
            least, offset = distance, (goal_x - x, goal_y - y)
    return offset
