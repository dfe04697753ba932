"""One moment of a run as a picture. web/paint_run.js draws the same on the page."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import cos, dist, radians, sin
from textwrap import wrap

import numpy as np

from tremaux.robot.compass import Heading
from tremaux.robot.events import Note
from tremaux.sim.maze import EAST, NORTH, Maze
from tremaux.view.frame import Frame
from tremaux.view.layers import MAP, TRAIL, VISITS
from tremaux.view.painters import Painter
from tremaux.view.palette import mix, palette, softened
from tremaux.view.shapes import Point, Spot, placed, racing_line, spot_of
from tremaux.view.timeline import Timeline

_MARGIN_PX, _CAPTION_PX, _LEAST_WIDTH_PX, _LARGEST_CELL_PX = 22, 52, 380, 64
_WALL = 0.1
_TAIL_STEPS = 10
_SHADES = 24
_FAR_PX = 5000  # off any figure, and near enough for Pillow
_LABELLED_CELL_PX = 18


class Picture:
    """Sized for a whole run, so that the frames of an animation match."""

    def __init__(self, timeline: Timeline, side_px: int, dark: bool) -> None:
        self.frame, self._timeline, self._colour = Frame(timeline), timeline, palette(dark)
        self._x0, self._y0, self._x1, self._y1 = _bounds(timeline)
        across, down = self._x1 - self._x0, self._y1 - self._y0
        fit = min(_LARGEST_CELL_PX, side_px / max(across, down))
        self._scale = int(fit) if fit > 3 else fit
        self.width = max(_LEAST_WIDTH_PX, round(across * self._scale) + 2 * _MARGIN_PX)
        self.height = round(down * self._scale) + _CAPTION_PX + _MARGIN_PX
        names, slots = timeline.layers.names, timeline.layers.slots
        on_cells = sorted({layer for layer, i, j in slots if layer > TRAIL and _is_cell((i, j))})
        self._written = [names[n] for n in on_cells if names[n] not in ("wall", "color", "doubts")]
        self._inset = (self.width - round(across * self._scale)) // 2

    def draw(self, painter: Painter, left_px: int) -> None:
        self._painter, self._left = painter, left_px + self._inset
        names, layers = self._timeline.layers.names, self.frame.layers
        notes = {
            name: {spot: note for spot, note in layer.items() if self._holds(spot)}
            for name, layer in list(zip(names, layers, strict=True))[TRAIL + 1 :]
        }
        labelled = self._scale >= _LABELLED_CELL_PX and bool(self._written)
        goals, seen = self._timeline.scene.goals, layers[VISITS]
        self._goals = [g for g in goals if spot_of(g) in seen or not self._timeline.finds_goals]
        self._line = racing_line(self._timeline.scene.route or ()) if self.frame.at_end else []
        middles = ((a[0] + b[0], a[1] + b[1]) for a, b in pairwise(self._line))
        self._on_route = {*middles, *((2 * x, 2 * y) for x, y in self._line)}
        self._caption(left_px + min(self._inset, _MARGIN_PX))
        self._floors(notes)
        if not self._timeline.samples:
            self._trail(labelled)
        self._walls({**layers[MAP], **notes.pop("wall", {})})
        self._path(labelled)
        self._route()
        self._notes({name: layer for name, layer in notes.items() if name != "color"})
        self._incidents()
        self._robot()

    def _caption(self, left_px: int) -> None:
        timeline, step, end = self._timeline, self.frame.step, self._timeline.scene.finished
        facts = [f"move {step.moves:,} of {timeline.steps[-1].moves:,}"]
        if end and self.frame.at_end:
            facts = [end.outcome.replace("_", " "), f"{step.moves:,} move{'s' * (step.moves != 1)}"]
            facts += [f"route {len(end.route) - 1:,}"] if end.route else []
            facts += [f"shortest {len(timeline.shortest) - 1:,}"] if timeline.shortest else []
        facts += [] if step.seconds is None else [f"{step.seconds:.1f} s"]
        room = (self.width - 2 * _MARGIN_PX) // 9
        title = timeline.title[: room - 1] + "…" if len(timeline.title) > room else timeline.title
        self._painter.text(title, (left_px, 17), 15, self._colour["ink"], "start")
        self._painter.text(" · ".join(facts), (left_px, 36), 11.5, self._colour["soft"], "start")

    def _floors(self, notes: dict[str, dict[Spot, Note]]) -> None:
        c, scene, seen = self._colour, self._timeline.scene, self.frame.layers[VISITS]
        corners = self._px((self._x0, self._y1)), self._px((self._x1, self._y0))
        self._painter.boxes([corners], c["fog"])
        fills = dict.fromkeys(seen, c["floor"])
        ramped = (notes[name] for name in self._written if name != "text")
        numbers = {s: n for s, n in next(ramped, {}).items() if not isinstance(n, str)}
        numbers = {spot: number for spot, number in numbers.items() if abs(number) < 1e300}
        low, high = min(numbers.values(), default=0), max(numbers.values(), default=0)
        ramp = [mix(c["low"], c["high"], n / _SHADES) for n in range(_SHADES + 1)]
        foggy = [mix(c["fog"], colour, 0.38) for colour in ramp]
        for spot, number in numbers.items():
            shade = round(_SHADES * ((number - low) / (high - low or 1)))
            fills[spot] = (ramp if spot in seen else foggy)[shade]
        fills[spot_of(scene.brief.start)] = mix(c["floor"], c["mouse"], 0.22)
        fills |= dict.fromkeys(map(spot_of, self._goals), mix(c["floor"], c["goal"], 0.3))
        fills |= {s: softened(str(n), c["floor"]) for s, n in notes.get("color", {}).items()}
        by_colour = defaultdict(list)
        for spot, colour in fills.items():
            by_colour[colour].append(spot)
        for colour, spots in by_colour.items():
            self._squares(filter(_is_cell, spots), colour)

    def _trail(self, labelled: bool) -> None:
        trail = {s: n for s, n in self.frame.layers[TRAIL].items() if s not in self._on_route}
        c = self._colour
        for once in False, True:
            style = (0.3, "trail") if once and not self._line else (0.16, "again")
            style = (0.08, mix(c["trail"], c["mouse"], 0.2 + once / 2)) if labelled else style
            walked = (spot for spot in trail if (trail[spot] == 1) == once)
            self._lines((_bar(spot, 0.13 if labelled else 0.5, True) for spot in walked), *style)

    def _walls(self, believed: dict[Spot, Note]) -> None:
        maze = self._timeline.maze
        if maze and self._scale >= 1:
            colour = "faint" if believed else "block"
            if maze.solid is not None:
                blocks = np.argwhere(maze.solid).tolist()
                self._squares(((2 * x + 1, 2 * y + 1) for x, y in blocks), self._colour[colour])
            self._lines(_true_walls(maze), 0.07 if believed else _WALL, colour)
        kinds: dict[tuple[bool, bool], list[Spot]] = defaultdict(list)
        for spot, wall in believed.items():
            if not _is_cell(spot):
                kinds[bool(wall), _has_wall(maze, spot) if maze else bool(wall)].append(spot)
        self._lines(map(_bar, kinds[True, True]), _WALL, "wall")
        dots = (_bar(spot, reach) for spot in kinds[True, False] for reach in (0, 0.17, 0.34))
        self._lines(([end, end] for ends in dots for end in ends), _WALL, "wrong")
        for thickness, colour in (0.15, "wrong"), (0.07, "floor"):
            self._lines((_bar(spot, 0.42) for spot in kinds[False, True]), thickness, colour)

    def _path(self, labelled: bool) -> None:
        timeline, frame, c = self._timeline, self.frame, self._colour
        goals = [[(x + 0.5, y + 0.5)] * 2 for x, y in self._goals]
        inside = mix(c["floor"], c["goal"], 0.3)
        rings = [(0.53, "goal"), (0.44, inside), (0.16, "goal")]
        for thickness, colour in [(0.7, "goal"), (0.61, inside)] if labelled else rings:
            self._lines(goals, thickness, colour)
        strokes: list[list[Point]] = []
        for x, y, *_ in timeline.samples[: frame.step.samples]:
            if not strokes or dist((x, y), strokes[-1][-1]) > 0.9:  # it was carried
                strokes.append([])
            strokes[-1].append((x, y))
        self._lines(strokes, 0.035, "mouse")
        if not (timeline.samples or labelled or self._line):
            recent = timeline.steps[max(0, frame.index - _TAIL_STEPS) : frame.index + 1]
            for n, (a, b) in enumerate(pairwise(recent), _TAIL_STEPS + 2 - len(recent)):
                colour = mix(c["trail"], c["mouse"], strength := n / _TAIL_STEPS)
                if b.kind != "placed":
                    self._lines([[a[:2], b[:2]]], 0.03 + 0.09 * strength, colour)

    def _route(self) -> None:
        self._lines([self._line], 0.12, "route", least_px=1.5)
        self._lines([self._line[:1] * 2], 0.3, "route")

    def _notes(self, notes: dict[str, dict[Spot, Note]]) -> None:
        labels: dict[Spot, list[str]] = defaultdict(list)
        once, twice = [], []
        for name, layer in notes.items():
            for spot, note in layer.items():
                if name == "marks" and note in (1, 2) and not _is_cell(spot):
                    x, y = spot[0] / 2, spot[1] / 2
                    cross = [[(x - 0.085, y - d), (x + 0.085, y + d)] for d in (0.085, -0.085)]
                    once += [_bar(spot, 0.17)] * (note == 1 and spot not in self._on_route)
                    twice += cross * (note == 2)
                elif self._scale >= _LABELLED_CELL_PX:
                    text = f"{note:.3g}" if isinstance(note, float) and note % 1 else str(note)
                    labels[spot] += wrap(text[:40], 6)
        if self._scale >= 9:
            self._lines(once, 0.055, "note")
            self._lines(twice, 0.04, "soft")
        if self._timeline.samples:  # so that the trajectory does not strike through the text
            crossed = (_bar(spot, 0) for spot in labels if spot in self.frame.layers[VISITS])
            self._lines(crossed, 0.5, "floor")
        beads = [_bar(spot, 0) for spot in labels if spot in self._on_route and _is_cell(spot)]
        for thickness, colour in (0.7, "route"), (0.62, "floor"):
            self._lines(beads, thickness, colour)
        for spot, lines in labels.items():
            lines, seen = lines[:3], spot in self.frame.layers[VISITS]
            colour = self._colour["ink" if seen else "soft" if _is_cell(spot) else "note"]
            for n, line in enumerate(lines):
                size = min(0.36, 1.2 / max(map(len, lines)), 0.76 / len(lines))
                at = spot[0] / 2, spot[1] / 2 + ((len(lines) - 1) / 2 - n) * size * 1.05
                self._painter.text(line, self._px(at), size * self._scale, colour)

    def _incidents(self) -> None:
        reach = max(0.13, 3 / self._scale)
        so_far = (each for each in self._timeline.incidents if each.step <= self.frame.index)
        for kind, (x, y) in dict.fromkeys((each.kind, each.at) for each in so_far if each.at):
            if kind == "misread":
                diamond = [(x, y + reach), (x + reach, y), (x, y - reach), (x - reach, y)]
                self._polygon(diamond, "wrong")
            else:
                cross = [[(x - reach, y - d), (x + reach, y + d)] for d in (reach, -reach)]
                self._lines(cross, reach * 0.6, "wrong")

    def _robot(self) -> None:
        timeline, step = self._timeline, self.frame.step
        real = timeline.samples[step.samples - 1] if step.samples else None
        pose, lengths = (real[:3], real[3:]) if real else (step[:3], ())
        for (ahead, left, degrees), length in zip(timeline.beams, lengths, strict=False):
            tip = ahead + length * cos(radians(degrees)), left + length * sin(radians(degrees))
            self._lines([placed([(ahead, left), tip], pose)], 0.025, "route")
        size = max(1, 16 / self._scale)
        parts = [placed(part, pose, size) for part in timeline.body if len(part) > 2]
        for part in parts:
            self._lines([[*part, part[0]]], 0.04 * size, "floor")
            self._polygon(part, "mouse")
        eyes = [] if real else placed([(0.21, 0.04), (0.21, -0.04)], pose, size)
        self._lines([[eye, eye] for eye in eyes], 0.04 * size, "floor")

    def _holds(self, spot: Spot) -> bool:
        return 2 * self._x0 <= spot[0] <= 2 * self._x1 and 2 * self._y0 <= spot[1] <= 2 * self._y1

    def _px(self, point: Point) -> Point:
        x = self._left + (point[0] - self._x0) * self._scale
        y = _CAPTION_PX + (self._y1 - point[1]) * self._scale
        return max(-_FAR_PX, min(x, _FAR_PX)), max(-_FAR_PX, min(y, _FAR_PX))

    def _squares(self, spots: Iterable[Spot], colour: str) -> None:
        corners = (((i - 1) / 2, (j + 1) / 2, (i + 1) / 2, (j - 1) / 2) for i, j in spots)
        self._painter.boxes(((self._px(box[:2]), self._px(box[2:])) for box in corners), colour)

    def _polygon(self, points: Sequence[Point], colour: str) -> None:
        self._painter.polygon([self._px(point) for point in points], self._colour[colour])

    def _lines(
        self, lines: Iterable[Sequence[Point]], thickness: float, colour: str, least_px: float = 0
    ) -> None:
        """`colour` is a name in the palette, or #rrggbb."""
        width_px = max(least_px, thickness * self._scale, min(1, self._scale / 4))
        in_pixels = ([self._px(point) for point in line] for line in lines)
        self._painter.lines(in_pixels, width_px, self._colour.get(colour, colour))


def _bounds(timeline: Timeline) -> tuple[int, int, int, int]:
    size = timeline.maze.size if timeline.maze else timeline.scene.brief.size
    cells = [(i // 2, j // 2) for layer, i, j in timeline.layers.slots if layer == VISITS]
    cells += [*timeline.scene.goals, *([(0, 0), (size[0] - 1, size[1] - 1)] if size else [])]
    xs, ys = zip(*cells, strict=True)
    rim = 0 if size else 1
    return min(xs) - rim, min(ys) - rim, max(xs) + 1 + rim, max(ys) + 1 + rim


def _is_cell(spot: Spot) -> bool:
    return bool(spot[0] & spot[1] & 1)


def _bar(spot: Spot, reach: float = 0.5, across: bool = False) -> list[Point]:
    """A line along a wall, or across it."""
    x, y = spot[0] / 2, spot[1] / 2
    dx, dy = (0.0, reach) if (spot[0] % 2 == 0) != across else (reach, 0.0)
    return [(x - dx, y - dy), (x + dx, y + dy)]


def _has_wall(maze: Maze, spot: Spot) -> bool:
    return maze.wall((spot[0] // 2, spot[1] // 2), Heading.SOUTH if spot[0] % 2 else Heading.WEST)


def _true_walls(maze: Maze) -> Iterable[list[Point]]:
    yield [(0, 0), (maze.width, 0), (maze.width, maze.height), (0, maze.height), (0, 0)]
    if maze.solid is None:
        for bit, di, dj in (NORTH, 1, 2), (EAST, 2, 1):
            cells = np.argwhere(maze.walls & bit).tolist()
            yield from (_bar((2 * x + di, 2 * y + dj)) for x, y in cells)
