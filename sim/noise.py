"""Sensors that misread at random, repeatably."""

from dataclasses import replace
from random import Random

from tremaux.robot.compass import SIDES, Side, Walls
from tremaux.robot.errors import InputError
from tremaux.robot.interface import Report


class FlawedSensors:
    """Each reading of each side is wrong independently of the others."""

    def __init__(self, false_wall: float, missed_wall: float, seed: int, rear: bool) -> None:
        check_rates(false_wall, missed_wall)
        if not isinstance(seed, int):
            raise InputError(f"the robot's seed must be a whole number, not {seed!r}.")
        self.sides = SIDES if rear else SIDES[: Side.BACK]
        self.exact = not (false_wall or missed_wall)
        self._false_wall, self._missed_wall = false_wall, missed_wall
        self._random = Random(seed).random  # the one method whose stream Python keeps stable

    def read(self, truth: Report) -> Report:
        readings: list[bool | None] = [None] * 4
        for side in self.sides:
            wall = truth.walls[side]
            wrong = self._random() < (self._missed_wall if wall else self._false_wall)
            readings[side] = wall != wrong
        return replace(truth, walls=Walls(*readings))


def check_rates(false_wall: float, missed_wall: float) -> None:
    for name, rate in ("false_wall", false_wall), ("missed_wall", missed_wall):
        if not (isinstance(rate, int | float) and 0 <= rate <= 1):
            raise InputError(f"{name} is a share from 0 to 1, such as 0.02 for 2%, not {rate!r}.")
