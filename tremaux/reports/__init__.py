"""Renders Jinja2 templates of HTML and XML. Those of bench's and grade's pages are in this folder.

Every value is escaped, and its control characters are spelled out, unless it is marked `safe`.
"""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from tremaux.robot.text import safe
from tremaux.version import __version__

if TYPE_CHECKING:
    from jinja2 import Environment

_FOLDER = Path(__file__).parent


def render(template: str | Path, /, **values: object) -> str:
    """`template` is a name in this folder, or the whole path of a template elsewhere."""
    path = _FOLDER / template
    return _environment(path.parent).get_template(path.name).render(values)


@cache
def _environment(folder: Path) -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined  # slow to import

    environment = Environment(
        loader=FileSystemLoader(folder),
        autoescape=True,
        finalize=lambda value: value if hasattr(value, "__html__") else safe(value),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals["version"] = __version__
    environment.policies["json.dumps_kwargs"] = {}  # or `tojson` would sort the keys
    return environment
