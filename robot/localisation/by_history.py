"""With no layout, on a host: is each contradiction a misreading, or evidence of a slip?

A MapMonitor needs many contradictions. This one also weighs each against the whole history, for
which a board has no room, and resolves them before the goal is claimed.
"""

from math import exp, inf, log

from tremaux.robot.compass import HEADINGS, Side, Walls, inside
from tremaux.robot.localisation.by_map import MapMonitor
from tremaux.robot.localisation.history import History, Slip
from tremaux.robot.localisation.monitor import Lost, Pose

# Logs of the odds that there has been a slip.
_ALARM_AT_GOAL = log(1 / 3)
_ALARM = log(1e4)  # high in mid-run, where every move risks a false alarm
_CERTAIN = log(1e7)
_RECHECK_MARGIN = log(10)  # how far short of a limit it is still worth looking again
_PLAUSIBLE = log(1 / 100)  # relative to the likeliest slip
_BATCHES_OF_LOOKS = 2, 8, 15, 25


class HistoryMonitor(MapMonitor):
    def reset(self) -> None:
        super().reset()
        start = Pose(self._mouse.start, self._mouse.start_heading)
        self._history = History(start, self._began, self._mouse.size)
        self._has_recalled = self._enters_goal = False
        self._second_look: Walls | None = None
        self._far_gap: Pose | None = None

    def conclude(self) -> str:
        if not self._is_on_marker:
            self._test_for_slip(_ALARM_AT_GOAL)
        return ""

    def _step(self, pose: Pose, side: Side, moves_before: int) -> None:
        super()._step(pose, side, moves_before)
        self._history.step(side, moves_before)
        goals = self._mouse.goals
        self._enters_goal |= pose.cell not in goals and pose.turned(side).advanced().cell in goals

    def _turn(self, side: Side) -> None:
        self._history.turn(side, self._moves)

    def _check(self, pose: Pose, walls: Walls, moved: bool) -> None:
        self._recall()
        contradicts, self._second_look = self._history.read(walls), None
        enters_goal, self._enters_goal = self._enters_goal, False
        super()._check(pose, walls, moved)
        again = self._second_look or (self._look_again() if contradicts else walls)
        seen_twice = (side for side in contradicts if again[side] in (walls[side], None))
        confirmed = [pose.turned(side) for side in seen_twice]
        # A gap in the outer wall may be real, so the run goes on and gathers more evidence.
        gaps = [way for way in confirmed if self._leads_out(way)]
        far = (gap for gap in gaps if min(gap.advanced().cell) >= 0)
        self._far_gap = self._far_gap or next(far, None)
        if enters_goal and not self._is_on_marker:
            self._test_for_slip(_ALARM_AT_GOAL)
        elif confirmed != gaps:
            self._test_for_slip(_ALARM)

    def _leads_out(self, pose: Pose) -> bool:
        size = self._mouse.size
        return size is not None and not inside(pose.advanced().cell, size)

    def _recall(self) -> None:
        """Copy the map into the history. At `reset` a resumed run has not yet loaded its map."""
        if not self._has_recalled:
            self._has_recalled = True
            for cell in self._mapper.map.visited:
                for heading in HEADINGS:
                    self._history.recall(cell, heading, self._mapper.votes(cell, heading))

    def _look_again(self) -> Walls:
        walls = self._second_look = super()._look_again()
        self._history.read(walls)
        return walls

    def _test_for_slip(self, max_log_odds: float) -> None:
        """Raise Lost above those odds. Near them, first measure the error rate with more looks."""
        slips = self._history.slips()
        for looks in _BATCHES_OF_LOOKS:
            if not max_log_odds - _RECHECK_MARGIN < _log_odds(slips) < _CERTAIN:
                break
            for _ in range(looks):
                self._look_again()
            slips = self._history.slips()
        if _log_odds(slips) > max_log_odds:
            raise self._slipped(slips)

    def _lost(self) -> Lost:
        """The history can place a slip more closely."""
        slips = self._history.slips()
        return self._slipped(slips) if _log_odds(slips) > _ALARM_AT_GOAL else super()._lost()

    def _slipped(self, slips: list[Slip]) -> Lost:
        best = max(slips)
        moves = [slip.moves_before for slip in slips if slip.log_odds > best.log_odds + _PLAUSIBLE]
        first, last = min(moves), max(moves)
        why = (
            "its readings contradict each other or the outer wall, and looking again did not "
            f"settle that. They fit best if it {best.how}."
        )
        if first < last:
            why += f" It probably slipped between move {first + 1} and move {last + 1}."
        if (gap := self._far_gap) and (size := self._mouse.size):
            why += (
                f" Or else mission.size, {size[0]} x {size[1]}, is wrong: the maze goes on "
                f"{gap.heading} of {gap.cell}, so it is larger."
            )
        return Lost(why, first)


def _log_odds(slips: list[Slip]) -> float:
    """The log odds that any of them happened."""
    if not slips:
        return -inf
    best = max(slips).log_odds
    return best + log(sum(exp(slip.log_odds - best) for slip in slips))
