"""The run loop: it asks the explorer, checks the answer, drives the robot and names the outcome.

A yielded move happens, or that generator is dropped. After a blocked move or a corrected wall
the explorer starts afresh from where the robot stands, so it needs no error handling.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from reprlib import repr as brief_repr
from typing import Any

from tremaux.robot.choices import as_motion, cells_along
from tremaux.robot.compass import BIT, SIDES, TURN, Cell, Side, sides_along
from tremaux.robot.doubts import doubtful_walls, gave_up
from tremaux.robot.driver import Driver
from tremaux.robot.errors import End, PutBack, RobotFault, explorer_raised
from tremaux.robot.events import Restarted, Started, Watcher
from tremaux.robot.interface import Motion, Robot
from tremaux.robot.mission import Brief
from tremaux.robot.mouse import Choice, Explorer, Pivot, does_run_on
from tremaux.robot.result import Result, as_event
from tremaux.robot.route import erase_loops, is_known_route, known_route
from tremaux.robot.stride import DRIVEN, stride

_ONE_STEP = tuple(Motion((side,)) for side in SIDES)
_MAX_IDLE_TRIES = 50


def explore(
    explorer: Explorer,
    robot: Robot,
    brief: Brief,
    watchers: Sequence[Watcher] = (),
    name: str = "explorer",
) -> Result:
    """Run to the end. Ctrl-C brakes the robot and gives the outcome `interrupted`."""
    return _Run(explorer, robot, brief, watchers).to_the_end(name)


class _Run:
    def __init__(
        self, explorer: Explorer, robot: Robot, brief: Brief, watchers: Sequence[Watcher]
    ) -> None:
        self.explorer = explorer
        self.brief = brief
        self.driver = Driver(robot, brief, watchers, careful=does_run_on(explorer))
        self.mouse = self.driver.mouse
        self.stops_at_goal = brief.stop_at_goal or not does_run_on(explorer)
        self.planned: list[Cell] | None = None

    def to_the_end(self, name: str) -> Result:
        robot, recorder = self.driver.robot, self.driver.recorder
        try:
            if recorder:
                recorder.emit(Started(name, self.brief, robot.capabilities))
            self.driver.begin()
            end = self._search()
        except End as ended:
            end = ended
            if end.outcome == "timeout" and self.mouse.reached_goal:
                end = End("goal", "")
        except RobotFault as fault:
            robot.halt()
            if recorder:
                recorder.emit(*fault.telemetry)
            end = End("robot_fault", str(fault), fault)
        except KeyboardInterrupt as interrupt:
            robot.halt()
            end = End("interrupted", "Interrupted.", interrupt)
        except BaseException:
            robot.halt()
            raise
        return self._finish(end)

    def _search(self) -> End:
        driver = self.driver
        idle_tries = 0
        put_back = None
        while True:
            moves = len(driver.path)
            self._check_goal()
            try:
                if put_back:  # within the `try`, since its first look may fail too
                    driver.put_back(put_back)
                    put_back = None
                elif end := self._attempt():
                    return end
            except PutBack as fault:
                put_back = fault
                continue
            idle_tries = idle_tries + 1 if len(driver.path) == moves else 0
            if idle_tries > _MAX_IDLE_TRIES:
                raise RobotFault(f"the robot is stuck: again and again {driver.mended}.")
            if driver.recorder:
                driver.recorder.clear_notes()
                driver.recorder.emit(Restarted(driver.mended))
            driver.mended = ""

    def _attempt(self) -> End | None:
        """None if the map was mended, so that the explorer is to start afresh."""
        driver = self.driver
        if self.mouse.exits:
            self._follow_explorer()
        if driver.mended:
            return None
        if self.mouse.reached_goal:
            return End("goal", "")
        if gave_up(self.mouse):
            return End("no_route", "The explorer stopped with passages left to explore.")
        self._look_again()
        if driver.mended:
            return None
        if self.brief.has_goal:
            return End("no_route", "No route leads to the goal.")
        return End("explored", "Every cell within reach has been seen.")

    def _follow_explorer(self) -> None:
        """Run one generator until it returns or the map is mended."""
        driver, mouse, recorder = self.driver, self.mouse, self.driver.recorder
        path, max_moves, stops = driver.path, self.brief.max_moves, self.stops_at_goal
        choices = self._start_explorer()
        try:
            while not driver.mended:
                try:
                    if recorder or driver.mapper.voting:
                        choice = self._ask(choices)
                    else:
                        choice = stride(driver, choices, max_moves)
                except StopIteration as stop:
                    self._take_plan(stop.value)
                    return
                if type(choice) is list and len(choice) == 1 and type(choice[0]) is Side:
                    choice = choice[0]
                if (
                    type(choice) is Side
                    and not mouse._mask & BIT[TURN[mouse._heading][choice]]
                    and len(path) <= max_moves
                ):
                    driver.drive(_ONE_STEP[choice])
                elif isinstance(choice, Pivot):
                    driver.pivot(choice.side)
                elif choice is not DRIVEN:
                    self._walk(choice)
                if stops and mouse._reached_goal:
                    self._check_goal()
        finally:
            # Its clean-up code must not hide how the run ended.
            with suppress(Exception):
                choices.close()  # type: ignore[attr-defined]

    def _ask(self, choices: Iterator[Choice]) -> Any:
        try:
            return next(choices)
        except (StopIteration, KeyboardInterrupt):
            raise
        except BaseException as error:
            raise explorer_raised(error) from None
        finally:
            if self.driver.recorder:
                self.driver.recorder.emit_notes()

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
        driver = self.driver
        motion = as_motion(choice, driver.robot.capabilities)
        cells = cells_along(motion, self.mouse)
        pauses, visited = not isinstance(choice, Motion), self.mouse.map.visited
        done = 0
        while done < len(cells) and not driver.mended:
            allowed = self.brief.max_moves - (len(driver.path) - 1)
            if allowed <= 0:
                raise End("move_limit", f"The limit of {self.brief.max_moves} moves was reached.")
            end = done + 1
            while end < min(len(cells), done + allowed):
                cell = cells[end - 1]
                if (pauses and cell not in visited) or (
                    self.stops_at_goal and cell in driver.goals
                ):
                    break
                end += 1
            driver.drive(Motion(motion.sides[done:end], motion.speed_mm_s, motion.style))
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
            if is_known_route(self.mouse.map, route, self.brief.start, self.driver.goals):
                self.planned = route
                return
        why = f"The explorer returned {brief_repr(returned)}, which is no known route to the goal."
        raise End("explorer_error", why)

    def _look_again(self) -> None:
        """Visit the doubtful walls, nearest first, until one gives way or none is left."""
        driver, mouse = self.driver, self.mouse
        doubts = doubtful_walls(mouse, driver.mapper)
        while doubts and not driver.mended:
            route = known_route(mouse.map, mouse.cell, doubts)
            if route is None:
                return
            if len(route) > 1:
                self._walk(sides_along(route, mouse.heading))
                continue
            for heading in doubts.pop(mouse.cell):
                for _ in range(_MAX_IDLE_TRIES):
                    if driver.mended or not driver.mapper.is_doubtful(mouse.cell, heading):
                        break
                    driver.look(mouse.heading.side_of(heading))

    def _finish(self, end: End) -> Result:
        driver, mouse = self.driver, self.mouse
        moves, to_goal = driver.moves, driver.moves_to_goal
        route = None
        if to_goal is not None and self.stops_at_goal:
            route = erase_loops(driver.path[: to_goal + 1])
        elif to_goal is not None:
            route = self.planned or known_route(mouse.map, self.brief.start, driver.goals)
        count = f"{moves} move{'s' * (moves != 1)}"
        if end.outcome != "goal":
            why = end.why[0].upper() + end.why[1:]
            message = f"{why} The run ended at cell {mouse.cell} after {count}."
        elif moves == to_goal:
            message = f"Reached the goal at {mouse.cell} in {count}."
        else:
            message = (
                f"Reached the goal at move {to_goal}, and ended at {mouse.cell} after {count}."
            )
        result = Result(
            outcome=end.outcome,
            message=message,
            moves=moves,
            moves_to_goal=to_goal,
            turns=driver.turns,
            path=driver.path,
            route=route,
            seconds=mouse._seconds,
            error=end.error,
            _timed_as=(self.brief.heading, mouse.profile),
        )
        if driver.recorder:
            driver.recorder.emit(as_event(result))
        return result
