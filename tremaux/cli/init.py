"""`tremaux init`."""

import os
import runpy
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Argument

from tremaux.config.fill import SHIPPED
from tremaux.robot.errors import InputError
from tremaux.runtime.api import call, job_of
from tremaux.sim.formats import posts_text
from tremaux.sim.formats.text import write_atomically
from tremaux.sim.generators import generate_maze
from tremaux.sim.maze import Maze
from tremaux.terminal.console import say

_LOG = "recorded.jsonl"


def init(
    folder: Annotated[Path, Argument(metavar="DIR", help="Where to put them.")] = Path(),
) -> None:
    """Write a starter config, explorer, maze, tests and recorded run."""
    starter = sorted(path for path in (SHIPPED / "starter").iterdir() if path.is_file())
    files = {path.name: path.read_text("utf-8") for path in starter}
    maze = generate_maze("contest", 16, seed=1)
    files["maze.txt"] = posts_text(maze)
    try:
        if taken := [name for name in [*files, _LOG] if os.path.lexists(folder / name)]:
            raise InputError(
                f"{folder / taken[0]} already exists, so nothing was written. Name a new folder."
            )
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}.") from None
    for name, text in files.items():
        write_atomically(folder / name, text)
        say(f"wrote {folder / name}")
    _record(maze, folder / _LOG)
    say(f"wrote {folder / _LOG}")
    where = "" if folder == Path() else f", in {folder}"
    tests = "pytest" if find_spec("pytest") else "pip install pytest, then: pytest"
    say(f"\nNext{where}:\n  tremaux run tremaux.yaml --watch\n  {tests}")


def _record(maze: Maze, path: Path) -> None:
    """Run the starter explorer, so that the starter tests have a log to replay."""
    explorer = runpy.run_path(str(SHIPPED / "starter" / "my_mouse.py"))["explore"]
    name = "my_mouse.py:explore"
    job = job_of(explorer, maze, None, None)
    call(replace(job, name=name, config={"explorer": {"name": name}}), path)
