"""The one keeper of a robot's pose, path and map.

Whatever drives, an explorer or an mms program, moves the robot through a Navigator. No robot
reports coordinates: the pose comes from compass arithmetic on the moves that it has made.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, Protocol

from tremaux.robot.clock import ClockedRobot
from tremaux.robot.compass import (
    BIT,
    SIDES,
    STEP,
    TURN,
    Cell,
    Heading,
    Side,
    Size,
    passage_between,
    turns_to_see,
)
from tremaux.robot.errors import RobotFault
from tremaux.robot.events import Event, Moved, Placed, Sensed, Watcher
from tremaux.robot.interface import Motion, Report, Robot, Shortcut
from tremaux.robot.localisation.by_layout import LayoutMonitor
from tremaux.robot.localisation.by_map import MapMonitor
from tremaux.robot.localisation.monitor import Lost, Monitor
from tremaux.robot.mapper import Mapper
from tremaux.robot.mission import Brief
from tremaux.robot.mouse import Mouse
from tremaux.robot.recorder import Recorder

_MAX_LOOKS = 100
_AHEAD = Side.AHEAD
STEPS = {old: [(new, BIT[new] << 4, *STEP[new]) for new in turns] for old, turns in TURN.items()}
"""By heading and side: the new heading, its bit among a cell's open sides, and the step in x, y."""


class Layout(Protocol):
    """The true maze. It serves to check the pose, and never reaches the map."""

    @property
    def size(self) -> Size: ...

    def wall(self, cell: Cell, heading: Heading) -> bool: ...


class Navigator:
    """With `proving`, the map asks for more evidence once the sensors are seen to err.

    `by_map` is the monitor for a real robot with no layout.
    """

    def __init__(
        self,
        robot: Robot,
        brief: Brief,
        watchers: Sequence[Watcher] = (),
        proving: bool = False,
        layout: Layout | None = None,
        by_map: type[MapMonitor] = MapMonitor,
    ) -> None:
        self.mapper = Mapper(brief.size, robot.capabilities.exact and not brief.recalled, proving)
        # Notes can cost an explorer more than its moves, so a watcher may say that it has no use.
        watched = any(getattr(watcher, "shows_notes", True) for watcher in watchers)
        self.mouse = Mouse(brief, self.mapper.map, watched, robot.capabilities)
        self.path = [brief.start]
        self._splits_motions = robot.is_real or bool(robot.known_brief)  # a replay does too
        self.monitor = None if robot.is_ideal else self._monitor(robot, layout, by_map)
        robot = self.monitor or robot
        self.robot = robot if brief.time_limit_s is None else ClockedRobot(robot, self.mouse)
        self.recorder = Recorder(self.mouse, watchers) if watchers else None
        self.layout = layout
        self.turns = 0
        self.moves_to_goal: int | None = None
        self.goals = set(brief.goals)
        self.replan_reason = ""
        """Why the map that the explorer has seen no longer holds. The run loop clears it."""
        self.is_wedged = False
        """It has been blocked in a passage that it has driven before. The run loop clears it."""
        self._under_way: Motion | None = None  # a leg that has been begun, and not reported
        self._put_back_at: list[int] = []  # indexes in the path
        self._unlogged_s = 0.0  # on the clock, but in no event yet
        for cell, walls in brief.recalled:
            self.mapper.read(cell, Heading.NORTH, walls)

    @property
    def moves(self) -> int:
        return len(self.path) - 1 - len(self._put_back_at)

    @property
    def bound_for(self) -> Cell | None:
        """Where a real robot was driving to, if a fault or an interrupt has cut that short."""
        cell, heading = self.mouse._cell, self.mouse._heading
        for side in self._under_way.sides if self._under_way else ():
            heading = TURN[heading][side]
            cell = heading.step(cell)
        return cell if self._under_way and self.robot.is_real else None

    def emit(self, *events: Event) -> None:
        if self.recorder:
            self.recorder.emit(*events)

    def begin(self) -> None:
        """Take the first readings in the start cell."""
        if self.mouse.start in self.goals:
            self._reach_goal()
        self.sense()

    def halt(self, fault: RobotFault | None = None) -> None:
        """Brake after a fault or an interrupt, and account for the command that it cut short."""
        self.robot.halt()
        self.catch_up(fault)

    def catch_up(self, fault: RobotFault | None = None) -> None:
        """Account for any unreported time, and for the events and the lost pose in `fault`."""
        if report := self.robot.take_unreported():
            self._take_time(report)
        if fault:
            events, fault.telemetry = fault.telemetry, ()
            self.emit(*events)
        if isinstance(fault, Lost):
            self._under_way = None  # the motion ended, but its report was rejected
        if isinstance(fault, Lost) and fault.last_good_index is not None:
            good_moves = fault.last_good_index - len(self._put_back_at)
            if (self.moves_to_goal or 0) > good_moves:  # what it took for the goal may not be
                self.moves_to_goal, self.mouse._reached_goal = None, False

    def put_back(self, fault: RobotFault | None = None) -> None:
        """Someone has carried the robot to the start. What it saw while lost is forgotten."""
        mouse = self.mouse
        if isinstance(fault, Lost) and fault.last_good_index is not None:
            self.mapper.forget(self.path[fault.last_good_index + 1 :])
            if mouse.seeks_marker and not mouse.reached_goal:  # it saw them from the wrong place
                self.goals.clear()
                mouse._brief = replace(mouse._brief, goals=())
        mouse._cell, mouse._heading = mouse.start, mouse.start_heading
        self._under_way = None
        self._put_back_at.append(len(self.path))
        self.path.append(mouse.start)
        if self.monitor:
            self.monitor.reset()
        self.emit(Placed(mouse._cell, mouse._heading))
        self.catch_up()
        self.replan_reason = "the robot was put back at the start"
        self.sense()

    def sense(self) -> None:
        self._take_reading(self.robot.sense())

    def turn(self, side: Side) -> None:
        self.robot.await_go()
        report = self.robot.turn(side)
        self.mouse._heading = TURN[self.mouse._heading][side]
        self._take_reading(report, side)

    def stand_still(self, seconds: float) -> None:
        self._take_reading(self.robot.stand_still(seconds))

    def move(self, motion: Motion) -> Report:
        """Drive a motion that has been checked against the map."""
        if not self._splits_motions:
            return self._drive(motion)
        legs, steps = self.robot.legs(motion), 0
        for count, leg in enumerate(legs, 1):
            self.robot.await_go()
            self._under_way = leg
            report = self._drive(leg, continues=count < len(legs))
            steps += report.steps
            if report.blocked:
                break
        return replace(report, steps=steps)

    def take_steps(self, shortcut: Shortcut, choices: Iterator[Any]) -> Any:
        """As `next(choices)`, but open sides are driven here, and the choices end at the goal.

        This is `move` for a run that has no report to check and no event to build.
        """
        mouse, mapper, path, goals = self.mouse, self.mapper, self.path, self.goals
        max_moves, heading, bits = mouse._brief.max_moves, mouse._heading, mouse._bits
        x, y = mouse._cell
        for choice in choices:
            if type(choice) is not Side:
                return choice
            heading, open_bit, dx, dy = STEPS[heading][choice]
            if not bits & open_bit or len(path) > max_moves:
                return choice
            x, y = x + dx, y + dy
            cell = x, y
            mouse._bits = bits = mapper.take_mask(cell, shortcut(heading))
            mouse._cell, mouse._heading = cell, heading
            path.append(cell)
            if choice is not _AHEAD:
                self.turns += 1
            if cell in goals:
                self._reach_goal()
                break
        raise StopIteration

    def _drive(self, motion: Motion, continues: bool = False) -> Report:
        mouse, mapper, path = self.mouse, self.mapper, self.path
        report, sides = self.robot.move(motion), motion.sides
        self._under_way = None
        if report.blocked or report.steps != len(sides):
            sides = self._steps_done(motion, report)
        cell, heading = mouse._cell, mouse._heading
        for side in sides:
            heading, _, dx, dy = STEPS[heading][side]
            if side is not _AHEAD:
                self.turns += 1
            if mapper.voting:
                mapper.walked(cell, heading)
            x, y = cell
            cell = x + dx, y + dy
            path.append(cell)
            if cell in self.goals:
                self._reach_goal()
        if report.blocked:
            heading = TURN[heading][motion.sides[report.steps]]
            self._take_block(cell, heading)
        mouse._cell = cell
        mouse._heading = heading
        if self.recorder or continues:
            cells = tuple(path[len(path) - len(sides) :])
            continues = continues and not report.blocked
            rest = report.walls, report.blocked, report.goal, report.seconds, continues
            self._update(report, Moved(motion, cells, heading, *rest), reads=not continues)
        elif report.goal or report.seconds is not None:
            self._update(report, None)
        else:
            mouse._bits = mapper.read(cell, heading, report.walls)
        return report

    def look(self, side: Side) -> None:
        """Read the wall on `side`. With no sensor there, turn one towards it and turn back."""
        sensors = self.robot.capabilities.sensors
        if side in sensors:
            self.sense()
        else:
            for turn in turns_to_see(side, sensors):
                self.turn(turn)

    def resolve(self, sides: Sequence[Side] = SIDES) -> None:
        """Look at each of `sides` that is unseen or in dispute, until the map has an answer."""
        mouse, mapper = self.mouse, self.mapper
        for _ in range(_MAX_LOOKS):
            known, towards = mouse._bits | mouse._bits >> 4, TURN[mouse._heading]
            unknown = [side for side in sides if not known & BIT[towards[side]]]
            if not unknown:
                break
            self.look(unknown[0])
        else:
            raise RobotFault("the robot cannot tell wall from passage here. Check its sensors.")
        correction = mapper.take_correction(mouse._cell)
        self.replan_reason = self.replan_reason or correction
        if self.recorder:
            self.recorder.emit_map_changes()

    def never_driven(self, route: Sequence[Cell]) -> list[tuple[Cell, Cell]]:
        """The passages of a route that are known only from readings."""
        steps = enumerate(pairwise(self.path), 1)
        driven = {passage_between(*step) for place, step in steps if place not in self._put_back_at}
        return [step for step in pairwise(route) if passage_between(*step) not in driven]

    def _steps_done(self, motion: Motion, report: Report) -> tuple[Side, ...]:
        if not (report.blocked and 0 <= report.steps < len(motion.sides)):
            self._take_time(report)
            raise RobotFault(
                f"the robot was asked for {len(motion.sides)} cells and reports {report.steps}"
                f"{', blocked' if report.blocked else ' with no obstacle'}, so it is lost."
            )
        return motion.sides[: report.steps]

    def _take_time(self, report: Report) -> None:
        """Add the time of a report that makes no event. It is logged with the next reading."""
        if report.seconds:
            self.mouse._seconds = (self.mouse._seconds or 0.0) + report.seconds
            self._unlogged_s += report.seconds
        self.emit(*report.telemetry)

    def _take_block(self, cell: Cell, heading: Heading) -> None:
        # With exact sensors the mapper has kept no record of what was walked.
        if self.mapper.exact and not self.never_driven([cell, heading.step(cell)]):
            self.mapper.walked(cell, heading)
        self.mapper.blocked(cell, heading)
        self.is_wedged = self.mapper.votes(cell, heading) < 0
        self.replan_reason = f"the way {heading} from {cell} was blocked"

    def _monitor(self, robot: Robot, layout: Layout | None, by_map: type[MapMonitor]) -> Monitor:
        if not robot.is_real:
            return Monitor(robot, self.mouse, self.path)
        if layout:
            return LayoutMonitor(robot, self.mouse, self.path, layout.wall)
        return by_map(robot, self.mouse, self.path, self.mapper)

    def _take_reading(self, report: Report, turn: Side | None = None) -> None:
        cell, heading = self.mouse._cell, self.mouse._heading
        seconds = report.seconds
        if self._unlogged_s:
            seconds, self._unlogged_s = round((seconds or 0.0) + self._unlogged_s, 6), 0.0
        readings = report.walls, turn, report.goal, seconds
        self._update(report, Sensed(cell, heading, *readings) if self.recorder else None)

    def _update(self, report: Report, event: Event | None, reads: bool = True) -> None:
        """Take in a report's time, goal marker and walls, and tell the watchers of it.

        Walls passed in mid-motion are not read, since there is no stopping to look again.
        """
        mouse = self.mouse
        if report.seconds is not None:
            mouse._seconds = (mouse._seconds or 0.0) + report.seconds
        if report.goal and mouse.seeks_marker and mouse._cell not in self.goals:
            self.goals.add(mouse._cell)
            mouse._brief = replace(mouse._brief, goals=tuple(sorted(self.goals)))
            self._reach_goal()
        if event:
            self.emit(*report.telemetry, event)
        if reads:
            mouse._bits = self.mapper.read(mouse._cell, mouse._heading, report.walls)

    def _reach_goal(self) -> None:
        if self.moves_to_goal is None:
            self.moves_to_goal = self.moves
            self.mouse._reached_goal = True
