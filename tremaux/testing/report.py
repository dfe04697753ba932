"""What a failed check prints. Its drawings are ASCII, to survive any terminal or CI log."""

from dataclasses import fields, replace
from textwrap import indent

from tremaux.log.scene import Scene, Spot, spot_of
from tremaux.robot.compass import Cell, Heading
from tremaux.robot.mission import Mission
from tremaux.sim.maze import Maze
from tremaux.terminal.drawing import ASCII, Mark, draw

_MOVES_LISTED = 10
MAX_PASTED_SIZE = 64


def walk_drawing(scene: Scene, path: list[Cell]) -> str:
    """The maze or the map, with the move at which each cell was first entered."""
    scene.notes, scene.route, scene.path = {}, None, path
    first = {cell: move for move, cell in reversed(list(enumerate(path)))}
    letters = dict.fromkeys(scene.goals, "G") | {path[0]: "S"}
    marks: dict[Spot, Mark] = {}
    for cell, move in first.items():
        label = letters.get(cell) or (str(move) if move < 100 else ".")
        marks[spot_of(cell)] = label + "@" * (cell == path[-1]), ""
    scene.cell = path[-1]
    drawing, cut = draw(scene, ASCII, 132, 65, marks)
    cells = " ".join(f"({x},{y})" for x, y in path[: _MOVES_LISTED + 1])
    cells += " ..." * (len(path) > _MOVES_LISTED + 1)
    lines = [
        drawing.plain,
        *["Only the part round @ is drawn."] * cut,
        "S start, G goal, @ where it ended. A number is the move that first entered that cell.",
        f"Facing {scene.brief.heading}, it walked {cells}",
    ]
    return indent("\n".join(lines), "    ")


def pasteable_test(
    check: str, explorer: str, maze: Maze, mission: Mission, arguments: list[str]
) -> str:
    """A function that calls `check` with the explorer, the maze, the mission and `arguments`."""
    if not maze.goals:
        mission = replace(mission, goal=None)
    if maze.heading is not Heading.NORTH:  # a drawing does not show the heading
        mission = replace(mission, heading=str(maze.heading))
    given = [
        f"{field.name}={value!r}".replace("'", '"').replace("=Profile(", "=tremaux.Profile(")
        for field in fields(Mission)
        if (value := getattr(mission, field.name)) != field.default
    ]
    if given:
        arguments = [f"mission=tremaux.Mission({', '.join(given)})", *arguments]
    return "\n".join(
        [
            "def test_the_maze_that_failed():",
            '    maze = tremaux.parse_maze("""',
            indent(str(maze), " " * 8),
            '    """)',
            f"    {check}({', '.join([explorer, 'maze', *arguments])})",
        ]
    )


def own_frames(error: BaseException | None) -> BaseException | None:
    """The error, with a traceback that begins in the user's code."""
    if error is None:
        return None
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__name__", "").startswith("tremaux."):
        frames = frames.tb_next
    return error.with_traceback(frames or error.__traceback__)
