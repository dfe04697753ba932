"""The flags that settle how a maze file is read, for any command that reads one."""

import inspect
from typing import Annotated, Any

from typer import Option

from tremaux.cli.options import with_flags

_FLAGS = {
    "format": ("FAMILY", "Read as posts, blocks, masks or num, even if it looks cut off."),
    "wall": ("SYMBOLS", "What stands for a wall, such as 0, '#' or white."),
    "start": ("X,Y", "The start, counted from 0,0 in the south-west."),
    "goal": ("X,Y", "The goal, counted likewise."),
    "start_mark": ("SYMBOL", "What marks the start."),
    "goal_mark": ("SYMBOL", "What marks each goal."),
    "collapse": (None, "Turn a block drawing of thin walls into its cells."),
    "unknown": ("wall|open", "What a wall drawn as unknown counts as."),
    "bits": ("ORDER", "The sides of a mask's bits, lowest first, such as NESW."),
}


def _given(**flags: Any) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value not in (None, False)}


def _flag(name: str, metavar: str | None, text: str) -> inspect.Parameter:
    option = Option(f"--{name.replace('_', '-')}", metavar=metavar, help=text)
    return inspect.Parameter(
        name,
        inspect.Parameter.KEYWORD_ONLY,
        default=None if metavar else False,
        annotation=Annotated[str | None, option] if metavar else Annotated[bool, option],
    )


_given.__signature__ = inspect.Signature([_flag(k, *v) for k, v in _FLAGS.items()])  # type: ignore[attr-defined]

with_read_options = with_flags("reading", _given)
"""Gives a command a flag for each of `ReadOptions`. Its `reading` gets keywords for `load_maze`."""
