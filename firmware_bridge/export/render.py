"""Fills in the templates of generated sources.

They are code, so nothing is escaped by default: a user's text must pass through `literal`, or be
cut down to letters and digits first.
"""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jinja2 import Environment


def render(file: str, /, **values: object) -> str:
    return _environment().get_template(f"{file}.jinja").render(values)


def braces(items: Iterable[object]) -> str:
    """A C++ initialiser. Lists within it nest."""
    parts = (braces(item) if isinstance(item, list) else str(item) for item in items)
    return "{" + ", ".join(parts) + "}"


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["literal"] = repr
    environment.filters["braces"] = braces
    return environment
