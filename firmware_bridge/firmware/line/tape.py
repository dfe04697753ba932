"""What the line sensors tell us: which lines leave a cell, and where the robot is among them.

The line under the bar gives y and the heading, also in mid-spin. Only landmarks give x: a branch,
the line's end, or the finish. Each must come a whole number of cells from the last, which also
teaches the filter the robot's true speed. One that does not means that the robot is lost.
"""

from dataclasses import dataclass
from math import copysign, cos, floor, sin, sqrt

from tremaux.firmware_bridge.export.line_config import Bar

from .bar import LineSensors
from .pose import Pose, X, Y

MAX_SKEW_RAD = 0.35
_MARGIN_MM = 8  # past an edge, for the sensors' spots to be clear of it
_MAX_OFF_CELLS = 0.35  # a landmark further from a centre could be of either cell
_PLAUSIBLE_SIGMAS = 1.5
_EDGE_VARIANCE = 4
_LINE_VARIANCE = 25  # large, since readings in a row share their errors
_STEADY_READINGS = 3


@dataclass
class _Side:
    """The sensor on one side that runs clear of the line, and so crosses only landmarks."""

    sensor: int
    branch_cell: int | None = None
    taped_cell: int | None = None
    """Where it last saw tape: a branch, or the line itself, which could hide one."""
    on_mm: float = 0
    """How far it has been on tape."""
    saw_edge: bool = False
    """It came onto that tape from the floor, and clear of the line."""
    was_wide: bool = False
    """Meanwhile the bar has seen more tape than one line."""


class Tape:
    """Cells are counted from the frame's origin. A pass is a straight drive since `forget`."""

    def __init__(self, bar: Bar, cell_mm: float, pose: Pose) -> None:
        self.sensors = LineSensors(len(bar.sensors))
        self._bar, self._cell_mm, self._pose = bar, cell_mm, pose
        self._row = range(bar.row[0], bar.row[1] + 1)
        self._tape_mm, self._finish_mm = bar.tape.line_mm, bar.tape.finish_mm
        # A branch is as long under a sensor as the tape is wide. The finish is longer than this.
        self._max_branch_mm = min((self._tape_mm + bar.finish_chord_mm) / 2, 2 * self._tape_mm + 10)
        # Large finishes in neighbouring cells run together, with no edge between them.
        self._finishes_join = bar.finish_chord_mm + 2 * _MARGIN_MM > cell_mm
        self._line_was_mm: float | None = None  # where the bar had the line in the last tick
        self.reset()

    def reset(self) -> None:
        """It has been put down by hand, perhaps on another floor."""
        self.is_lost = False
        self._finish_cells: list[int] = []  # the last two, since neighbours may each have one
        self.forget()
        self.sensors.start_calibration()

    def forget(self) -> None:
        self._pass_began_mm: float | None = None  # where the bar then was
        self.end_cell: int | None = None
        self._sure_cell: int | None = None  # it stays sure of this one as it backs up to the centre
        self._finish_cells = [0] if self.is_finish(0) else []
        self._blank_mm = 0.0  # how far it has driven since it last saw the line
        self._square_readings = 0
        self._sides = [_Side(sensor) for sensor in self._bar.branch_sensors]

    def shift(self, cells: int) -> None:
        """The frame's origin has moved that many cells along x."""

        def shifted(cell: int | None) -> int | None:
            return None if cell is None else cell - cells

        if self._pass_began_mm is not None:
            self._pass_began_mm -= cells * self._cell_mm
        self.end_cell, self._sure_cell = shifted(self.end_cell), shifted(self._sure_cell)
        self._finish_cells = [cell - cells for cell in self._finish_cells]
        for side in self._sides:
            side.branch_cell, side.taped_cell = shifted(side.branch_cell), shifted(side.taped_cell)

    def update(self, step_mm: float, driving: bool, moving: bool) -> None:
        """Take in the sensors' readings. They correct the pose only while it is `moving`."""
        bar, on_line = self._bar, self.sensors.on_line
        total = sum(on_line[i] for i in self._row)
        # Narrow tape can lie between two sensors, and each then sees only a little of it.
        sees_line = total > (0.1 if self._tape_mm < bar.pitch_mm else 0.4)
        is_square = abs(self._pose.heading) <= MAX_SKEW_RAD
        self._square_readings = self._square_readings + 1 if is_square else 0
        if driving and self._pass_began_mm is None:
            self._pass_began_mm = self._bar_mm()
        if self._pass_began_mm is None:
            self.end_cell = None if sees_line else 0
        elif driving and step_mm > 0:
            is_wide = total * bar.pitch_mm > self._tape_mm + 0.4 * bar.pitch_mm
            for side in self._sides:
                self._watch_for_branch(side, step_mm, is_wide)
            self._watch_for_finish()
            self._watch_for_end(step_mm, sees_line)
        elif step_mm < 0:  # what it backs over, it has already counted
            for side in self._sides:
                side.on_mm, side.saw_edge = 0, False
            self._blank_mm = 0
        was_mm, self._line_was_mm = self._line_was_mm, None
        past_end = self._pass_began_mm is not None and self.end_cell is not None
        if sees_line and moving and not past_end and not any(map(self._is_undecided, self._sides)):
            self._correct_by_line(total, was_mm)

    def lost(self) -> bool:
        """Besides a landmark out of place, the line may end short, or go too far without one."""
        self.is_lost |= self.ends_by(-1) or self._could_be_out_by(self._cell_mm)
        return self.is_lost

    def cell_at(self, mm: float) -> int:
        return floor(mm / self._cell_mm + 0.5)

    def ends_by(self, cell: int) -> bool:
        return self.end_cell is not None and self.end_cell <= cell

    def is_finish(self, cell: int) -> bool:
        return cell in self._finish_cells

    def is_steady(self) -> bool:
        """Whether it has faced along the line for a few readings."""
        return self._square_readings >= _STEADY_READINGS

    def is_sure(self, cell: int) -> bool:
        """Whether it has seen all that there is to see of that cell."""
        ended = self.ends_by(cell)
        if ended and not self._crosses(cell):
            return True
        far_enough = self._bar_mm() - cell * self._cell_mm >= self._look_to_mm(cell)
        undecided = (
            any(map(self._is_undecided, self._sides))
            or (self._blank_mm and not ended)
            or (not self._finishes_join and self.is_finish(cell) and self._wide_mm())
        )
        if far_enough and not undecided and self.is_steady():
            self._sure_cell = cell
        return cell == self._sure_cell

    def overshoot_mm(self, cell: int) -> float:
        """How far past a cell's centre to aim, so as not to halt before it is sure of that cell."""
        if self.is_sure(cell):
            return 0
        now_mm = self._pose.x - cell * self._cell_mm
        self.is_lost |= now_mm > (self._finish_mm + self._cell_mm) / 2  # or it would creep for ever
        return max(self._look_to_mm(cell) - self._bar.x_mm, now_mm, 0) + _MARGIN_MM

    def walls(self) -> str:
        """Left, ahead and right of the origin, as on the wire. A side with no line is a wall."""
        seen = self._crosses(0) and not self.is_finish(0)  # the finish hides its branches
        left, right = (
            "0" if side.branch_cell == 0 else "1" if seen and side.taped_cell != 0 else "?"
            for side in self._sides
        )
        return left + (str(int(self.ends_by(0))) if self.is_sure(0) else "?") + right

    def _could_be_out_by(self, mm: float) -> bool:
        return self._pose.variance(X) > (mm / _PLAUSIBLE_SIGMAS) ** 2

    def _bar_mm(self) -> float:
        return self._pose.x + self._bar.x_mm

    def _side_mm(self, side: _Side) -> float:
        return self._pose.x + self._bar.sensors[side.sensor].x_mm

    def _off_lattice(self, mm: float) -> float:
        return mm - self.cell_at(mm) * self._cell_mm

    def _wide_mm(self) -> float:
        """How far both sides have been on tape."""
        return min(side.on_mm for side in self._sides)

    def _crosses(self, cell: int) -> bool:
        """In the cell where a pass begins, the bar is already beyond the branches."""
        began_mm = self._pass_began_mm
        return began_mm is not None and began_mm < cell * self._cell_mm - self._tape_mm / 2

    def _is_undecided(self, side: _Side) -> bool:
        return side.saw_edge and side.was_wide and side.on_mm < self._max_branch_mm

    def _look_to_mm(self, cell: int) -> float:
        """How far past a cell's centre the bar must go: as far as a landmark might yet be."""
        error_mm = min(3 * sqrt(self._pose.variance(X)), self._cell_mm * _MAX_OFF_CELLS)
        if self.is_finish(cell):
            return self._finish_mm / 2 + (0 if self.end_cell == cell else max(error_mm, _MARGIN_MM))
        clear_mm = self._tape_mm / 2 + _MARGIN_MM
        if not self._crosses(cell):
            return clear_mm
        met = cell in (self.end_cell, *(side.branch_cell for side in self._sides))
        return clear_mm + self._bar.setback_mm + (0 if met else error_mm)

    def _correct_by_landmark(self, x_mm: float) -> int:
        """`x_mm` is where the centre of the landmark's cell seems to be. Returns that cell."""
        off_mm = self._off_lattice(x_mm)
        self.is_lost |= abs(off_mm) > self._cell_mm * _MAX_OFF_CELLS
        self.is_lost |= self._could_be_out_by(self._cell_mm - abs(off_mm))  # at the next centre
        # A landmark is never an outlier: if it is beyond two sigma, the filter was too sure.
        self._pose.add_variance(X, max((off_mm / 2) ** 2 - self._pose.variance(X), 0))
        self._pose.correct(X, 0, -off_mm, _EDGE_VARIANCE)
        return self.cell_at(x_mm)

    def _watch_for_branch(self, side: _Side, step_mm: float, bar_is_wide: bool) -> None:
        bar, pose, tape_mm, x_mm = self._bar, self._pose, self._tape_mm, self._side_mm(side)
        if self.sensors.on_line[side.sensor] > (0.4 if side.on_mm else 0.5):
            if abs(self._off_lattice(x_mm)) < self._cell_mm * 0.3:
                side.taped_cell = self.cell_at(x_mm)
            y_mm = pose.y + bar.x_mm * sin(pose.heading) + bar.sensors[side.sensor].y_mm
            if not side.was_wide and abs(y_mm) < tape_mm / 2 + 2:  # it has strayed onto the line
                side.saw_edge = False
            side.was_wide |= bar_is_wide or side.sensor not in self._row
            side.on_mm += step_mm
            return
        if self._is_undecided(side) and abs(side.on_mm - tape_mm) < tape_mm * 0.3 + step_mm + 1:
            side.branch_cell = self._correct_by_landmark(x_mm - (side.on_mm + step_mm) / 2)
        side.on_mm, side.saw_edge, side.was_wide = 0, True, False

    def _watch_for_finish(self) -> None:
        if self._wide_mm() < self._max_branch_mm:
            return
        # A robot that is lifted, or has left the maze, may see a finish with no end.
        self.is_lost |= not self._finishes_join and self._wide_mm() > self._finish_mm * 1.4
        if all(side.saw_edge for side in self._sides):
            edge_mm = sum(self._side_mm(side) - side.on_mm for side in self._sides) / 2
            self._note_finish(self._correct_by_landmark(edge_mm + self._bar.finish_chord_mm / 2))
        if abs(self._off_lattice(self._bar_mm())) < self._tape_mm / 2:
            self._note_finish(self.cell_at(self._bar_mm()))
        for side in self._sides:
            side.saw_edge = False

    def _note_finish(self, cell: int) -> None:
        if self._finish_cells[-1:] != [cell]:
            self._finish_cells = [*self._finish_cells[-1:], cell]

    def _is_near_finish(self, x_mm: float, reach_mm: float) -> bool:
        return any(abs(x_mm - cell * self._cell_mm) < reach_mm for cell in self._finish_cells[-1:])

    def _watch_for_end(self, step_mm: float, sees_line: bool) -> None:
        self._blank_mm = 0 if sees_line else self._blank_mm + step_mm
        if self.end_cell is None and self._blank_mm >= _MARGIN_MM:
            edge_mm = self._bar_mm() - self._blank_mm
            of_finish = self._is_near_finish(edge_mm - self._finish_mm / 2, self._cell_mm * 0.2)
            width_mm = self._finish_mm if of_finish else self._tape_mm
            self.end_cell = self._correct_by_landmark(edge_mm - width_mm / 2)

    def _middle_of_line(self, total: float) -> tuple[float, float, float] | None:
        """Ahead and to the left of the axle, and its width. None over more than one line."""
        bar, on_line = self._bar, self.sensors.on_line
        on_mm = [bar.sensors[i].y_mm for i in self._row if on_line[i] > 0.3]
        if on_mm and on_mm[0] - on_mm[-1] > self._tape_mm + _MARGIN_MM / 2:
            return None
        ahead_mm = sum(on_line[i] * bar.sensors[i].x_mm for i in self._row) / total
        moment_mm = sum(on_line[i] * bar.sensors[i].y_mm for i in self._row)
        # At an end of the bar, the rest of the tape's width lies beyond it.
        unseen = self._tape_mm / bar.pitch_mm - total
        end, sign = max((bar.row[0], 1), (bar.row[1], -1), key=lambda each: on_line[each[0]])
        if unseen > 0 and on_line[end] > 0.3:
            moment_mm += unseen * (bar.sensors[end].y_mm + sign * bar.pitch_mm * (1 + unseen) / 2)
            total += unseen
        return ahead_mm, moment_mm / total, total * bar.pitch_mm

    def _correct_by_line(self, total: float, was_mm: float | None) -> None:
        """`total` is the sum of the row's shares."""
        if not (middle := self._middle_of_line(total)):
            return
        bar, pose, (ahead_mm, aside_mm, width_mm) = self._bar, self._pose, middle
        self._line_was_mm, slack_mm, variance = aside_mm, 0.0, _LINE_VARIANCE
        if bar.sensors[bar.row[0]].part.output == "digital":
            # They read the same while the line is within `slack_mm` of there. But as the reading
            # changes, the line is at the edge of that range.
            slack_mm = abs(bar.pitch_mm - abs(self._tape_mm - width_mm)) / 2
            if was_mm is not None and aside_mm != was_mm:
                aside_mm -= copysign(slack_mm, aside_mm - was_mm)
                slack_mm, variance = 0, _EDGE_VARIANCE
        c, s = cos(pose.heading), sin(pose.heading)
        dx_mm, dy_mm = c * ahead_mm - s * aside_mm, s * ahead_mm + c * aside_mm
        across, lever_mm = (Y, dx_mm) if abs(dx_mm) > abs(dy_mm) else (X, -dy_mm)
        at_mm = pose.x + dx_mm, pose.y + dy_mm
        at_junction = abs(self._off_lattice(at_mm[across ^ 1])) < (self._tape_mm + _MARGIN_MM) / 2
        reach_mm = (self._finish_mm + _MARGIN_MM) / 2
        on_finish = self._is_near_finish(at_mm[X], reach_mm) and abs(at_mm[Y]) < reach_mm
        off_mm = self._off_lattice(at_mm[across])
        if not (at_junction or on_finish) and abs(off_mm) >= slack_mm:
            pose.correct(across, lever_mm, -off_mm, variance)
