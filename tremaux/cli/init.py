"""`tremaux init`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from tremaux.config.fill import SHIPPED
from tremaux.robot.errors import InputError
from tremaux.sim.formats import posts_text
from tremaux.sim.formats.text import write_atomically
from tremaux.sim.generators import generate_maze
from tremaux.terminal.console import say


def init(
    folder: Annotated[Path, Argument(metavar="[DIR]", help="Where to put them.")] = Path(),
) -> None:
    """Write a starter config, explorer, maze and test."""
    starter = sorted(path for path in (SHIPPED / "starter").iterdir() if path.is_file())
    files = {path.name: path.read_text("utf-8") for path in starter}
    files["maze.txt"] = posts_text(generate_maze("contest", 16, seed=1))
    try:
        if taken := [name for name in files if (folder / name).exists()]:
            raise InputError(
                f"{folder / taken[0]} already exists, so nothing was written. Name a new folder."
            )
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}.") from None
    for name, text in files.items():
        write_atomically(folder / name, text)
        say(f"wrote {folder / name}")
    where = "" if folder == Path() else f", in {folder}"
    say(f"\nNext{where}:\n  tremaux run tremaux.yaml --watch\n  pytest")
