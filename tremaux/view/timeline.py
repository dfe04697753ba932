"""A run's events as steps to look at. The page and the pictures both draw from this."""

import re
from bisect import bisect_right, insort
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache
from math import atan2, degrees
from typing import Any, NamedTuple

from tremaux.log import Log
from tremaux.log.scene import Scene, Spot, spot_of
from tremaux.robot import events as e
from tremaux.robot.compass import HEADINGS, Cell, Heading, Walls
from tremaux.robot.errors import InputError
from tremaux.robot.events import RACE_SUFFIX
from tremaux.sim.maze import Maze
from tremaux.view.attempts import Attempts, Instant
from tremaux.view.layers import MAP, TRAIL, VISITS, Layers
from tremaux.view.shapes import Point, racing_line, to_world
from tremaux.view.trajectory import Trajectory, cell_of

_MAX_EXACT_INT = 2**53  # a page would change the last digits of a larger number


class Step(NamedTuple):
    """One cell entered, or one look or turn. web/timeline.js reads the fields in this order."""

    x: float
    y: float
    degrees: float
    kind: str
    reading: str
    """North, east, south and west, each 1, 0 or ?; empty if nothing was read."""
    moves: int
    seen: int
    seconds: float | None
    """By the trajectory's clock, if there is one."""
    first_change: int
    """The step shows every change from here to the next step's first."""


class Incident(NamedTuple):
    step: int
    seconds: float | None
    kind: str
    """One of the signs in web/style.toml."""
    text: str
    at: Point | None = None


class Timeline:
    """A watcher. Its lists only grow, but the latest motion's steps may be amended."""

    def __init__(self, maze: Maze | None, source: str = "") -> None:
        self.maze, self.source = maze, source
        self.is_simulated = False
        self.layers = Layers()
        self.steps: list[Step] = []
        self.incidents: list[Incident] = []
        self.trajectory = Trajectory()
        self.attempts = Attempts()
        self.explorer = self.robot = ""
        self.shortest: list[Cell] | None = None
        self.link: e.LinkHealth | None = None
        self.colours: set[str] = set()
        """Those used on the layer `color`."""
        self.scene = Scene(maze)
        self._cell = self.scene.brief.start
        self._moves = 0
        self._reported_s: float | None = None
        self._samples_used = 0
        self._frozen = 0  # how many incidents a live page may already have
        self._contacts: list[tuple[float, Point | None]] = []
        self._marks: dict[Spot, e.Note | None] = {}
        self._reports_moves = False
        self._seeking = True
        self._previous: e.Event | None = None

    @staticmethod
    def of(log: Log, source: str = "") -> "Timeline":
        """`source` is the log's file name."""
        timeline = Timeline(log.maze, source)
        timeline.is_simulated = log.is_simulated
        with refusing_overflow():
            for event in log.events:
                timeline(event)
        timeline.layers.commit()
        return timeline

    @property
    def title(self) -> str:
        return self.explorer + (f" in {self.maze.name}" if self.maze and self.maze.name else "")

    @property
    def finds_goals(self) -> bool:
        """Nobody knows where a goal is until the robot has stood on its marker."""
        return self.scene.brief.marker and not self.maze

    @property
    def is_race(self) -> bool:
        return bool(self.attempts.all) or self.explorer.endswith(RACE_SUFFIX)

    @property
    def now(self) -> Instant:
        seconds = self.trajectory.seconds if self.trajectory.samples else self._reported_s
        return Instant(max(0, len(self.steps) - 1), seconds)

    def at_move(self, move: int) -> Instant:
        """The last step of that move."""
        steps = self.steps
        index = max(0, bisect_right(steps, move, key=lambda step: step.moves) - 1)
        return self.now if index == len(steps) - 1 else Instant(index, steps[index].seconds)

    def at_time(self, seconds: float) -> Instant:
        index = bisect_right(self.steps, seconds, lo=1, key=lambda step: step.seconds or 0) - 1
        return Instant(index, seconds)

    def __call__(self, event: e.Event) -> None:
        self._frozen = len(self.incidents)
        match event:
            case e.Mapped():
                for cell, heading, wall in event.walls:
                    value = None if wall is None else int(wall)
                    self.layers.set(MAP, spot_of((cell, heading.step(cell))), value)
            case e.Noted(layer="marks"):
                self._marks |= {spot_of(place): note for place, note in event.notes}
                self.layers.number_of("marks")
            case e.Noted():
                layer = self.layers.number_of(event.layer)
                for place, note in event.notes:
                    if event.layer == "color" and (note := _colour(note)):
                        self.colours.add(note)
                    if isinstance(note, int) and abs(note) > _MAX_EXACT_INT:
                        note = str(note)
                    self.layers.set(layer, spot_of(place), note)
            case e.Cleared():
                self._show_marks()
                self.layers.clear_notes(event.layer)
            case e.Body(cell_mm=mm) if mm > 0:
                self.trajectory.describe(event)
            case e.Traced():
                self._trace(event)
            case e.LinkHealth():
                self._link(event)
            case e.Restarted():
                self._mark("restart", f"Explorer restarted: {event.reason}")
            case e.Attempted():
                self.attempts.begin(event, self.now)
            case e.Scored():
                on_marker = isinstance(self._previous, e.Moved | e.Sensed) and self._previous.goal
                moves = 0 if on_marker else len(self.scene.path) - 1
                attempt = self.attempts.score(event, self.now, moves)
                self._mark("goal", f"{attempt.title}: {attempt.result}")
            case e.Strayed():
                self.attempts.void(event.after_moves)
            case e.Unscored(reached_goal=True):
                if untimed := self.attempts.fail(event, self.now):
                    self._mark("untimed", f"{untimed.title}: reached the goal, but not timed")
            case e.Unscored():
                self.attempts.fail(event, self.now)
            case _:
                self._act(event)
                self._previous = event

    def _act(self, event: e.Event) -> None:
        misreads = len(self.scene.misreads)
        self.scene(event)
        match event:
            case e.Started():
                self._start(event)
            case e.Sensed():
                self._sense(event)
            case e.Moved():
                self._move(event)
            case e.Placed():
                self._place(event)
            case e.Posed():
                self._pose(event)
            case e.Finished():
                self._finish(event)
        self._mark_contacts()
        for cell, heading, wall in self.scene.misreads[misreads:]:
            text = f"{'False' if wall else 'Missed'} wall {heading} of {cell}"
            self._mark("misread", text, _centre((cell, heading.step(cell))))

    def _start(self, event: e.Started) -> None:
        self.explorer = re.split(r"[/\\](?=[^/\\ ]+\.py\b)", event.explorer)[-1]
        self.robot = event.capabilities.name + f", {event.firmware} firmware" * bool(event.firmware)
        if self.maze:
            with suppress(InputError):  # the mission may lie outside the maze
                goals = tuple(self.scene.goals)
                maze = replace(self.maze, start=event.brief.start, goals=goals)
                self.shortest = maze.shortest_route()
        self._enter(event.brief.start, _bearing(event.brief.heading), "start")

    def _sense(self, event: e.Sensed) -> None:
        self._take_report(event.seconds)
        if event.turn is not None or self.steps[-1].reading:
            kind = "look" if event.turn is None else "turn"
            self._step(*_centre(event.cell), _bearing(event.heading), kind)
        self._amend(reading=_reading(event.heading, event.walls))

    def _move(self, event: e.Moved) -> None:
        parts = len(event.cells) + event.blocked
        line = racing_line([self._cell, *event.cells]) if parts > 1 else []
        crossings, began_s = self.trajectory.crossings(self._samples_used), self._reported_s or 0
        entries = [(seconds, cell) for seconds, _, cell in crossings]
        self._take_report(event.seconds)
        self._show_marks(but=spot_of((self._cell, event.cells[0])) if event.cells else None)
        for number, cell in enumerate(event.cells, 1):
            seconds = self.now.seconds
            if number < parts and self.trajectory.samples:
                seconds = _entry_time(entries, cell, self.steps[-1].seconds or 0)
            elif number < parts and event.seconds:
                seconds = round(began_s + event.seconds * number / parts, 3)
            self._moves += 1
            self._enter(cell, _bearing_between(self._cell, cell), "move", seconds)
            self._show_marks()
            if number < len(event.cells) and event.motion.style != "pivot":
                self._cut_corner(*line[number : number + 2])
        if event.blocked:
            self._step(*_centre(self._cell), _bearing(event.heading), "blocked")
            ahead = _centre((self._cell, event.heading.step(self._cell)))
            self._mark("crash", f"Blocked going {event.heading} from {self._cell}", ahead)
            self.attempts.block(self.now)
        self._amend(reading=_reading(event.heading, event.walls))

    def _show_marks(self, but: Spot | None = None) -> None:
        """Trémaux marks a passage as it sets off, and that mark belongs to the move."""
        for spot in [spot for spot in self._marks if spot != but]:
            self.layers.set(self.layers.number_of("marks"), spot, self._marks.pop(spot))

    def crash(self) -> None:
        """The robot is to be put back. A live page knows that before any event tells of it."""
        self._halt()
        if self.is_race and (attempt := self.attempts.crash(self.now)):
            self._mark("crash", f"{attempt.title}: {attempt.result}")

    def _place(self, event: e.Placed) -> None:
        self.crash()
        self.trajectory.carry_to(*_centre(event.cell), _bearing(event.heading))
        self._samples_used = len(self.trajectory.samples)
        self._enter(event.cell, _bearing(event.heading), "placed")
        self._mark("placed", f"Put down at {event.cell}")

    def _finish(self, event: e.Finished) -> None:
        if event.seconds and self.steps and not self.trajectory.samples:
            self._reported_s = round(event.seconds, 4)  # a command that failed has no report
            self._amend()
        self._halt()
        self._show_marks()
        self.attempts.close(self.now)
        if lost := event.diagnosis and event.diagnosis.lost_line:
            at = lost.x_mm / self.trajectory.cell_mm, lost.y_mm / self.trajectory.cell_mm
            self._insert(lost.seconds, "crash", f"Lost the line in {lost.cell}", at)
        if event.outcome not in ("goal", "explored"):
            self._mark("fault", f"Ended: {event.outcome.replace('_', ' ')}")

    def _cut_corner(self, entry: Point, leaving: Point) -> None:
        """Move the last step from its cell's centre onto the racing line, as in a speed run."""
        dx, dy = leaving[0] - entry[0], leaving[1] - entry[1]
        if dx or dy:
            x, y, bearing = entry[0] + dx / 2, entry[1] + dy / 2, _bearing_of(dx, dy)
            self.steps[-1] = self.steps[-1]._replace(x=x, y=y, degrees=bearing)

    def _pose(self, event: e.Posed) -> None:
        """The pose ends a motion, which a Moved or a Sensed may have told of already."""
        pose, moved = (event.x, event.y, event.degrees), self._previous
        if isinstance(moved, e.Moved) and moved.blocked:
            return
        if isinstance(moved, e.Moved):
            self._straighten(len(moved.cells), *pose)
        if event.crashed:
            self._step(*pose, "blocked")
            [nose] = to_world([(0.45, 0)], pose)
            self._mark("crash", f"Crashed in {self._cell}", nose)
        elif pose != self.steps[-1][:3]:
            self._step(*pose, "turn" if pose[:2] == self.steps[-1][:2] else "move")

    def _straighten(self, count: int, x: float, y: float, bearing: float) -> None:
        """Put the last steps on one line to a pose: a diagonal misses the cells' centres."""
        origin = self.steps[-count - 1]
        for back in range(count):
            left = back / count
            self.steps[-1 - back] = self.steps[-1 - back]._replace(
                x=x + (origin.x - x) * left, y=y + (origin.y - y) * left, degrees=bearing
            )

    def _trace(self, event: e.Traced) -> None:
        self._contacts += self.trajectory.add(event, self.maze)
        if self.steps and not self._reports_moves:
            self._follow_trajectory()
            self._mark_contacts()

    def _follow_trajectory(self) -> None:
        """Steps for motion that no Moved tells of: a crash, or a program that drives the motors."""
        for seconds, before, cell in self.trajectory.crossings(self._samples_used):
            bearing = _bearing_between(before, cell)
            if self._reports_moves:  # the explorer never learns of these cells
                self._step(*_centre(cell), bearing, "drive", seconds)
            else:
                self._moves += 1
                self._enter(cell, bearing, "drive", seconds)
        self._samples_used = len(self.trajectory.samples)

    def _halt(self) -> None:
        if self.trajectory.seconds > (self.steps[-1].seconds or 0):
            self._follow_trajectory()
            last = self.trajectory.samples[-1]
            self._step(*_centre(cell_of(last)), last[3], "halt")
        self._mark_contacts()

    def _mark_contacts(self) -> None:
        for seconds, at in self._contacts:
            self._insert(seconds, "crash", "Touched a wall", at)
        self._contacts.clear()

    def _insert(self, seconds: float, kind: str, text: str, at: Point | None) -> None:
        """Insert an incident in time order, but after those that are frozen."""
        step = max(
            self.at_time(seconds).step,
            self.incidents[self._frozen - 1].step if self._frozen else 0,
        )
        incident = Incident(step, seconds, kind, text, at)
        insort(self.incidents, incident, lo=self._frozen, key=_in_time_order)

    def _link(self, event: e.LinkHealth) -> None:
        before, self.link = self.link or e.LinkHealth(0, 0, 0, 0), event
        repeats, bad = event.repeats - before.repeats, event.bad_lines - before.bad_lines
        if repeats > 0 or bad > 0:
            self._mark("link", f"Link trouble: {repeats} repeated, {bad} garbled")

    def _enter(self, cell: Cell, bearing: float, kind: str, seconds: float | None = None) -> None:
        self._step(*_centre(cell), bearing, kind, seconds)
        self.layers.count(VISITS, spot_of(cell))
        if kind == "move" and abs(cell[0] - self._cell[0]) + abs(cell[1] - self._cell[1]) == 1:
            self.layers.count(TRAIL, spot_of((self._cell, cell)))
        self._cell = cell
        if self.steps[-1].seen != self.layers.size(VISITS):
            self.steps[-1] = self.steps[-1]._replace(seen=self.layers.size(VISITS))
        now = Instant(len(self.steps) - 1, self.steps[-1].seconds)
        if self._seeking and cell in self.scene.goals and not self.is_race:
            self.incidents.append(Incident(*now, "goal", f"Reached the goal at {cell}"))
            self._seeking = False
        elif cell in self.scene.goals and self.is_race and not self._reports_moves:
            self.attempts.arrive(now)
        elif cell == self.scene.brief.start:
            self._seeking, self.attempts.last_at_start = True, now

    def _step(
        self, x: float, y: float, bearing: float, kind: str, seconds: float | None = None
    ) -> None:
        first = self.layers.commit() if self.steps else 0
        seconds = self.now.seconds if seconds is None else seconds
        seen = self.layers.size(VISITS)
        self.steps.append(Step(x, y, bearing, kind, "", self._moves, seen, seconds, first))

    def _amend(self, **fields: Any) -> None:
        self.steps[-1] = self.steps[-1]._replace(seconds=self.now.seconds, **fields)
        if self._cell == self.scene.brief.start:
            self.attempts.last_at_start = self.now

    def _take_report(self, seconds: float | None) -> None:
        """Advance the clock by a report, whose steps cover the trajectory's samples so far."""
        if seconds is not None:
            self._reported_s = round((self._reported_s or 0) + seconds, 4)
            if self.trajectory.samples:
                self.trajectory.wait_until(self._reported_s)
        self._reports_moves, self._samples_used = True, len(self.trajectory.samples)

    def _mark(self, kind: str, text: str, at: Point | None = None) -> None:
        self.incidents.append(Incident(*self.now, kind, text, at))


def title_suffixes(timelines: Sequence[Timeline]) -> list[str]:
    """What to add to each title so that runs side by side can be told apart."""
    count = len(timelines)
    if len({timeline.title for timeline in timelines}) == count:
        return [""] * count
    for labels in [each.robot for each in timelines], [each.source for each in timelines]:
        if all(labels) and len(set(labels)) == count:
            return [f" ({label})" for label in labels]
    return [f" ({number})" for number in range(1, count + 1)]


@contextmanager
def refusing_overflow() -> Iterator[None]:
    try:
        yield
    except OverflowError:
        raise InputError("the log is damaged: it holds a number that is far too large.") from None


def _in_time_order(incident: Incident) -> tuple[int, float]:
    return incident.step, incident.seconds or 0


def _entry_time(entries: Sequence[tuple[float, Cell]], cell: Cell, since_s: float) -> float:
    """When a long motion's trajectory next enters a cell. A robot that is lost never does."""
    return next((s for s, entered in entries if entered == cell and s > since_s), since_s)


def _centre(place: e.Place) -> Point:
    i, j = spot_of(place)
    return i / 2, j / 2


def _bearing(heading: Heading) -> int:
    return 90 * (heading - Heading.NORTH)


def _bearing_between(a: Cell, b: Cell) -> int:
    return _bearing_of(b[0] - a[0], b[1] - a[1])


def _bearing_of(east: float, north: float) -> int:
    return round(degrees(atan2(east, north))) % 360


@lru_cache(maxsize=512)
def _reading(heading: Heading, walls: Walls) -> str:
    text = "".join(str(walls)[heading.side_of(towards)] for towards in HEADINGS)
    return "" if text == "????" else text


@lru_cache(maxsize=512)
def _colour(note: e.Note | None) -> str | None:
    """Any CSS colour as #rrggbb. Anything else is dropped, so that it is safe to draw with."""
    from PIL import ImageColor

    try:
        return "#" + bytes(ImageColor.getrgb(str(note))[:3]).hex()
    except ValueError:
        return None
