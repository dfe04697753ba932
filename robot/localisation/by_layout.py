"""With the layout known: is there another pose that fits the readings far better?

Every move may have been a slip. Each slip is a hypothesis: a pose that follows the same commands,
with the log of its odds against the believed pose. Most are refuted within a few cells.
"""

from collections import Counter
from collections.abc import Callable
from math import log
from typing import NamedTuple

from tremaux.robot.compass import TURN, Cell, Heading, Passage, Side, Walls, passage_between
from tremaux.robot.interface import Robot
from tremaux.robot.localisation.monitor import SLIP_LOG_ODDS, Lost, Monitor, Pose
from tremaux.robot.mouse import Mouse

_PRUNE_BELOW = SLIP_LOG_ODDS - 6
_ALARM = log(1000)  # high in mid-run, where every move risks a false alarm
_MIN_ERROR_RATE, _MAX_ERROR_RATE = 0.002, 0.25
_LOOKS_AT_GOAL = 3
_MAX_TIMES_PER_WALL = 2  # a mistake in the layout shows at every visit


class _Hypothesis(NamedTuple):
    log_odds: float
    moves_before: int
    how: str

    def updated(self, evidence: float) -> "_Hypothesis":
        return self._replace(log_odds=self.log_odds + evidence)


class LayoutMonitor(Monitor):
    def __init__(
        self, robot: Robot, mouse: Mouse, path: list[Cell], wall: Callable[[Cell, Heading], bool]
    ) -> None:
        self._wall = wall
        self._differences: Counter[Passage] = Counter()
        # The prior for the sensors' error rate is 1 in 50.
        self._errors, self._readings = (0.1 if robot.capabilities.exact else 1.0), 50
        super().__init__(robot, mouse, path)

    def reset(self) -> None:
        start = Pose(self._mouse.start, self._mouse.start_heading)
        how = f"was put down at {start.cell} facing the wrong way"
        self._hypotheses = dict.fromkeys(
            start.misaligned(), _Hypothesis(SLIP_LOG_ODDS, len(self._path) - 1, how)
        )
        self._pose, self._unexplained, self._caveat = start, 0, ""

    def conclude(self) -> str:
        if self._pose.cell not in self._mouse.goals:
            self._raise_if_any(self._above(0))
        return self._caveat

    def _step(self, pose: Pose, side: Side, moves_before: int) -> None:
        moved: list[tuple[Pose, _Hypothesis]] = []
        for other, guess in self._hypotheses.items():
            if self._wall(*(other := other.turned(side))):  # only spinning wheels would explain it
                moved.append((other, guess.updated(SLIP_LOG_ODDS / 2)))
            else:
                moved.append((other.advanced(), guess))
        facing = pose.turned(side)
        slips = {facing: "fell a cell short"}
        if not self._wall(*facing.advanced()):
            slips[facing.advanced().advanced()] = "went a cell too far"
        for misaligned in facing.misaligned():
            if not self._wall(*misaligned):
                slips[misaligned.advanced()] = "turned the wrong way"
        for other, how in slips.items():
            where = f"{how} in move {moves_before + 1}, from {pose.cell}"
            moved.append((other, _Hypothesis(SLIP_LOG_ODDS, moves_before, where)))
        moved.sort(key=lambda each: each[1].log_odds)  # so that each pose keeps its likeliest
        self._hypotheses = dict(moved)
        self._pose = facing.advanced()
        self._hypotheses.pop(self._pose, None)

    def _turn(self, side: Side) -> None:
        self._hypotheses = {pose.turned(side): guess for pose, guess in self._hypotheses.items()}
        moves, facing = len(self._path) - 1, self._pose.turned(side)
        how = f"faced the wrong way at {facing.cell} after move {moves}"
        for misaligned in facing.misaligned():
            known = self._hypotheses.get(misaligned)
            if not known or known.log_odds < SLIP_LOG_ODDS:
                self._hypotheses[misaligned] = _Hypothesis(SLIP_LOG_ODDS, moves, how)

    def _check(self, pose: Pose, walls: Walls, moved: bool) -> None:
        self._pose = pose
        differs = self._weigh(walls, _MAX_TIMES_PER_WALL)
        self._raise_if_any(self._above(_ALARM))
        if not moved or pose.cell not in self._mouse.goals or self._mouse.seeks_marker:
            return
        # The goal is about to be claimed, so settle the matter now.
        for _ in range(_LOOKS_AT_GOAL):
            if differs or self._outside_goal(SLIP_LOG_ODDS + 1):
                differs = self._weigh(self._look_again(), _MAX_TIMES_PER_WALL + _LOOKS_AT_GOAL)
        self._raise_if_any(self._outside_goal(0))
        suspect = differs or self._outside_goal(SLIP_LOG_ODDS + 1)
        self._caveat = "the readings on the way into it differ from the layout" if suspect else ""

    def _weigh(self, walls: Walls, max_times: int) -> bool:
        """Update each hypothesis, and return whether the reading differs from the layout."""
        rate = min(max(self._errors / self._readings, _MIN_ERROR_RATE), _MAX_ERROR_RATE)
        weight, (cell, heading), differs = log((1 - rate) / rate), self._pose, False
        for side, seen in zip(Side, walls, strict=True):
            if seen is None:
                continue
            towards = TURN[heading][side]
            self._readings += 1
            if wrong := seen != self._wall(cell, towards):
                differs = True
                self._differences[passage := passage_between(cell, towards.step(cell))] += 1
                if self._differences[passage] > max_times:
                    continue
                self._unexplained += 1
            for other, guess in self._hypotheses.items():
                if gain := wrong - (seen != self._wall(*other.turned(side))):
                    self._hypotheses[other] = guess.updated(gain * weight)
        self._hypotheses = self._above(_PRUNE_BELOW)
        if not self._above(SLIP_LOG_ODDS):
            self._errors, self._unexplained = self._errors + self._unexplained, 0  # mere misreads
        return differs

    def _above(self, log_odds: float) -> dict[Pose, _Hypothesis]:
        return {pose: each for pose, each in self._hypotheses.items() if each.log_odds > log_odds}

    def _outside_goal(self, log_odds: float) -> dict[Pose, _Hypothesis]:
        goals = self._mouse.goals
        return {pose: h for pose, h in self._above(log_odds).items() if pose.cell not in goals}

    def _raise_if_any(self, likely: dict[Pose, _Hypothesis]) -> None:
        if likely:
            pose, guess = max(likely.items(), key=lambda each: each[1].log_odds)
            raise Lost(
                f"its readings fit {pose}, far better than {self._pose}. "
                f"It probably {guess.how}, unless the layout is wrong.",
                guess.moves_before,
            )
