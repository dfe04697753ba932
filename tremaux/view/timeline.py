"""A run's events as steps to look at. The page and the pictures both draw from this."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache
from math import atan2, degrees, floor
from typing import Any, NamedTuple

from tremaux.log import RACING, Log
from tremaux.log.scene import Scene
from tremaux.robot import events as e
from tremaux.robot.compass import HEADINGS, Cell, Heading, Walls
from tremaux.robot.errors import InputError
from tremaux.sim.maze import Maze
from tremaux.view.layers import MAP, TRAIL, VISITS, Layers
from tremaux.view.shapes import MOUSE, Point, Spot, placed, racing_line, spot_of


class Step(NamedTuple):
    """One cell entered, or one look or turn. web/run.js reads the fields in this order."""

    x: float
    y: float
    degrees: float
    kind: str
    reading: str
    """North, east, south and west, each 1, 0 or ?; empty if nothing was read."""
    moves: int
    seen: int
    seconds: float | None
    first_change: int
    """The step shows every change from here to the next step's first."""
    samples: int
    """How much of the true trajectory has been driven."""


class Incident(NamedTuple):
    step: int
    kind: str
    """misread, crash, restart, placed, link, goal or fault."""
    text: str
    at: Point | None = None


class Timeline:
    """A watcher. Its lists only grow, but the latest motion's steps may be amended."""

    def __init__(self, maze: Maze | None) -> None:
        self.maze = maze
        self.layers = Layers()
        self.steps: list[Step] = []
        self.incidents: list[Incident] = []
        self.samples: list[tuple[float, ...]] = []
        """x, y, degrees and each beam's length, in cells."""
        self.explorer = self.robot = ""
        self.body = MOUSE
        self.beams: list[tuple[float, float, float]] = []
        self.shortest: list[Cell] | None = None
        self.link: e.LinkHealth | None = None
        self.score: float | None = None
        """The best of a race."""
        self.scene = Scene(maze)
        self._cell = self.scene.brief.start
        self._cell_mm = 180.0
        self._moves = 0
        self._seconds: float | None = None
        self._touched: Point | None = None
        self._seeking = True
        self._previous: e.Event | None = None

    @staticmethod
    def of(log: Log) -> "Timeline":
        timeline = Timeline(log.maze)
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

    def __call__(self, event: e.Event) -> None:
        match event:
            case e.Mapped():
                for cell, heading, wall in event.walls:
                    value = None if wall is None else int(wall)
                    self.layers.set(MAP, spot_of((cell, heading.step(cell))), value)
            case e.Noted():
                layer = self.layers.number_of(event.layer)
                for place, note in event.notes:
                    shown = _colour(note) if event.layer == "color" else note
                    self.layers.set(layer, spot_of(place), shown)
            case e.Cleared():
                self.layers.clear_notes(event.layer)
            case e.Body(cell_mm=mm) if mm > 0:
                self._cell_mm = mm
                self.body = [[(x / mm, y / mm) for x, y in event.outline]]
                self.beams = [(x / mm, y / mm, angle) for x, y, angle in event.beams]
            case e.Traced():
                self._trace(event)
            case e.LinkHealth():
                self._link(event)
            case e.Restarted():
                self._mark("restart", f"Explorer restarted: {event.reason}")
            case e.Scored():
                self.score = event.score if self.score is None else min(self.score, event.score)
                score = "" if event.score == event.seconds else f", score {event.score:.3f}"
                self._mark("goal", f"Run {event.run}, {event.kind}: {event.seconds:.3f} s{score}")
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
                self._enter(event.cell, _bearing(event.heading), "placed")
                self._mark("placed", f"Put down at {event.cell}")
            case e.Posed():
                self._pose(event)
            case e.Finished() if len(self.samples) > self.steps[-1].samples:
                self._step(*self.steps[-1][:3], "halt")
        if self._touched:
            self._mark("crash", "Touched a wall", self._touched)
            self._touched = None
        if isinstance(event, e.Finished) and event.outcome not in ("goal", "explored"):
            self._mark("fault", f"Ended: {event.outcome.replace('_', ' ')}")
        for cell, heading, wall in self.scene.misreads[misreads:]:
            text = f"{'False' if wall else 'Missed'} wall {heading} of {cell}"
            self._mark("misread", text, _point(spot_of((cell, heading.step(cell)))))

    def _start(self, event: e.Started) -> None:
        self.explorer = re.split(r"[/\\](?=[^/\\ ]+\.py\b)", event.explorer)[-1]
        self.robot = event.capabilities.name
        if self.maze:
            with suppress(InputError):  # the mission may lie outside the maze
                goals = tuple(self.scene.goals)
                maze = replace(self.maze, start=event.brief.start, goals=goals)
                self.shortest = maze.shortest_route()
        self._enter(event.brief.start, _bearing(event.brief.heading), "start")

    def _sense(self, event: e.Sensed) -> None:
        self._pass(event.seconds)
        if event.turn is not None or self.steps[-1].reading:
            kind = "look" if event.turn is None else "turn"
            self._step(*_point(spot_of(event.cell)), _bearing(event.heading), kind)
        self._amend(reading=_reading(event.heading, event.walls))

    def _move(self, event: e.Moved) -> None:
        parts = len(event.cells) + event.blocked
        line = racing_line([self._cell, *event.cells]) if parts > 1 else []
        for number, cell in enumerate(event.cells, 1):
            bearing = _bearing_of(cell[0] - self._cell[0], cell[1] - self._cell[1])
            self._pass(event.seconds and event.seconds / parts)
            self._moves += 1
            driven = self._samples_until(cell) if number < parts else None
            self._enter(cell, bearing, "move", driven)
            if number < len(event.cells) and event.motion.style != "pivot":
                self._cut_corner(*line[number : number + 2])
        if event.blocked:
            self._pass(event.seconds and event.seconds / parts)
            self._step(*_point(spot_of(self._cell)), _bearing(event.heading), "blocked")
            ahead = _point(spot_of((self._cell, event.heading.step(self._cell))))
            self._mark("crash", f"Blocked going {event.heading} from {self._cell}", ahead)
        self._amend(reading=_reading(event.heading, event.walls))

    def _cut_corner(self, entry: Point, leaving: Point) -> None:
        """A speed run keeps to the racing line."""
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
            [nose] = placed([(0.45, 0)], pose)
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
        mm = self._cell_mm
        for _, x, y, bearing, *beams in (s for s in event.samples if len(s) >= 4):
            lengths = (round(beam / mm, 2) for beam in beams)
            self.samples.append((round(x / mm, 3), round(y / mm, 3), bearing, *lengths))
        if event.touched and self.samples:
            self._touched = self.samples[-1][0], self.samples[-1][1]

    def _link(self, event: e.LinkHealth) -> None:
        before, self.link = self.link or e.LinkHealth(0, 0, 0, 0), event
        repeats, bad = event.repeats - before.repeats, event.bad_lines - before.bad_lines
        if repeats > 0 or bad > 0:
            self._mark("link", f"Link trouble: {repeats} repeated, {bad} garbled")

    def _enter(self, cell: Cell, bearing: float, kind: str, driven: int | None = None) -> None:
        self._step(*_point(spot_of(cell)), bearing, kind, driven)
        self.layers.count(VISITS, spot_of(cell))
        if kind == "move" and abs(cell[0] - self._cell[0]) + abs(cell[1] - self._cell[1]) == 1:
            self.layers.count(TRAIL, spot_of((self._cell, cell)))
        self._cell = cell
        if self.steps[-1].seen != self.layers.size(VISITS):
            self.steps[-1] = self.steps[-1]._replace(seen=self.layers.size(VISITS))
        if self._seeking and cell in self.scene.goals and not self.explorer.endswith(RACING):
            self._mark("goal", f"Reached the goal at {cell}")
            self._seeking = False
        elif cell == self.scene.brief.start:
            self._seeking = True

    def _step(
        self, x: float, y: float, bearing: float, kind: str, driven: int | None = None
    ) -> None:
        first = self.layers.commit() if self.steps else 0
        samples = len(self.samples) if driven is None else driven
        totals = self._moves, self.layers.size(VISITS), self._seconds
        self.steps.append(Step(x, y, bearing, kind, "", *totals, first, samples))

    def _amend(self, **fields: Any) -> None:
        self.steps[-1] = self.steps[-1]._replace(
            seconds=self._seconds, samples=len(self.samples), **fields
        )

    def _samples_until(self, cell: Cell) -> int:
        """Where a long motion's trajectory enters one of its cells."""
        done = self.steps[-1].samples
        for index in range(done, len(self.samples)):
            if (floor(self.samples[index][0]), floor(self.samples[index][1])) == cell:
                return index + 1
        return done

    def _pass(self, seconds: float | None) -> None:
        if seconds is not None:
            self._seconds = round((self._seconds or 0) + seconds, 3)

    def _mark(self, kind: str, text: str, at: Point | None = None) -> None:
        self.incidents.append(Incident(max(0, len(self.steps) - 1), kind, text, at))


@contextmanager
def refusing_overflow() -> Iterator[None]:
    try:
        yield
    except OverflowError:
        raise InputError("the log is damaged: it holds a number that is far too large.") from None


def _point(spot: Spot) -> Point:
    return spot[0] / 2, spot[1] / 2


def _bearing(heading: Heading) -> int:
    return 90 * (heading - Heading.NORTH)


def _bearing_of(east: float, north: float) -> int:
    return round(degrees(atan2(east, north))) % 360


@lru_cache(maxsize=512)
def _reading(heading: Heading, walls: Walls) -> str:
    text = "".join(str(walls)[heading.side_of(towards)] for towards in HEADINGS)
    return "" if text == "????" else text


@lru_cache(maxsize=512)
def _colour(note: e.Note | None) -> str | None:
    """Any CSS colour as #rrggbb. Whatever else is dropped, so that it is safe to draw with."""
    from PIL import ImageColor

    try:
        return "#" + bytes(ImageColor.getrgb(str(note))[:3]).hex()
    except ValueError:
        return None
