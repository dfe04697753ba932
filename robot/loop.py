"""The run loop: it asks the explorer, checks the answer, drives the robot and names the outcome.

A yielded move happens, or that generator is dropped. After a blocked move or a corrected wall
the explorer starts afresh from where the robot stands, so it needs no error handling.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from reprlib import repr as brief_repr
from typing import Any

from tremaux.robot.choices import as_motion, cells_along
from tremaux.robot.compass import BIT, SIDES, TURN, Cell, Side, sides_along
from tremaux.robot.dead_end import gave_up, size_advice, walls_to_recheck
from tremaux.robot.errors import RobotFault
from tremaux.robot.events import Restarted, Started
from tremaux.robot.interface import Motion
from tremaux.robot.localisation.monitor import DEAD_RECKONING
from tremaux.robot.mouse import Choice, Explorer, Manoeuvre, does_run_on
from tremaux.robot.navigator import Navigator
from tremaux.robot.result import End, Result, as_event, explorer_raised
from tremaux.robot.route import erase_loops, is_known_route

Recovery = Callable[[RobotFault], bool]
"""Puts a failed and halted robot back at the start, and returns whether it has."""

_ONE_STEP = tuple(Motion((side,)) for side in SIDES)
_OPEN_BITS = {heading: [BIT[to] << 4 for to in turns] for heading, turns in TURN.items()}
_MAX_IDLE_TRIES = 50
_TRIES_IN_A_RACE = 2


def explore(
    explorer: Explorer, navigator: Navigator, name: str, recover: Recovery | None = None
) -> Result:
    """Run to the end. Ctrl-C brakes the robot and gives the outcome `interrupted`."""
    return RunLoop(explorer, navigator, recover).run(name)


class RunLoop:
    """A board runs this too, and has stack for few calls between `drive` and the robot."""

    def __init__(self, explorer: Explorer, navigator: Navigator, recover: Recovery | None) -> None:
        self.explorer, self.navigator, self.recover = explorer, navigator, recover
        self.mouse = navigator.mouse
        self.brief = self.mouse._brief
        self.stops_at_goal = self.brief.stop_at_goal or not does_run_on(explorer)
        self.planned: list[Cell] | None = None

    def run(self, name: str) -> Result:
        return self._finish(*self.drive(name))

    def drive(self, name: str) -> tuple[End, list[str]]:
        """How the run ended, and any caveats for its message."""
        navigator, robot = self.navigator, self.navigator.robot
        try:
            if navigator.recorder:
                navigator.emit(Started(name, self.brief, robot.capabilities, robot.firmware))
            navigator.begin()
            navigator.resolve()
            end = self._search()
        except End as ended:
            end = ended.with_traceback(None)  # its frames would keep the whole run in memory
            if end.outcome == "timeout" and self.mouse.reached_goal:
                end = End("goal", "")
        except (RobotFault, KeyboardInterrupt) as error:
            end = self._halt(error)
        except BaseException:
            robot.halt()
            raise
        return self._verified(end)

    def _halt(self, error: BaseException) -> End:
        if isinstance(error, RobotFault):
            self.navigator.halt(error)
            return End("robot_fault", str(error), error)
        self.navigator.halt()
        return End("interrupted", "Interrupted.", error)

    def _search(self) -> End:
        """Start the explorer afresh until one attempt ends the run."""
        navigator = self.navigator
        idle_tries, put_back = 0, None
        while True:
            moves, navigator.replan_reason, navigator.is_wedged = len(navigator.path), "", False
            self._check_goal()
            try:
                if put_back:  # within the `try`, since its first look may fail too
                    navigator.put_back(put_back)
                    navigator.resolve()
                    put_back = None
                else:
                    if self.mouse.exits:
                        self._follow_explorer()
                    if end := self._end_of_attempt():
                        if self.recover and navigator.monitor:  # while it can still be put back
                            navigator.monitor.conclude()
                        return end
                idle_tries = idle_tries + 1 if len(navigator.path) == moves else 0
                # Against the clock, it is better to fetch a mouse that cannot drive a known way.
                wedged = self.recover and navigator.is_wedged and idle_tries >= _TRIES_IN_A_RACE
                if wedged or idle_tries > _MAX_IDLE_TRIES:
                    why = navigator.replan_reason
                    raise RobotFault(f"the robot is stuck: again and again {why}.")
            except RobotFault as fault:
                if not self.recover:
                    raise
                navigator.halt(fault)
                if not self.recover(fault):
                    raise
                put_back, idle_tries = fault, 0
                continue
            if navigator.recorder:
                navigator.recorder.clear_notes()
                navigator.emit(Restarted(navigator.replan_reason))

    def _end_of_attempt(self) -> End | None:
        """None if the map was corrected, so that the explorer is to start afresh."""
        navigator = self.navigator
        if navigator.replan_reason:
            return None
        if self.mouse.reached_goal:
            return End("goal", "")
        if gave_up(self.mouse):
            return End("no_route", "The explorer stopped with passages left to explore.")
        self._recheck_walls()
        if navigator.replan_reason:
            return None
        if self.brief.has_goal:
            return End("no_route", "No route leads to the goal.")
        return End("explored", "Every cell within reach has been seen.")

    def _follow_explorer(self) -> None:
        """Run one generator until it returns or the map is corrected."""
        navigator, mouse, recorder = self.navigator, self.mouse, self.navigator.recorder
        path, max_moves, mapper = navigator.path, self.brief.max_moves, navigator.mapper
        choices: Iterator[Any] = self._start_explorer()
        # What an explorer returns matters only if it runs on, and `take_steps` drops that.
        is_plain = self.stops_at_goal and not (recorder or mapper.voting)
        shortcut = is_plain and navigator.robot.shortcut(self.brief)
        try:
            while not navigator.replan_reason:
                try:
                    choice = navigator.take_steps(shortcut, choices) if shortcut else next(choices)
                except StopIteration as stop:
                    return self._take_plan(stop.value)
                except KeyboardInterrupt:
                    raise
                except BaseException as error:
                    raise explorer_raised(error) from None
                finally:
                    if recorder:
                        recorder.emit_notes()
                if (kind := type(choice)) is list and len(choice) == 1 and type(choice[0]) is Side:
                    kind, choice = Side, choice[0]
                # One open side is nearly every choice, so it is checked here, quickly.
                if (
                    kind is Side
                    and mouse._bits & _OPEN_BITS[mouse._heading][choice]
                    and len(path) <= max_moves
                ):
                    navigator.move(_ONE_STEP[choice])
                    if mapper.voting or recorder:
                        navigator.resolve()
                elif isinstance(choice, Manoeuvre):
                    choice.perform(navigator)
                    navigator.resolve()
                else:
                    self._walk(choice)
                if mouse._reached_goal:
                    self._check_goal()
        finally:
            # Its clean-up code must not hide how the run ended.
            with suppress(Exception):
                choices.close()  # type: ignore[attr-defined]

    def _start_explorer(self) -> Iterator[Choice]:
        try:
            choices = self.explorer(self.mouse)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            raise explorer_raised(error) from None
        if not isinstance(choices, Iterator):
            why = f"The explorer returned {brief_repr(choices)}. It must `yield` its moves."
            raise End("explorer_error", why)
        return choices

    def _walk(self, choice: Any) -> None:
        """Check and drive any choice.

        Plain sides pause in each cell that has never been seen; a Motion is driven as it is.
        """
        navigator = self.navigator
        motion = as_motion(choice, navigator.robot.capabilities)
        cells = cells_along(motion, self.mouse)
        pauses, visited = not isinstance(choice, Motion), self.mouse.map.visited
        done = 0
        while done < len(cells) and not navigator.replan_reason:
            allowed = self.brief.max_moves - (len(navigator.path) - 1)
            if allowed <= 0:
                raise End("move_limit", f"The limit of {self.brief.max_moves} moves was reached.")
            end = done + 1
            while end < min(len(cells), done + allowed):
                cell = cells[end - 1]
                if (pauses and cell not in visited) or (
                    self.stops_at_goal and cell in navigator.goals
                ):
                    break
                end += 1
            navigator.move(Motion(motion.sides[done:end], motion.speed_mm_s, motion.style))
            navigator.resolve()
            self._check_goal()
            done = end

    def _check_goal(self) -> None:
        if self.stops_at_goal and self.mouse.reached_goal:
            raise End("goal", "")

    def _take_plan(self, returned: Any) -> None:
        if returned is None or self.stops_at_goal or not self.mouse.reached_goal:
            return
        with suppress(TypeError, ValueError):
            route = [(int(x), int(y)) for x, y in returned]
            if is_known_route(self.mouse.map, route, self.brief.start, self.navigator.goals):
                self.planned = route
                return
        why = f"The explorer returned {brief_repr(returned)}, which is no known route to the goal."
        raise End("explorer_error", why)

    def _recheck_walls(self) -> None:
        """Read again the walls that shut the robot in, nearest first, until one gives way."""
        navigator, mouse = self.navigator, self.mouse
        walls = walls_to_recheck(mouse, navigator.mapper)
        while walls and not navigator.replan_reason:
            route = mouse.map.route(mouse.cell, walls)
            if route is None:
                return
            if len(route) > 1:
                self._walk(sides_along(route, mouse.heading))
                continue
            for heading in walls.pop(mouse.cell):
                for _ in range(_MAX_IDLE_TRIES):
                    if navigator.replan_reason or not navigator.mapper.needs_recheck(
                        mouse.cell, heading
                    ):
                        break
                    navigator.look(mouse.heading.side_of(heading))
                    navigator.resolve()

    def _verified(self, end: End) -> tuple[End, list[str]]:
        """The outcome once the monitor has checked it, and any caveats for its message."""
        navigator, monitor, caveats = self.navigator, self.navigator.monitor, []
        try:
            if monitor and end.outcome in ("explored", "no_route", "move_limit"):
                monitor.conclude()
            elif monitor and end.outcome == "goal":
                caveat = monitor.goal_caveat(bool(navigator.layout))
                caveats += [caveat] * bool(caveat)
        except (RobotFault, KeyboardInterrupt) as error:  # the monitor may take a last look
            end = self._halt(error)
        fits = navigator.layout and navigator.layout.size == self.brief.size
        is_said = "mission.size" in end.why
        if not (fits or is_said) and (
            advice := size_advice(self.mouse, navigator.mapper, end.outcome)
        ):
            caveats.append(advice)
        navigator.catch_up()
        return end, caveats

    def _finish(self, end: End, caveats: list[str]) -> Result:
        navigator, mouse = self.navigator, self.mouse
        moves, to_goal = navigator.moves, navigator.moves_to_goal
        route = None
        if to_goal is not None and self.stops_at_goal:
            route = erase_loops(navigator.path[: to_goal + 1])
        elif to_goal is not None:
            route = self.planned or mouse.map.route(self.brief.start, navigator.goals)
        count = f"{moves} move{'s' * (moves != 1)}"
        if end.outcome != "goal":
            why = end.why[0].upper() + end.why[1:]
            message = f"{why} The run ended at cell {mouse.cell} after {count}."
            if end.error and navigator.monitor and (cell := navigator.bound_for):
                message += f" The robot had set off for {cell}, and may be anywhere on the way."
        elif moves == to_goal:
            message = f"Reached the goal at {mouse.cell} in {count}."
        else:
            message = (
                f"Reached the goal at move {to_goal}, and ended at {mouse.cell} after {count}."
            )
        exact = navigator.robot.capabilities.exact
        result = Result(
            outcome=end.outcome,
            message=" ".join([message, *caveats]),
            moves=moves,
            moves_to_goal=to_goal,
            turns=navigator.turns,
            path=navigator.path,
            route=route,
            unconfirmed=[] if exact or not route else navigator.never_driven(route),
            dead_reckoning=DEAD_RECKONING in caveats,
            seconds=mouse._seconds,
            error=end.error,
            _timed_as=(self.brief.heading, mouse.profile),
        )
        if navigator.recorder:
            navigator.emit(as_event(result))
        return result
