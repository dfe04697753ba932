"""Which leg of a contest to drive next, and how fast. See docs/reference/on-board.md.

A host's race and a MicroPython board both run this, and a test holds the Arduino firmware's
policy.h to it.
"""

from collections.abc import Iterable
from math import inf

from tremaux.robot.contest.record import Leg

FIRST_PERCENT, STEP_PERCENT = 70, 15
BACK_OFF_PERCENT = 70
"""The share of a failed run's speed to try next, if no slower run has finished."""
MIN_PERCENT, MIN_GAIN_PERCENT = 20, 4
LEG_GAP_S, HANDLING_S = 3, 15
"""Estimates of the time after a leg that was done, and after one that failed."""
MIN_GAIN_S = 0.001


class Policy:
    """The tally of a contest so far. A board rebuilds it from its record's `legs`."""

    def __init__(self, max_runs: int | None, time_limit_s: float, legs: Iterable[Leg] = ()) -> None:
        self._max_runs, self._time_limit_s = max_runs, time_limit_s
        self.runs = 0
        self.seconds: float = 0
        """An estimate. A caller that has a clock sets it."""
        self.good_speed: float = 0
        self.failed_speed: float = 0
        """Each is of the latest speed run that ended so."""
        for leg in legs:
            self.runs += leg.runs
            self.seconds += int(leg.seconds) + (LEG_GAP_S if leg.outcome == "done" else HANDLING_S)
            if leg.kind == "speed" and leg.outcome == "done":
                self.good_speed = leg.percent
            elif leg.kind == "speed":
                self.failed_speed = leg.percent

    def next_leg(self, is_home: bool, has_verified_route: bool) -> Leg | None:
        """None if the contest is over. A stored route is verified by driving it in a search."""
        if not is_home:
            return Leg("return")
        if not (percent := self.next_speed()):
            return None
        return Leg("speed", int(percent)) if has_verified_route else Leg("search")

    def next_speed(self, rated_mm_s: float | None = None) -> float:
        """The top speed for the next run, or 0 if there is to be none.

        A board must find its limit by trial, and a crash costs it a second run, to verify its map.
        So it works up to that limit, in percent of full speed. A host is told the robot's
        `rated_mm_s`, and keeps its map. So it begins at that speed, and works in mm/s.
        """
        runs_left = inf if self._max_runs is None else self._max_runs - self.runs
        if runs_left <= 0 or self.seconds >= self._time_limit_s:
            return 0
        good, failed = self.good_speed, self.failed_speed
        if rated_mm_s:
            return max(round(failed * (BACK_OFF_PERCENT / 100)), 1) if failed else rated_mm_s
        if failed:
            percent = (good + failed) // 2 if good else failed * BACK_OFF_PERCENT // 100
        else:
            percent = min(good + STEP_PERCENT, 100) if good else FIRST_PERCENT
            if runs_left < 3:  # too few for the slower steps
                percent = max(percent, 100 - STEP_PERCENT * (runs_left - 1))
        return percent if percent >= max(good + MIN_GAIN_PERCENT, MIN_PERCENT) else 0

    def is_worth_a_run(
        self, needed_s: float, expected_score: float = 0, best_score: float | None = None
    ) -> bool:
        """For a caller with a time model: whether the run can finish in time, and could gain."""
        if needed_s > self._time_limit_s - self.seconds:
            return False
        return best_score is None or expected_score <= best_score - MIN_GAIN_S
