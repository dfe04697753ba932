"""The manual's reference pages, from the code and its docstrings. To bring them up to date:

python -m tests.docs.reference
"""

from pathlib import Path

from tests.docs.api import api
from tests.docs.commands import commands
from tests.docs.keys import config, description_keys
from tests.docs.markdown import wrap
from tests.docs.parts import parts

FOLDER = Path(__file__).parents[2] / "docs" / "reference"
PAGES = {
    "commands.md": commands,
    "config.md": config,
    "description-keys.md": description_keys,
    "parts.md": parts,
    "api.md": api,
}
NOTICE = "<!-- Generated from the code by `python -m tests.docs.reference`. Do not edit. -->"


def page(name):
    return "\n\n".join([NOTICE, *map(wrap, filter(None, PAGES[name]()))]) + "\n"


if __name__ == "__main__":
    for name in PAGES:
        (FOLDER / name).write_text(page(name), "utf-8", newline="\n")
