"""Runs a program on the model, and judges it by where the robot truly goes."""

import codecs
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import pairwise
from math import hypot, inf
from typing import Any

from tremaux.emulators.processor import Processor
from tremaux.programs.actions import PRESS_AT_S, Action, Timetable
from tremaux.robot.compass import Cell
from tremaux.robot.contest.rules import Rules
from tremaux.robot.errors import ProgramError, RobotFault
from tremaux.robot.events import Diagnosis, Event, Outcome, Placed, Started, Touch, Watcher
from tremaux.robot.interface import Capabilities
from tremaux.robot.mission import Brief
from tremaux.robot.result import Result, as_event
from tremaux.runtime.diagnosis import History
from tremaux.runtime.look_trace import LookTrace
from tremaux.runtime.timekeeper import HANDLING_S, ContestResult, GateTimekeeper, Timekeeper
from tremaux.runtime.value_trace import ValueTrace
from tremaux.sim.physics.model import Model

DEFAULT_LIMIT_S = 600.0
IDLE_S = 30.0
"""A robot that stays put this long has given up, unless the user has set the time to run."""
STUCK_S, STUCK_MM = 10.0, 20.0
"""In a contest, a robot that stays within STUCK_MM for STUCK_S is put back. So is one that is
off the line for that long."""
LOST_S = 60.0
"""So is one that stays in one cell for this long."""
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
    """The keys are in docs/reference/sim.md."""

    emulator: str | None = None
    touches: int = 0
    serial: str = field(default="", repr=False)
    warnings: list[str] = field(default_factory=list)
    first_touch: dict[str, Any] | None = None
    diagnosis: dict[str, Any] | None = None

    def to_json(self) -> dict[str, Any]:
        return {k: v for k, v in super().to_json().items() if v or k != "diagnosis"}


@dataclass(frozen=True, kw_only=True)
class SimContestResult(SimResult, ContestResult):
    put_backs: int


def diagnosed(result: SimResult, diagnosis: Diagnosis) -> SimResult:
    keys = {key: value for key, value in asdict(diagnosis).items() if key != "text"}
    if not diagnosis.lost_line:
        del keys["lost_line"]
    said = f" It was {diagnosis.text}." if result.seconds else ""
    return replace(result, diagnosis=keys, message=result.message + said)


def sim_result(keeper: Timekeeper | None, **fields: Any) -> SimResult:
    if keeper is None:
        return SimResult(**fields)
    return SimContestResult(**fields, **keeper.facts(), put_backs=keeper.card.put_backs)


class Referee:
    """The start and goal are those of `model.maze`. Without `rules` the run ends at the goal."""

    def __init__(
        self,
        model: Model,
        program: Processor,
        seconds: float | None = None,
        rules: Rules | None = None,
        actions: Sequence[Action] = (),
        watchers: Sequence[Watcher] = (),
        name: str = "program",
        rules_name: str = "custom",
        patience_s: float | None = None,
    ) -> None:
        self._model, self._program, self._maze = model, program, model.maze
        self._watchers, self._name = watchers, name
        limits = [seconds, rules.time_limit_s if rules else None]
        self._limit_s = min(
            (limit for limit in limits if limit is not None), default=DEFAULT_LIMIT_S
        )
        self._idle_s = IDLE_S if rules or seconds is None else inf
        self._patience_s = patience_s or inf
        self._give_up_s = inf  # the wait begins when the motors are first driven
        self._passages: set[tuple[Cell, Cell]] = set()
        self._half_track_mm = model.description.track_mm / 2
        self._timetable = Timetable(actions, model)
        maze = self._maze
        self._keeper = GateTimekeeper(rules, rules_name, maze, self._announce) if rules else None
        self._path = [maze.start]
        self._steps: list[tuple[int, int]] = []  # each move as (dx, dy). A put-back is no move
        self._moves_to_goal = 0 if maze.start in maze.goals else None
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._serial: list[str] = []
        self._untraced: list[tuple[float, str]] = []
        self._values, self._looks = ValueTrace(program), LookTrace(model)
        self._printed, self._trace_due_s = 0, 0.0
        self._was_powered = self._wheels_turned = False
        self._first_touch: Touch | None = None
        self._diagnosis: Diagnosis | None = None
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
        if self._watchers:
            self._looks.sample(model.seconds, is_last=True)
        self._trace()
        result = self._result(outcome, why, error)
        diagnosis = None if result.succeeded else self._diagnosis or self._diagnose()
        result = diagnosed(result, diagnosis) if diagnosis else result
        end = replace(as_event(result), first_touch=self._first_touch, diagnosis=diagnosis)
        self._emit(replace(end, warnings=tuple(result.warnings)))
        return result

    def _drive(self) -> _Ending:
        model, program, timetable = self._model, self._program, self._timetable
        limit_s, ending = self._limit_s - 1e-9, None
        if self._moves_to_goal == 0:
            return "goal", "The start is in the goal."
        while not ending and model.seconds < limit_s:
            output = program.step(self._operate() if model.seconds >= timetable.due_s else b"")
            if output:
                self._print(output)
            if self._watchers and model.seconds >= self._values.due_s:
                self._values.sample(model.seconds)
                if model.seconds >= self._looks.due_s:
                    self._looks.sample(model.seconds)
            ending = self._judge() or (self._coast() if program.ended else None)
        return ending or ("timeout", "The time ran out.")

    def _operate(self) -> bytes:
        """Play the operator's actions that are due. Returns the serial input."""
        program, data = self._program, self._timetable.play()
        if not self._watchers:
            wait_s = min(self._timetable.due_s, self._limit_s) - self._model.seconds
            program.undisturbed_until_s = program.seconds + wait_s - 1e-6
        return data

    def _coast(self) -> _Ending:
        """The motors are cut, but the robot may yet roll into the goal."""
        model = self._model
        self._diagnosis = self._diagnose()
        model.drive(0.0, 0.0)
        until_s = min(model.seconds + _COAST_S, self._limit_s)
        while model.speed_mm_s and model.seconds < until_s:
            model.step(0.01)
            if ending := self._judge():
                return ending
        return "no_route", "The program ended."

    def _diagnose(self) -> Diagnosis:
        return self._history.diagnose(self._program)

    def _judge(self) -> _Ending | None:
        model, keeper = self._model, self._keeper
        now_s, cell = model.seconds, model.cell
        if not self._wheels_turned:
            if model.powered and not self._was_powered:
                self._was_powered, self._give_up_s = True, now_s + self._patience_s
            self._wheels_turned = self._was_powered and bool(model.speed_mm_s)
        if model.touches and not self._first_touch:
            self._first_touch = Touch(round(now_s, 3), cell)
        if is_due := now_s >= self._history.due_s:
            self._history.sample()
            if not keeper:  # a contest's rules need every step
                model.judge_due_s = self._history.due_s
        if now_s >= self._trace_due_s:
            self._trace()
        if cell != self._path[-1] and (ending := self._enter(cell)):
            return ending
        return self._judge_progress(cell) if is_due or keeper else None

    def _judge_progress(self, cell: Cell) -> _Ending | None:
        model, keeper, now_s = self._model, self._keeper, self._model.seconds
        if now_s > self._give_up_s and now_s > self._timetable.last_s + self._patience_s:
            return "timeout", f"The robot drove no new passage for {self._patience_s:g} s."
        if self._idle_s == inf:
            return None
        self._watch_movement()
        if keeper:
            keeper.note(cell, now_s - max(self._still_s, self._entered_s), abs(model.forward_mm_s))
        last_s = self._timetable.last_s
        waited_s = now_s - (self._stayed_s if self._stayed_s > last_s else last_s)
        if (lost := model.lost_line) and now_s - max(lost.seconds, last_s) > STUCK_S:
            why = f"The robot was off the line for {STUCK_S:g} s."
            return self._put_back(keeper) if keeper else ("timeout", why)
        if keeper and cell != self._maze.start:
            is_lost = now_s - max(self._entered_s, last_s) > LOST_S
            return self._put_back(keeper) if waited_s > STUCK_S or is_lost else None
        if waited_s > self._idle_s:
            why = (
                "The contest ended as the robot stayed home" if keeper else "The robot went nowhere"
            )
            return "timeout", f"{why} for {self._idle_s:g} s."
        return None

    def _enter(self, cell: Cell) -> _Ending | None:
        left, self._entered_s = self._path[-1], self._model.seconds
        self._path.append(cell)
        if (left, cell) not in self._passages:
            self._passages.add((left, cell))
            self._give_up_s = self._entered_s + self._patience_s
        self._history.enter(cell)
        self._steps.append((cell[0] - left[0], cell[1] - left[1]))
        if cell in self._maze.goals and self._moves_to_goal is None:
            self._moves_to_goal = len(self._steps)
        if self._keeper is None:
            return ("goal", "Reached the goal.") if cell in self._maze.goals else None
        self._keeper.cross(left, cell, self._entered_s)
        return ("no_route", "Every run was used.") if self._keeper.is_over else None

    def _begin_watching(self) -> None:
        model = self._model
        self._history = History(model)
        self._still_at = self._stayed_at = model.x_mm, model.y_mm, model.angle_rad
        self._still_s = self._stayed_s = self._entered_s = model.seconds

    def _watch_movement(self) -> None:
        """Note when the robot last moved by _STILL_MM, and when it last moved by STUCK_MM."""
        model, body = self._model, self._model.chassis
        pose = x, y, angle = body.x_mm, body.y_mm, body.angle_rad
        x0, y0, angle0 = self._still_at
        if hypot(x - x0, y - y0, (angle - angle0) * self._half_track_mm) > _STILL_MM:
            self._still_at, self._still_s = pose, model.seconds
            if hypot(x - self._stayed_at[0], y - self._stayed_at[1]) > STUCK_MM:
                self._stayed_at, self._stayed_s = pose, model.seconds

    def _put_back(self, keeper: GateTimekeeper) -> _Ending | None:
        """Carry the robot to the start, reset it, and play the operator's actions again."""
        model, maze = self._model, self._maze
        has_finished = keeper.card.rules.carried_back and model.cell in maze.goals
        trouble = (
            "lost the line" if model.lost_line else "finished" if has_finished else "was stuck"
        )
        keeper.fail(f"the robot {trouble}")
        if not keeper.may_put_back or model.seconds + HANDLING_S >= self._limit_s:
            return "timeout", f"The robot {trouble}, and could not be put back again."
        keeper.put_back(is_touch=not has_finished)
        self._trace()
        model.drive(0.0, 0.0)
        model.seconds += HANDLING_S
        model.place(maze.start, maze.heading)
        self._emit(Placed(maze.start, maze.heading))
        self._path.append(maze.start)
        self._trace()
        if not has_finished:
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
            values, shown = self._values.take(), self._looks.take()
            self._emit(replace(self._model.trace(), serial=serial, values=values, shown=shown))

    def _announce(self, event: Event) -> None:
        """Emit the trajectory first, since a replay takes the event's time from its end."""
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
        cell = model.axle_cell if model.lost_line else path[-1]
        where += f"The robot is in cell {cell} after {model.seconds:.1f} s."
        return sim_result(
            keeper,
            outcome=outcome,
            message=why + (where if model.seconds else ""),
            moves=len(steps),
            moves_to_goal=self._moves_to_goal,
            turns=sum(a != b for a, b in pairwise([self._maze.heading.step((0, 0)), *steps])),
            path=path,
            route=None,
            seconds=round(model.seconds, 4),
            error=error,
            touches=model.touches,
            first_touch=self._first_touch and asdict(self._first_touch),
            serial="".join(self._serial),
            warnings=self._warnings(complete=error is None and model.seconds > 0),
        )

    def _warnings(self, complete: bool) -> list[str]:
        """A program that failed gets none for what it left undone, such as an unread sensor."""
        warnings = (
            [*self._sensor_and_wiring_warnings(), *self._motor_warnings()]
            if complete
            else self._program.causes()
        )
        if self._printed > MAX_SERIAL:
            warnings.append(
                f"the program printed {self._printed:,} bytes. The first {MAX_SERIAL:,} are kept."
            )
        return warnings + (self._keeper.warnings if self._keeper else [])

    def _sensor_and_wiring_warnings(self) -> list[str]:
        """A sensor that made no measurement is called unread, unless a warning explains it."""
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
