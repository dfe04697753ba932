"""The run loop: it asks the explorer, checks the answer, drives the robot and names the outcome.

A yielded move happens, or that generator is dropped. After a blocked move or a corrected wall
the explorer starts afresh from where the robot stands, so it needs no error handling.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from reprlib import repr as brief_repr
from typing import Any

from tremaux.robot.compass import BIT, SIDES, TURN, Cell, Heading, Side, inside, sides_along
from tremaux.robot.doubts import doubtful_walls, gave_up
from tremaux.robot.driver import Driver
from tremaux.robot.errors import RobotFault
from tremaux.robot.events import Finished, Outcome, Restarted, Started, Watcher
from tremaux.robot.interface import Motion, Robot
from tremaux.robot.mission import Brief
from tremaux.robot.mouse import Choice, Explorer, does_run_on
from tremaux.robot.result import Result
from tremaux.robot.route import erase_loops, is_known_route, known_route

_ONE_STEP = tuple(Motion((side,)) for side in SIDES)
_MAX_IDLE_TRIES = 50


class _End(Exception):
    def __init__(self, outcome: Outcome, why: str, error: BaseException | None = None) -> None:
        self.outcome, self.why, self.error = outcome, why, error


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
        self.driver = Driver(robot, brief, watchers)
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
        except _End as ended:
            end = ended
        except RobotFault as fault:
            robot.halt()
            end = _End("robot_fault", str(fault), fault)
        except KeyboardInterrupt as interrupt:
            robot.halt()
            end = _End("interrupted", "Interrupted.", interrupt)
        except BaseException:
            robot.halt()
            raise
        return self._finish(end)

    def _search(self) -> _End:
        driver = self.driver
        idle_tries = 0
        while True:
            moves = len(driver.path)
            self._check_goal()
            if self.mouse.exits:
                self._follow_explorer()
            if not driver.mended:
                if self.mouse.reached_goal:
                    return _End("goal", "")
                if gave_up(self.mouse):
                    return _End("no_route", "The explorer stopped with passages left to explore.")
                self._look_again()
            if not driver.mended:
                if self.brief.has_goal:
                    return _End("no_route", "No route leads to the goal.")
                return _End("explored", "Every cell within reach has been seen.")
            idle_tries = idle_tries + 1 if len(driver.path) == moves else 0
            if idle_tries > _MAX_IDLE_TRIES:
                raise RobotFault(f"the robot is stuck: again and again {driver.mended}.")
            if driver.recorder:
                driver.recorder.clear_notes()
                driver.recorder.emit(Restarted(driver.mended))
            driver.mended = ""

    def _follow_explorer(self) -> None:
        """Run one generator until it returns or the map is mended."""
        driver, mouse, recorder = self.driver, self.mouse, self.driver.recorder
        path, max_moves, stops = driver.path, self.brief.max_moves, self.stops_at_goal
        choices = self._start_explorer()
        try:
            while not driver.mended:
                try:
                    choice = next(choices)
                except StopIteration as stop:
                    self._take_plan(stop.value)
                    return
                except (Exception, SystemExit) as error:
                    raise _raised(error) from None
                finally:
                    if recorder:
                        recorder.emit_notes()
                # Nearly every choice is one open side, so that case takes no detour.
                if (
                    type(choice) is Side
                    and not mouse._mask & BIT[TURN[mouse._heading][choice]]
                    and len(path) <= max_moves
                ):
                    driver.drive(_ONE_STEP[choice])
                else:
                    self._walk(choice)
                if stops and mouse._reached_goal:
                    self._check_goal()
        finally:
            # Its clean-up code must not hide how the run ended.
            with suppress(Exception):
                choices.close()  # type: ignore[attr-defined]

    def _start_explorer(self) -> Iterator[Choice]:
        try:
            choices = self.explorer(self.mouse)
        except (Exception, SystemExit) as error:
            raise _raised(error) from None
        if not isinstance(choices, Iterator):
            why = f"The explorer returned {brief_repr(choices)}. It must `yield` its moves."
            raise _End("explorer_error", why)
        return choices

    def _walk(self, choice: Any) -> None:
        """Check and drive any choice.

        Plain sides pause in each cell that has never been seen; a Motion is driven as it is.
        """
        driver = self.driver
        motion = self._as_motion(choice)
        cells = self._cells_along(motion)
        pauses, visited = not isinstance(choice, Motion), self.mouse.map.visited
        done = 0
        while done < len(cells) and not driver.mended:
            allowed = self.brief.max_moves - (len(driver.path) - 1)
            if allowed <= 0:
                raise _End("move_limit", f"The limit of {self.brief.max_moves} moves was reached.")
            end = done + 1
            while end < min(len(cells), done + allowed):
                cell = cells[end - 1]
                if (pauses and cell not in visited) or (
                    self.stops_at_goal and cell in driver.goals
                ):
                    break
                end += 1
            driver.drive(replace(motion, sides=motion.sides[done:end]))
            self._check_goal()
            done = end

    def _as_motion(self, choice: Any) -> Motion:
        sides = choice.sides if isinstance(choice, Motion) else choice
        if isinstance(sides, Side):
            sides = (sides,)
        if not (isinstance(sides, list | tuple) and sides and all(type(s) is Side for s in sides)):
            hint = "Yield a Side, such as one of mouse.exits, or a list of them."
            if isinstance(choice, Heading):
                hint = "That is a heading; mouse.heading.side_of(heading) gives its side."
            raise _End("explorer_error", f"The explorer yielded {brief_repr(choice)}. {hint}")
        if not isinstance(choice, Motion):
            return Motion(tuple(sides))
        if choice.style not in self.driver.robot.capabilities.styles:
            raise _End("refused_move", f"This robot cannot drive in the style {choice.style!r}.")
        if (
            not isinstance(choice.speed_mm_s, int | float | None)
            or not (choice.speed_mm_s or 1) > 0
        ):
            raise _End("explorer_error", f"The explorer asked for speed {choice.speed_mm_s!r}.")
        return replace(choice, sides=tuple(sides))

    def _cells_along(self, motion: Motion) -> list[Cell]:
        """The cells that a motion enters, provided that it keeps to passages known to be open."""
        cell, heading, size = self.mouse.cell, self.mouse.heading, self.brief.size
        cells = []
        for side in motion.sides:
            heading = TURN[heading][side]
            wall, beyond = self.mouse.map.wall(cell, heading), heading.step(cell)
            if wall is not False:
                obstacle = "into a wall" if wall else "through a side that it has not seen"
                if size and not inside(beyond, size):
                    obstacle = "into the outer wall"
                why = f"The explorer tried to go {side} ({heading}) from {cell}, {obstacle}."
                raise _End("refused_move", why)
            cells.append(cell := beyond)
        return cells

    def _check_goal(self) -> None:
        if self.stops_at_goal and self.mouse.reached_goal:
            raise _End("goal", "")

    def _take_plan(self, returned: Any) -> None:
        if returned is None or self.stops_at_goal or not self.mouse.reached_goal:
            return
        with suppress(TypeError, ValueError):
            route = [(int(x), int(y)) for x, y in returned]
            if is_known_route(self.mouse.map, route, self.brief.start, self.driver.goals):
                self.planned = route
                return
        why = f"The explorer returned {brief_repr(returned)}, which is no known route to the goal."
        raise _End("explorer_error", why)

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

    def _finish(self, end: _End) -> Result:
        driver, mouse = self.driver, self.mouse
        moves, to_goal = len(driver.path) - 1, driver.moves_to_goal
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
        if driver.recorder:
            driver.recorder.emit(
                Finished(
                    end.outcome,
                    message,
                    moves,
                    to_goal,
                    driver.turns,
                    None if route is None else tuple(route),
                    mouse._seconds,
                )
            )
        return Result(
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


def _raised(error: BaseException) -> _End:
    text = f"{type(error).__name__}: {error}" if str(error) else type(error).__name__
    return _End("explorer_error", f"The explorer raised {text.rstrip('.')}.", error)
