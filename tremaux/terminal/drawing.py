"""A scene as rows of characters, drawn on the half-cell grid of `Spot`."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

from rich.cells import cell_len
from rich.text import Text

from tremaux.log.scene import Scene, Spot, spot_of
from tremaux.robot.compass import BIT, HEADINGS, Cell, Heading, heading_between, inside
from tremaux.robot.events import Note
from tremaux.terminal.console import safe

Mark = tuple[str, str]
"""Up to three characters, and their Rich style."""


@dataclass(frozen=True)
class Glyphs:
    posts: str
    """Indexed by the bit mask of the walls that meet at the post."""
    horizontal: str
    vertical: str
    solid: str
    arrows: str
    robot: str
    walked: str
    marks: str


UNICODE = Glyphs("·╵╶└╷│┌├╴┘─┴┐┤┬┼", "─", "│", "█", "↑→↓←", "▲▶▼◀", "·", "•×")
ASCII = Glyphs("+" * 16, "-", "|", "#", "^>v<", "@@@@", ".", "*x")

_ROUTE, _NOTE, _UNSEEN = "bold cyan", "yellow", "bright_black"
_HIDDEN_LAYERS = ("color", "wall")  # an mms program's; only the viewer can show them


def extent(scene: Scene) -> tuple[range, range]:
    """The columns and rows of cells that there are to draw."""
    size = scene.maze.size if scene.maze else scene.brief.size
    if size:
        return range(size[0]), range(size[1])
    xs, ys = zip(scene.brief.start, *scene.path, *scene.goals, strict=True)
    return range(min(xs), max(xs) + 1), range(min(ys), max(ys) + 1)


def draw(
    scene: Scene,
    glyphs: Glyphs,
    columns: int,
    rows: int,
    extra: Mapping[Spot, Mark] = {},
) -> tuple[Text, bool]:
    """The drawing, and whether it had to be cut to the part round the robot to fit."""
    all_xs, all_ys = extent(scene)
    width = 3 if 4 * len(all_xs) < columns else 1
    focus = scene.cell or scene.brief.start
    xs = _window(all_xs, focus[0], (columns - 1) // (width + 1))
    ys = _window(all_ys, focus[1], (rows - 1) // 2)
    marks = _marks(scene, glyphs, width) | dict(extra)
    text = Text(no_wrap=True)
    for y in range(2 * ys.stop, 2 * ys.start - 1, -1):
        for x in range(2 * xs.start, 2 * xs.stop + 1):
            room = width if x % 2 else 1
            background, style = _background(scene, glyphs, (x, y))
            if (x, y) in marks and (background == " " or (x, y) in extra):
                mark, style = marks[x, y]
                text.append(_fit(mark, room, glyphs), style)
            else:
                text.append(background * room, style)
        text.rstrip()
        text.append("\n")
    text.rstrip()
    return text, (xs, ys) != (all_xs, all_ys)


def _window(whole: range, focus: int, length: int) -> range:
    length = max(length, 1)
    first = max(whole.start, min(focus - length // 2, whole.stop - length))
    return range(first, min(first + length, whole.stop))


def _fit(mark: str, room: int, glyphs: Glyphs) -> str:
    plain = (c if c.isprintable() and cell_len(c) == 1 else "?" for c in mark[:room])
    fitted = "".join(plain).center(room)
    return fitted.encode("ascii", "replace").decode() if glyphs is ASCII else fitted


def _background(scene: Scene, glyphs: Glyphs, spot: Spot) -> Mark:
    x, y = spot
    maze = scene.maze
    if maze and maze.solid is not None:
        touching = [(cx, cy) for cx in ((x - 1) // 2, x // 2) for cy in ((y - 1) // 2, y // 2)]
        if any(not inside(cell, maze.size) or maze.solid[cell] for cell in touching):
            return glyphs.solid, _UNSEEN
        return " ", ""
    if x % 2 and y % 2:
        return " ", ""
    if x % 2 or y % 2:
        wall, seen = _wall(scene, spot)
        return (
            glyphs.horizontal if x % 2 else glyphs.vertical
        ) if wall else " ", "" if seen else _UNSEEN
    arms = {heading: _wall(scene, heading.step(spot)) for heading in HEADINGS}
    mask = sum(BIT[heading] for heading, (wall, _) in arms.items() if wall)
    if not maze and not any(seen for _, seen in arms.values()):
        return " ", ""
    return glyphs.posts[mask], "" if (True, True) in arms.values() else _UNSEEN


def _wall(scene: Scene, spot: Spot) -> tuple[bool, bool]:
    """Whether to draw a wall there, and whether the robot has seen that place."""
    x, y = spot
    here, beyond = ((x - 1) // 2, (y - 1) // 2), (x // 2, y // 2)
    known = scene.walls.get((here, beyond))
    seen = known is not None or scene.cell is None
    size = scene.maze.size if scene.maze else scene.brief.size
    if size and not (inside(here, size) and inside(beyond, size)):
        return inside(here, size) or inside(beyond, size), seen
    if scene.maze:
        return scene.maze.wall(here, Heading.NORTH if x % 2 else Heading.EAST), seen
    return bool(known), seen


def _marks(scene: Scene, glyphs: Glyphs, width: int) -> dict[Spot, Mark]:
    """The walk, notes, route, start, goals and robot, each drawn over those before it."""
    marks = {spot_of(cell): (glyphs.walked, _NOTE) for cell in _dotted(scene)}
    noted = set()
    for layer, notes in scene.notes.items():
        for place, value in notes.items() if layer not in _HIDDEN_LAYERS else ():
            label = _label(layer, value, glyphs)
            # A number cut short would be a wrong number.
            if isinstance(value, str) or len(label) <= (width if spot_of(place)[0] % 2 else 1):
                marks[spot_of(place)] = label, _NOTE
                noted.add(spot_of(place))
    for here, onward in pairwise(scene.route or ()):
        arrow = glyphs.arrows[heading_between(here, onward) - 1]
        spot = spot_of(here)
        if spot in noted:
            marks[spot] = marks[spot][0], _ROUTE
            spot = spot_of((here, onward))
        marks[spot] = arrow, _ROUTE
    letters: dict[Cell, str] = dict.fromkeys(scene.goals, "G") | {scene.brief.start: "S"}
    marks |= {spot_of(cell): (letter, "bold green") for cell, letter in letters.items()}
    if scene.cell is not None:
        robot = glyphs.robot[scene.heading - 1] + letters.get(scene.cell, "")
        marks[spot_of(scene.cell)] = robot, "bold magenta"
    return marks


def _dotted(scene: Scene) -> set[Cell]:
    """Marks on passages already show the walk, and dots between them would only clutter it."""
    return set() if scene.notes.get("marks") else set(scene.path)


def _label(layer: str, value: Note, glyphs: Glyphs) -> str:
    return glyphs.marks[int(value) - 1] if layer == "marks" and value in (1, 2) else safe(value)


def legend(scene: Scene, glyphs: Glyphs) -> str:
    parts = ["S start", "G goal" if scene.goals else ""]
    if scene.cell is not None:
        parts.append(f"{glyphs.robot[scene.heading - 1]} robot")
    if _dotted(scene):
        parts.append(f"{glyphs.walked} walked")
    if scene.route:
        parts.append(f"{glyphs.arrows[1]} route")
    meanings = {
        "marks": f"{glyphs.marks[0]} one mark   {glyphs.marks[1]} two marks",
        "stack": "numbers: depth in the stack",
        "cost": "numbers: moves to the target",
    }
    shown = [layer for layer, notes in scene.notes.items() if notes and layer not in _HIDDEN_LAYERS]
    parts += [meanings.get(layer, f"notes: {safe(layer)}") for layer in shown]
    return "   ".join(filter(None, parts))
