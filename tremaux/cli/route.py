"""`tremaux maze route`."""

from pathlib import Path

import typer

from tremaux.cli import options
from tremaux.cli.options import option, switch, with_read_options
from tremaux.files import write_atomically
from tremaux.robot.errors import InputError, suggest
from tremaux.robot.planning import Profile
from tremaux.sim.formats import load_maze
from tremaux.sim.formats.options import ReadKeywords
from tremaux.terminal.console import say, warn

_FORMATS = {"json": "json", "c": "c", "h": "c", "cpp": "c", "hpp": "c", "ino": "c"}


@with_read_options
def route(
    file: options.SourceMaze,
    profile: str = option("NAME", options.PROFILE_HELP, default="champion"),
    shortest: bool = switch("--shortest", "The quickest of the routes with fewest moves."),
    output: options.NewFile = "-",
    to: str | None = option("FORMAT", "json or c. By default the file's suffix decides."),
    overwrite: options.Overwrite = False,
    *,
    reading: ReadKeywords,
) -> None:
    """Export the fastest route as a motion list, in JSON or as a C array."""
    from tremaux.config.fill import load
    from tremaux.files import check_writable
    from tremaux.sim import routes

    wanted = (to or Path(output).suffix[1:] or "json").lower()
    if wanted not in _FORMATS:
        raise InputError(
            f"a route cannot be written as {wanted!r}. {suggest(wanted, ['json', 'c'])}"
        )
    if output != "-":
        check_writable(Path(output), overwrite, inputs=[file, profile])
    plan = routes.shortest if shortest else routes.fastest
    found = plan(load_maze(file, **reading), load(Profile, profile, "--profile"))
    if found is None:
        warn(f"No route reaches the goal of {file}.")
        raise typer.Exit(1)
    text = found.to_c() if _FORMATS[wanted] == "c" else found.to_json()
    if output == "-":
        say(text.rstrip())
        return
    write_atomically(output, text)
    say(f"Wrote {output}: {found}.")
