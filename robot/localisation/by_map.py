"""With no layout: does the robot keep contradicting its own map, or the outer wall?

A contradiction counts only if a second look confirms it. Each adds to a cumulative sum (Page's
CUSUM test) and each agreement takes a little off, so that scattered misreads never add up.
"""

from math import log

from tremaux.robot.compass import TURN, Cell, Heading, Side, Walls, inside, passage_between
from tremaux.robot.interface import Robot
from tremaux.robot.localisation.monitor import Lost, Monitor, Pose
from tremaux.robot.mapper import TRUSTED, Mapper
from tremaux.robot.mouse import Mouse

_RATE_IF_LOST = 0.25  # the share of mapped walls that a lost robot contradicts
_AGREEMENT = log(1 - _RATE_IF_LOST)
_ALARM = 9
_MIN_ERROR_RATE = 0.001
_MAX_FOR_ONE_WALL = 6  # a sensor may be wrong about one wall every time


class MapMonitor(Monitor):
    def __init__(self, robot: Robot, mouse: Mouse, path: list[Cell], mapper: Mapper) -> None:
        self._mapper = mapper
        # The prior for the sensors' error rate is 1 in 50.
        self._errors, self._readings = (0.0 if robot.capabilities.exact else 1.0), 50
        super().__init__(robot, mouse, path)

    def reset(self) -> None:
        self._cusum = 0.0
        self._began = len(self._path) - 1
        self._contradicted: set[object] = set()
        self._recent: list[tuple[int, Cell, Cell]] = []
        """For each wall: the move that contradicted it, and the cells on its two sides."""
        self._moves = self._began

    def conclude(self) -> str:
        if self._cusum > _ALARM / 2 and len(self._recent) > 1:
            raise self._lost()
        return ""

    def _step(self, pose: Pose, side: Side, moves_before: int) -> None:
        self._moves = moves_before + 1

    def _check(self, pose: Pose, walls: Walls, moved: bool) -> None:
        if not moved:
            return  # a second look at one place says nothing new about where it is
        again = None
        for side, seen in zip(Side, walls, strict=True):
            towards = TURN[pose.heading][side]
            if side is Side.BACK and seen is not None:  # always open, so it tests the sensor
                self._count_error(seen)
            elif seen is not None and (votes := self._mapper.votes(pose.cell, towards)):
                if seen == (votes > 0):
                    self._add(_AGREEMENT)
                    continue
                again = again or self._look_again()
                if again[side] in (seen, None):
                    self._contradict(
                        pose.cell, towards, abs(votes) >= TRUSTED and again[side] == seen
                    )
                else:
                    self._count_error(True)
        if self._cusum > _ALARM:
            raise self._lost()

    def _count_error(self, error: bool) -> None:
        self._errors, self._readings = self._errors + error, self._readings + 1

    def _contradict(self, cell: Cell, heading: Heading, is_double_error: bool) -> None:
        beyond, size = heading.step(cell), self._mouse.size
        # A mission.size that is too small leaves many gaps on these two sides. They count as one.
        far_gap = size and not inside(beyond, size) and min(beyond) >= 0
        wall = "far gap" if far_gap else passage_between(cell, beyond)
        if wall not in self._contradicted:
            self._contradicted.add(wall)
            self._recent.append((self._moves, cell, beyond))
            rate = max(self._errors / self._readings, _MIN_ERROR_RATE)
            self._add(min(log(_RATE_IF_LOST / rate ** (1 + is_double_error)), _MAX_FOR_ONE_WALL))

    def _add(self, evidence: float) -> None:
        self._readings += evidence == _AGREEMENT
        self._cusum = max(0.0, self._cusum + evidence)
        if not self._cusum:
            self._recent.clear()

    def _lost(self) -> Lost:
        """The slip came after the contradicted walls were mapped, and before the first mismatch."""
        move, cell, _ = self._recent[0]
        walk = self._path[self._began : move]
        mapped = (
            next((index for index, each in enumerate(walk) if each in (a, b)), 0)
            for _, a, b in self._recent
        )
        last_good_index = self._began + min(mapped)
        return Lost(
            f"it has contradicted its map {len(self._recent)} times since move {move}, at {cell}. "
            f"It probably slipped between move {last_good_index + 1} and there.",
            last_good_index,
        )
