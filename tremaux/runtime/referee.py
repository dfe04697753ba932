"""Runs a program on the model, and judges it by where the robot truly goes."""

import codecs
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from itertools import pairwise
from math import hypot, inf
from typing import Any

from tremaux.programs.actions import PRESS_AT_S, Action, Timetable
from tremaux.programs.program import Program
from tremaux.robot.compass import Cell
from tremaux.robot.contest.rules import Rules
from tremaux.robot.errors import ProgramError, RobotFault
from tremaux.robot.events import Event, Outcome, Placed, Started, Watcher
from tremaux.robot.interface import Capabilities
from tremaux.robot.mission import Brief
from tremaux.robot.result import Result, as_event
from tremaux.runtime.race import HANDLING_S, MAX_TOUCHES
from tremaux.runtime.timekeeper import Timekeeper
from tremaux.sim.physics.model import Model

LONGEST_S = 600.0
"""The time allowed when nothing says otherwise."""
IDLE_S = 30.0
"""With no time given, or in the start cell of a contest, it has given up after this long."""
STUCK_S, STUCK_MM = 10.0, 20.0
"""In a contest it is put back when it has stayed within this distance for this long,"""
LOST_S = 60.0
"""or in one cell for this long."""
MAX_SERIAL = 500_000

_STILL_MM = 2.0
_TRACE_S = 0.1
_COAST_S = 2.0
_CUT_SHORT = {
    "timeout": "the time ran out",
    "no_route": "the program ended",
    "explorer_error": "the program failed",
    "interrupted": "the contest was interrupted",
}

_Ending = tuple[Outcome, str]


@dataclass(frozen=True, kw_only=True)
class SimResult(Result):
    """The keys are in docs/sim.md."""

    touches: int = 0
    serial: str = field(default="", repr=False)
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class ContestResult(SimResult):
    rules: dict[str, Any]
    runs: list[dict[str, Any]] = field(repr=False)
    score: float | None
    best_run: int | None
    put_backs: int


@dataclass
class Unstarted:
    """Stands for a program that could not be built, so that its result is like any other."""

    error: BaseException
    ended = True

    def step(self, data: bytes = b"") -> bytes:
        raise self.error

    def reset(self) -> None: ...

    def close(self) -> None: ...

    def warnings(self) -> list[str]:
        return []


class Referee:
    """Without `rules` the run ends at the goal. The start and goal are the model's maze's."""

    def __init__(
        self,
        model: Model,
        program: Program,
        seconds: float | None = None,
        rules: Rules | None = None,
        actions: Sequence[Action] = (),
        watchers: Sequence[Watcher] = (),
        name: str = "program",
        rules_name: str = "custom",
    ) -> None:
        self._model, self._program, self._maze = model, program, model.maze
        self._watchers, self._name, self._rules_name = watchers, name, rules_name
        limits = [seconds, rules.time_limit_s if rules else None]
        self._limit_s = min((limit for limit in limits if limit is not None), default=LONGEST_S)
        self._idle_s = IDLE_S if rules or seconds is None else inf
        self._timetable = Timetable(actions, model)
        maze = self._maze
        self._keeper = (
            Timekeeper(rules, maze.start, maze.goals, self._emit_in_step) if rules else None
        )
        self._path = [maze.start]
        self._steps: list[tuple[int, int]] = []  # those that it drove, and so no put-back
        self._moves_to_goal = 0 if maze.start in maze.goals else None
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._serial: list[str] = []
        self._untraced: list[tuple[float, str]] = []
        self._printed, self._trace_due_s = 0, 0.0
        self._was_powered = self._wheels_turned = False
        self._begin_watching()

    def run(self) -> SimResult:
        """A program that fails, and Ctrl-C, are outcomes. The caller closes the program."""
        model, maze, error = self._model, self._maze, None
        model.tracing = bool(self._watchers)
        size = maze.width, maze.height
        brief = Brief(size=size, start=maze.start, heading=maze.heading, goals=maze.goals)
        self._emit(Started(self._name, brief, Capabilities(name="sim")))
        self._emit(model.body())
        try:
            self._trace()
            outcome, why = self._drive()
        except (ProgramError, RobotFault) as failure:
            self._print(getattr(failure, "printed", b""))
            outcome, why, error = "explorer_error", str(failure), failure.__cause__ or failure
        except KeyboardInterrupt as interrupt:
            outcome, why, error = "interrupted", "Interrupted.", interrupt
        if self._keeper:
            self._keeper.fail(_CUT_SHORT.get(outcome, outcome))
        self._trace()
        result = self._result(outcome, why, error)
        self._emit(replace(as_event(result), warnings=tuple(result.warnings)))
        return result

    def _drive(self) -> _Ending:
        model, program, timetable = self._model, self._program, self._timetable
        limit_s, ending = self._limit_s - 1e-9, None
        if self._moves_to_goal == 0:
            return "goal", "The start is in the goal."
        while not ending and model.seconds < limit_s:
            output = program.step(timetable.play() if model.seconds >= timetable.due_s else b"")
            if output:
                self._print(output)
            ending = self._judge() or (self._coast() if program.ended else None)
        return ending or ("timeout", "The time ran out.")

    def _coast(self) -> _Ending:
        """The motors are cut, but the robot may yet roll into the goal."""
        model = self._model
        model.drive(0.0, 0.0)
        until_s = min(model.seconds + _COAST_S, self._limit_s)
        while model.speed_mm_s and model.seconds < until_s:
            model.step(0.01)
            if ending := self._judge():
                return ending
        return "no_route", "The program ended."

    def _judge(self) -> _Ending | None:
        model, keeper = self._model, self._keeper
        now_s, cell = model.seconds, model.cell
        if not self._wheels_turned:
            self._was_powered = self._was_powered or model.powered
            self._wheels_turned = self._was_powered and bool(model.speed_mm_s)
        if now_s >= self._trace_due_s:
            self._trace()
        if cell != self._path[-1] and (ending := self._enter(cell)):
            return ending
        if self._idle_s == inf:
            return None
        self._watch_movement()
        if keeper:
            keeper.note(cell, now_s - max(self._still_s, self._entered_s), model.speed_mm_s)
        waited_s = now_s - max(self._stayed_s, self._timetable.last_s)
        is_lost = now_s - max(self._entered_s, self._timetable.last_s) > LOST_S
        if keeper and cell != self._maze.start:
            return self._put_back(keeper) if waited_s > STUCK_S or is_lost else None
        if waited_s > self._idle_s:
            return "timeout", f"The robot went nowhere for {self._idle_s:g} s."
        return None

    def _enter(self, cell: Cell) -> _Ending | None:
        left, self._entered_s = self._path[-1], self._model.seconds
        self._path.append(cell)
        self._steps.append((cell[0] - left[0], cell[1] - left[1]))
        if cell in self._maze.goals and self._moves_to_goal is None:
            self._moves_to_goal = len(self._steps)
        if self._keeper is None:
            return ("goal", "Reached the goal.") if cell in self._maze.goals else None
        self._keeper.cross(left, cell, self._entered_s)
        return ("no_route", "Every run was used.") if self._keeper.is_over else None

    def _begin_watching(self) -> None:
        model = self._model
        self._still_at = self._stayed_at = model.x_mm, model.y_mm, model.angle_rad
        self._still_s = self._stayed_s = self._entered_s = model.seconds

    def _watch_movement(self) -> None:
        """Note when it last moved at all, and when it last got anywhere."""
        model = self._model
        pose = x, y, angle = model.x_mm, model.y_mm, model.angle_rad
        x0, y0, angle0 = self._still_at
        if hypot(x - x0, y - y0, (angle - angle0) * model.description.track_mm / 2) > _STILL_MM:
            self._still_at, self._still_s = pose, model.seconds
            if hypot(x - self._stayed_at[0], y - self._stayed_at[1]) > STUCK_MM:
                self._stayed_at, self._stayed_s = pose, model.seconds

    def _put_back(self, keeper: Timekeeper) -> _Ending | None:
        """As its handler would: carry it to the start, reset it, and start it as before."""
        model, maze = self._model, self._maze
        keeper.fail("the robot was stuck")
        no_time = model.seconds + HANDLING_S >= self._limit_s
        if keeper.is_over or keeper.card.touches == MAX_TOUCHES or no_time:
            return "timeout", "The robot was stuck, and could not be put back again."
        keeper.put_back()
        self._trace()
        model.drive(0.0, 0.0)
        model.seconds += HANDLING_S
        model.place(maze.start, maze.heading)
        self._emit(Placed(maze.start, maze.heading))
        self._path.append(maze.start)
        self._trace()
        self._program.reset()
        self._timetable.restart()
        self._begin_watching()
        return None

    def _print(self, output: bytes) -> None:
        room, self._printed = MAX_SERIAL - self._printed, self._printed + len(output)
        if room > 0 and (text := self._decoder.decode(output[:room])):
            self._serial.append(text)
            if self._watchers:
                self._untraced.append((round(self._model.seconds, 3), text))

    def _trace(self) -> None:
        self._trace_due_s = self._model.seconds + _TRACE_S - 1e-6 if self._watchers else inf
        if self._watchers:
            serial, self._untraced = tuple(self._untraced), []
            self._emit(replace(self._model.trace(), serial=serial))

    def _emit_in_step(self, event: Event) -> None:
        self._trace()
        self._emit(event)

    def _emit(self, event: Event) -> None:
        for watcher in self._watchers:
            watcher(event)

    def _result(self, outcome: Outcome, why: str, error: BaseException | None) -> SimResult:
        model, keeper, path, steps = self._model, self._keeper, self._path, self._steps
        if keeper and self._moves_to_goal is not None and not error:
            outcome, why = "goal", f"Reached the goal. {why}"
        where = "\n" if "\n" in why else " "
        where += f"The robot is in cell {path[-1]} after {model.seconds:.1f} s."
        facts: dict[str, Any] = {
            "outcome": outcome,
            "message": why + (where if model.seconds else ""),
            "moves": len(steps),
            "moves_to_goal": self._moves_to_goal,
            "turns": sum(a != b for a, b in pairwise([self._maze.heading.step((0, 0)), *steps])),
            "path": path,
            "route": None,
            "seconds": round(model.seconds, 4),
            "error": error,
            "_shortest": partial(getattr, self._maze, "shortest_moves"),
            "touches": model.touches,
            "serial": "".join(self._serial),
            "warnings": self._warnings(complete=error is None and model.seconds > 0),
        }
        if keeper is None:
            return SimResult(**facts)
        card = keeper.card
        rules = {"name": self._rules_name, **asdict(card.rules)}
        return ContestResult(**facts, **card.facts(), rules=rules, put_backs=card.touches)

    def _warnings(self, complete: bool) -> list[str]:
        """Of a program that failed we cannot say what it would have done."""
        warnings = (
            [*self._sensor_and_wiring_warnings(), *self._motor_warnings()] if complete else []
        )
        if self._printed > MAX_SERIAL:
            warnings.append(
                f"the program printed {self._printed:,} bytes. The first {MAX_SERIAL:,} are kept."
            )
        return warnings + (self._keeper.warnings if self._keeper else [])

    def _sensor_and_wiring_warnings(self) -> list[str]:
        """A sensor that never measured was never read, unless the wiring gives another cause."""
        found = self._program.warnings()
        return found + [
            f"the sensor {name} was never read."
            for name in self._model.unread()
            if not any(re.search(rf"sensors\.{re.escape(name)}[ .:]", each) for each in found)
        ]

    def _motor_warnings(self) -> list[str]:
        if self._wheels_turned:
            return []
        if self._was_powered:
            return ["the wheels never turned: the duty was within the motors' dead band."]
        hint = ""
        if self._timetable.presses_unasked and self._model.seconds > PRESS_AT_S:
            hint = f" The button was pressed once, at {PRESS_AT_S:g} s; sim.actions can do more."
        elif self._timetable.presses_unasked:
            hint = f" The run ended before the button's press, which is due at {PRESS_AT_S:g} s."
        return [f"the motors were never driven.{hint}"]
