"""`tremaux maze route`, and the routes that `tremaux maze info --profile` shows."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from tremaux.cli.maze_options import with_read_options
from tremaux.cli.options import NewFile, Overwrite, SourceMaze, option, switch
from tremaux.files import write_atomically
from tremaux.robot.errors import InputError, suggest
from tremaux.robot.planning import Profile
from tremaux.sim.formats import load_maze
from tremaux.sim.formats.options import ReadKeywords
from tremaux.sim.maze import Maze
from tremaux.terminal.console import say, warn

if TYPE_CHECKING:
    from tremaux.sim.routes import TimedRoute

_HELP = "The time model: champion, ukmarsbot, or a YAML file."
ProfileName = Annotated[str | None, Option("--profile", metavar="NAME", help=_HELP)]
_FORMATS = {"json": "json", "c": "c", "h": "c", "cpp": "c", "hpp": "c", "ino": "c"}


@with_read_options
def route(
    file: SourceMaze,
    profile: str = option("NAME", _HELP, default="champion"),
    shortest: bool = switch("--shortest", "The quickest of the routes with fewest moves."),
    output: NewFile = "-",
    to: str | None = option("FORMAT", "json or c. By default the file's suffix decides."),
    overwrite: Overwrite = False,
    *,
    reading: ReadKeywords,
) -> None:
    """Export the fastest route as a motion list, in JSON or as a C array."""
    from tremaux.log import check_writable
    from tremaux.sim import routes

    wanted = (to or Path(output).suffix[1:] or "json").lower()
    if wanted not in _FORMATS:
        raise InputError(
            f"a route cannot be written as {wanted!r}. {suggest(wanted, ['json', 'c'])}"
        )
    if output != "-":
        check_writable(Path(output), overwrite, inputs=[file, profile])
    plan = routes.shortest if shortest else routes.fastest
    found = plan(load_maze(file, **reading), _load(profile))
    if found is None:
        warn(f"No route reaches the goal of {file}.")
        raise typer.Exit(1)
    text = found.to_c() if _FORMATS[wanted] == "c" else found.to_json()
    if output == "-":
        say(text.rstrip())
        return
    write_atomically(output, text)
    say(f"Wrote {output}: {found}.")


def timed_routes(maze: Maze, name: str | None) -> "dict[str, TimedRoute | None]":
    """The shortest and the fastest route, or nothing if no profile is named."""
    if name is None:
        return {}
    from tremaux.sim import routes

    profile = _load(name)
    return {"shortest": routes.shortest(maze, profile), "fastest": routes.fastest(maze, profile)}


def route_facts(found: "dict[str, TimedRoute | None]") -> dict[str, object]:
    return {name: timed and timed.facts() for name, timed in found.items()}


def print_routes(found: "dict[str, TimedRoute | None]") -> None:
    from tremaux.log.scene import Scene
    from tremaux.terminal.show import print_scene

    for name, timed in found.items():
        if timed:
            say(f"\nThe {name} route: {timed}")
            scene = Scene(timed.maze)
            scene.route = tuple(timed.cells)
            print_scene(scene)


def _load(name: str) -> Profile:
    from tremaux.config.fill import load

    return load(Profile, name, "--profile")
