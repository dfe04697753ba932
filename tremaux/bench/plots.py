"""The report's pictures, as SVG. Their colours come from the page's style sheet."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise

from tremaux.bench.tally import Record
from tremaux.bench.wording import Difference
from tremaux.robot.compass import Cell, Heading
from tremaux.sim.maze import Maze

Scale = Callable[[float], float]
COLOURS = 8


def series(place: int) -> str:
    """The classes of the explorer in that place. Dashes tell lines apart where colours cannot."""
    return f"s{place % COLOURS} d{place % 3}"


def spread_plot(records: Sequence[Record]) -> str:
    """For each explorer, the share of runs that were solved within so many times the shortest."""
    curves = [record.ratios.cumulative() for record in records]
    top = max((curve[-1][0] for curve in curves if curve), default=1) * 1.08
    top = max(top, 2)
    left, right, bottom = 46, 890, 270
    x = _log_scale(1, top, left, right)
    parts = []
    for share in 0, 0.25, 0.5, 0.75, 1:
        at = bottom - 260 * share
        parts.append(_line(left, at, right, at) + _text(left - 8, at + 4, f"{share:.0%}", "end"))
    for tick in _log_ticks(1, top):
        parts.append(_line(x(tick), 10, x(tick), bottom) + _text(x(tick), 292, f"{tick:,.10g}×"))
    for place, (record, curve) in enumerate(zip(records, curves, strict=True)):
        steps = "".join(f"H{x(r):.1f}V{bottom - 260 * n / record.solvable:.1f}" for r, n in curve)
        parts.append(f'<path class="curve {series(place)}" d="M{left} {bottom}{steps}H{right}"/>')
    parts.append(_text(468, 318, "moves to the goal, over the shortest route"))
    return _svg(900, 324, "The share of runs solved within a multiple of the shortest route", parts)


def scatter_plot(points: Sequence[tuple[float, float]], place: int) -> str:
    """Moves on each maze: one explorer's across, and another's up."""
    values = [max(value, 1) for point in points for value in point]
    low, high = min(values) / 1.2, max(values) * 1.2
    x, y = _log_scale(low, high, 52, 292), _log_scale(low, high, 248, 8)
    parts = ['<path class="frame" d="M52 8H292V248H52z"/>']
    for tick in _log_ticks(low, high, most=5):
        parts.append(_line(x(tick), 8, x(tick), 248) + _text(x(tick), 264, f"{tick:,.0f}"))
        parts.append(
            _line(52, y(tick), 292, y(tick)) + _text(46, y(tick) + 4, f"{tick:,.0f}", "end")
        )
    parts.append(_line(52, 248, 292, 8, "zero"))
    parts.append(f'<g class="dots {series(place)}">')
    parts += [
        f'<circle cx="{x(max(a, 1)):.1f}" cy="{y(max(b, 1)):.1f}" r="2.4"/>' for a, b in points
    ]
    return _svg(300, 270, "Moves on each maze, one explorer against the other", [*parts, "</g>"])


def interval_plot(difference: Difference, reach: float) -> str:
    """A difference and its interval about zero, on an axis from -`reach` to `reach`."""
    scale = 72 / (reach or 1)
    parts = [_line(80, 0, 80, 22, "zero")]
    if difference.interval:
        low, high = (80 + scale * end for end in difference.interval)
        parts.append(f'<path class="whisker" d="M{low:.1f} 11H{high:.1f}m0-4v8M{low:.1f} 7v8"/>')
    parts.append(f'<circle cx="{80 + scale * difference.value:.1f}" cy="11" r="3.2"/>')
    return _svg(160, 22, difference.interval_text, parts)


def maze_plot(maze: Maze, walk: Sequence[Cell]) -> str:
    """A maze with its shortest route, under a walk that darkens where it is repeated."""
    width, height = maze.size
    top = height - 1

    def squares(cells: Sequence[Cell], kind: str) -> str:
        path = "".join(f"M{x} {top - y}h1v1h-1z" for x, y in cells)
        return f'<path class="{kind}" d="{path}"/>'

    cells = [(x, y) for x in range(width) for y in range(height)]
    parts = [squares(maze.goals, "goal"), squares([maze.start], "start")]
    walked = Counter(tuple(sorted(step)) for step in pairwise(walk))
    for times in 1, 2, 3:
        path = "".join(
            f"M{a[0]}.5 {top - a[1]}.5L{b[0]}.5 {top - b[1]}.5"
            for (a, b), count in walked.items()
            if min(count, 3) == times
        )
        parts.append(f'<path class="walk w{times}" d="{path}"/>')
    if route := maze.shortest_route():
        path = "L".join(f"{x}.5 {top - y}.5" for x, y in route)
        parts.append(f'<path class="route" d="M{path}"/>')
    walls = f"M0 0V{height}H{width}V0z"
    if maze.solid is None:
        walls += "".join(f"M{x} {top - y}h1" for x, y in cells if maze.wall((x, y), Heading.NORTH))
        walls += "".join(f"M{x} {top - y}v1" for x, y in cells if maze.wall((x, y), Heading.WEST))
    else:
        parts.append(squares([cell for cell in cells if maze.solid[cell]], "solid"))
    parts.append(f'<path class="walls" d="{walls}"/>')
    box = f"-.2 -.2 {width}.4 {height}.4"
    return f'<svg role="img" aria-label="The maze" viewBox="{box}">{"".join(parts)}</svg>'


def _log_scale(low: float, high: float, start: float, end: float) -> Scale:
    return lambda value: start + (end - start) * math.log(value / low) / math.log(high / low)


def _log_ticks(low: float, high: float, most: int = 10) -> list[float]:
    for steps in (1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1, 3), (1,):
        ticks = [step * 10.0**power for power in range(10) for step in steps]
        ticks = [tick for tick in ticks if low <= tick <= high and (most > 5 or tick % 1 == 0)]
        if len(ticks) <= most:
            break
    return ticks


def _line(x1: float, y1: float, x2: float, y2: float, kind: str = "grid") -> str:
    return f'<path class="{kind}" d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}"/>'


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{text}</text>'


def _svg(width: int, height: int, label: str, parts: Sequence[str]) -> str:
    box = f"0 0 {width} {height}"
    return f'<svg role="img" aria-label="{label}" viewBox="{box}">{"".join(parts)}</svg>'
