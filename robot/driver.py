"""Moves a robot and keeps its pose, walk and map in step, by compass arithmetic alone."""

from collections.abc import Sequence
from dataclasses import replace

from tremaux.robot.clock import Clocked
from tremaux.robot.compass import BIT, SIDES, STEP, TURN, Heading, Side, turns_to_see
from tremaux.robot.errors import PutBack, RobotFault
from tremaux.robot.events import Moved, Placed, Sensed, Watcher
from tremaux.robot.interface import Motion, Report, Robot
from tremaux.robot.mapper import Mapper
from tremaux.robot.mission import Brief
from tremaux.robot.mouse import Mouse
from tremaux.robot.recorder import Recorder

_MAX_LOOKS = 100
_AHEAD = Side.AHEAD


class Driver:
    """After each call, all four sides of the mouse's cell are known."""

    def __init__(
        self, robot: Robot, brief: Brief, watchers: Sequence[Watcher], careful: bool = False
    ) -> None:
        self.mapper = Mapper(brief.size, robot.capabilities.exact and not brief.recalled, careful)
        self.mouse = Mouse(brief, self.mapper.map, bool(watchers), robot.capabilities)
        self.robot = robot if brief.time_limit_s is None else Clocked(robot, self.mouse)
        self.recorder = Recorder(self.mouse, watchers) if watchers else None
        self.path = [brief.start]
        self.turns = 0
        self.moves_to_goal: int | None = None
        self.goals = set(brief.goals)
        self.mended = ""
        """Why the map that the explorer has seen no longer holds. The loop clears it."""
        self._by_marker = brief.marker
        self._lifts = 0
        for cell, walls in brief.recalled:
            self.mapper.read(cell, Heading.NORTH, walls)

    @property
    def moves(self) -> int:
        return len(self.path) - 1 - self._lifts

    def begin(self) -> None:
        if self.mouse.start in self.goals:
            self._reach_goal()
        self.look(_AHEAD)
        self.mended = ""

    def look(self, side: Side) -> None:
        """Read the walls again where the robot stands, that on `side` among them."""
        before = self.mapper.bits(self.mouse._cell)
        self._settle(before, self._look_at(side))

    def pivot(self, side: Side) -> None:
        before = self.mapper.bits(self.mouse._cell)
        self._settle(before, self._take_reading(self.robot.turn(side), side))

    def put_back(self, fault: PutBack) -> None:
        mouse = self.mouse
        mouse._cell, mouse._heading = mouse.start, mouse._brief.heading
        self.path.append(mouse.start)
        self._lifts += 1
        if self.recorder:
            self.recorder.emit(*fault.telemetry, Placed(mouse._cell, mouse._heading))
        self.mended = "the robot was put back at the start"
        self.look(_AHEAD)

    def drive(self, motion: Motion) -> None:
        """Carry out a motion that the loop has checked."""
        self.take_in(motion, self.robot.move(motion))

    def take_in(self, motion: Motion, report: Report) -> None:
        mouse, mapper = self.mouse, self.mapper
        sides = motion.sides
        if report.steps != len(sides) or report.blocked:
            sides = self._steps_done(motion, report)
        cell, heading = mouse._cell, mouse._heading
        for side in sides:
            if side is not _AHEAD:
                heading = TURN[heading][side]
                self.turns += 1
            if mapper.voting:
                mapper.walked(cell, heading)
            dx, dy = STEP[heading]
            cell = (cell[0] + dx, cell[1] + dy)
            self.path.append(cell)
            if cell in self.goals:
                self._reach_goal()
        if report.blocked:
            heading = TURN[heading][motion.sides[report.steps]]
        mouse._cell, mouse._heading = cell, heading
        if report.goal or report.seconds is not None:
            self._take_extras(report)
        if self.recorder:
            cells = tuple(self.path[len(self.path) - len(sides) :])
            self.recorder.emit(
                *report.telemetry,
                Moved(
                    motion,
                    cells,
                    heading,
                    report.walls,
                    report.blocked,
                    report.goal,
                    report.seconds,
                ),
            )

        if report.blocked:
            mapper.blocked(cell, heading)
            self.mended = f"the way {heading} from {cell} was blocked"
        elif not mapper.voting and (bits := mapper.read_exact(cell, heading, report.walls)):
            mouse._mask = bits & 15
            if self.recorder:
                self.recorder.emit_map_changes()
            return
        before = mapper.bits(cell)
        self._settle(before, mapper.read(cell, heading, report.walls))

    def _steps_done(self, motion: Motion, report: Report) -> tuple[Side, ...]:
        if not (report.blocked and 0 <= report.steps < len(motion.sides)):
            raise RobotFault(
                f"the robot was asked for {len(motion.sides)} cells and reports {report.steps}"
                f"{', blocked' if report.blocked else ' with no obstacle'}, so it is lost."
            )
        return motion.sides[: report.steps]

    def _settle(self, before: int, bits: int) -> None:
        """Look at each side that is unseen or in dispute until the map has an answer."""
        mouse = self.mouse
        for _ in range(_MAX_LOOKS):
            unknown = ~(bits | bits >> 4) & 15
            if not unknown:
                break
            towards = TURN[mouse._heading]
            bits = self._look_at(next(side for side in SIDES if unknown & BIT[towards[side]]))
        else:
            raise RobotFault("the robot cannot tell wall from passage here. Check its sensors.")
        mouse._mask = bits & 15
        if self.mapper.grew_wary:
            self.mapper.grew_wary = False
            self.mended = self.mended or "the sensors err often, so each wall needs two readings"
        if before & ~bits and not self.mended:
            self.mended = f"a wall of {mouse._cell} had been misread"
        if self.recorder:
            self.recorder.emit_map_changes()

    def _look_at(self, side: Side) -> int:
        """Sense; or, with no sensor on `side`, turn one towards it and turn back."""
        sensors = self.robot.capabilities.sensors
        if side in sensors:
            return self._take_reading(self.robot.sense(), None)
        turn, back = turns_to_see(side, sensors)
        self._take_reading(self.robot.turn(turn), turn)
        return self._take_reading(self.robot.turn(back), back)

    def _take_reading(self, report: Report, turn: Side | None) -> int:
        mouse, mapper = self.mouse, self.mapper
        if turn is not None:
            mouse._heading = TURN[mouse._heading][turn]
        cell, heading = mouse._cell, mouse._heading
        self._take_extras(report)
        if self.recorder:
            sensed = Sensed(cell, heading, report.walls, turn, report.goal, report.seconds)
            self.recorder.emit(*report.telemetry, sensed)
        bits = 0 if mapper.voting else mapper.read_exact(cell, heading, report.walls)
        return bits or mapper.read(cell, heading, report.walls)

    def _take_extras(self, report: Report) -> None:
        mouse = self.mouse
        if report.seconds is not None:
            mouse._seconds = (mouse._seconds or 0.0) + report.seconds
        if report.goal and self._by_marker and mouse._cell not in self.goals:
            self.goals.add(mouse._cell)
            mouse._brief = replace(mouse._brief, goals=tuple(sorted(self.goals)))
            self._reach_goal()

    def _reach_goal(self) -> None:
        if self.moves_to_goal is None:
            self.moves_to_goal = self.moves
            self.mouse._reached_goal = True
