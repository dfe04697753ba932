"""The flags that settle how a maze file is read, for any command that reads one."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

from typer import Option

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


def with_read_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command a flag for each of `ReadOptions`, in place of its parameter `reading`.

    `reading` receives the flags that were given, as keywords for `load_maze`.
    """

    @wraps(command)
    def collect(**arguments: Any) -> None:
        flags = {name: arguments.pop(name) for name in _FLAGS}
        given = {name: value for name, value in flags.items() if value not in (None, False)}
        command(**arguments, reading=given)

    signature = inspect.signature(command)
    parameters = [p for p in signature.parameters.values() if p.name != "reading"]
    for name, (metavar, text) in _FLAGS.items():
        option = Option(f"--{name.replace('_', '-')}", metavar=metavar, help=text)
        parameters.append(
            inspect.Parameter(
                name,
                inspect.Parameter.KEYWORD_ONLY,
                default=None if metavar else False,
                annotation=Annotated[str | None, option] if metavar else Annotated[bool, option],
            )
        )
    collect.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    collect.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return collect
