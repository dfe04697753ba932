"""Prints scenes and results."""

from collections.abc import Iterable, Mapping
from itertools import pairwise

from rich.console import Console
from rich.text import Text

from tremaux.log.scene import Scene, Spot
from tremaux.robot.compass import Cell, heading_between
from tremaux.robot.events import FAULTS
from tremaux.robot.result import Result
from tremaux.sim.maze import Maze
from tremaux.terminal.console import console, has_unicode, safe
from tremaux.terminal.drawing import ASCII, UNICODE, Mark, draw, legend

MAX_CELLS_A_SIDE = 128
"""A larger maze is drawn in part."""
_MAX_LISTED = 5


def picture(
    scene: Scene, out: Console, rows: int | None = None, extra: Mapping[Spot, Mark] = {}
) -> Text:
    """The drawing and its legend, as wide as `out` allows."""
    glyphs = UNICODE if has_unicode() else ASCII
    columns = out.width if out.is_terminal else 2 * MAX_CELLS_A_SIDE + 2
    text, cut = draw(scene, glyphs, columns, rows or 2 * MAX_CELLS_A_SIDE + 1, extra)
    text.append(f"\n{legend(scene, glyphs)}", "dim")
    if cut:
        text.append(f"\nOnly the part round {scene.cell or scene.brief.start} fits.", "dim")
    return text


def print_scene(scene: Scene, extra: Mapping[Spot, Mark] = {}) -> None:
    out = console()
    out.print(picture(scene, out, extra=extra))


def print_maze(maze: Maze, route: Iterable[Cell] = (), extra: Mapping[Spot, Mark] = {}) -> None:
    """A maze with no run in it. `extra` is drawn over all else."""
    scene = Scene(maze)
    scene.route = tuple(route)
    print_scene(scene, extra)


def print_summary(result: Result, scene: Scene, details: Mapping[str, object] = {}) -> None:
    rows: dict[str, object] = {"moves": result.moves, "turns": result.turns}
    if result.moves_to_goal not in (None, result.moves):
        rows["moves"] = f"{result.moves}, of which {result.moves_to_goal} to the goal"
    if scene.path:
        area = f" of {scene.maze.width * scene.maze.height}" if scene.maze else ""
        rows["cells seen"] = f"{len(set(scene.path))}{area}"
    if route := _route_against_shortest(result, scene):
        rows["route"] = route
    if result.unconfirmed:
        passages = [f"{a} to {b}" for a, b in result.unconfirmed]
        rows["unconfirmed"] = f"never driven: {_listed(passages, ', ')}"
    if result.route_seconds:
        rows["route time"] = f"{result.route_seconds:.2f} s at full speed, by the time model"
    if result.seconds is not None:
        rows["run time"] = f"{result.seconds:.1f} s"
    if result.firmware:
        rows["firmware"] = result.firmware
    if scene.restarts:
        rows["restarts"] = f"{scene.restarts}, each after the map was corrected"
    if scene.motions_with_contact:
        rows["touches"] = f"the body touched a wall in {scene.motions_with_contact} of its motions"
    if scene.misreads:
        rows["misreads"] = _misreads(scene)
    out = console()
    headline = Text(result.outcome, "bold green" if result.succeeded else "bold red")
    if not (result.outcome in FAULTS and out.is_terminal):  # there it would show twice
        headline += Text(f"  {safe(result.message.splitlines()[0])}", "not bold default")
    out.print(headline)
    for label, value in {**rows, **details}.items():
        out.print(Text.assemble((f"  {label:<10} ", "dim"), safe(value)))


def _route_against_shortest(result: Result, scene: Scene) -> str:
    shortest = result.shortest_moves
    if result.route is None:
        if shortest is not None:
            return f"none found; the shortest has {shortest} moves"
        return "the maze has none" if scene.maze and scene.goals else ""
    found = len(result.route) - 1
    moves = f"{found} move{'s' * (found != 1)}"
    for a, b in pairwise(result.route) if scene.maze else ():
        if scene.maze and scene.maze.wall(a, heading_between(a, b)):
            return f"{moves}, but it crosses the wall between {a} and {b}"
    if shortest is None:
        return moves
    if found <= shortest:
        return f"{moves}, {'the' if found == shortest else 'under the'} shortest"
    return f"{moves}, {found - shortest} more than the shortest ({shortest})"


def _misreads(scene: Scene) -> str:
    walls = dict.fromkeys(scene.misreads)
    return _listed([f"{'false' if wall else 'missed'} wall {to} of {at}" for at, to, wall in walls])


def _listed(lines: list[str], between: str = "\n" + " " * 13) -> str:
    more = [f"and {len(lines) - _MAX_LISTED} more"] * (len(lines) > _MAX_LISTED)
    return between.join(lines[:_MAX_LISTED] + more)
