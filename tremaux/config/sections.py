"""The `maze`, `explorer` and `mission` sections."""

import re
import sys
from dataclasses import dataclass, field, fields, replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from tremaux.config.fill import fill
from tremaux.config.node import Node
from tremaux.log.plain import to_plain
from tremaux.programs.explorers import (
    MMS_PREFIX,
    OptionError,
    built_in_name,
    load_explorer,
    split_name,
)
from tremaux.robot.compass import Cell, Heading
from tremaux.robot.explorers import BUILT_IN
from tremaux.robot.mission import GoalName, Mission
from tremaux.robot.mouse import Explorer
from tremaux.robot.planning import Profile
from tremaux.sim.formats import ReadOptions, load_maze, parse_maze
from tremaux.sim.generators import KINDS, generate_maze
from tremaux.sim.maze import Maze

MAZE_SOURCES = ("file", "generate", "grid")
_CELL = r"\(?(-?\d{1,9}), ?(-?\d{1,9})\)?"
_READ_OPTIONS = [option.name for option in fields(ReadOptions)]
_count = partial(Node.integer, least=0)


@dataclass(frozen=True)
class GeneratedKeys:
    generate: Literal[tuple(KINDS)]  # type: ignore[valid-type]
    """The kind of maze."""
    size: Annotated[Cell | int, Node.size] = (16, 16)
    """The width and height in cells."""
    seed: Annotated[int, _count] = 0
    """The random seed."""


def read_maze(node: Node) -> tuple[Maze, dict[str, Any]]:
    """The maze, and the section as a log records it."""
    entries = node.mapping([*MAZE_SOURCES, "size", "seed", *_READ_OPTIONS])
    sources = [key for key in MAZE_SOURCES if key in entries]
    if len(sources) != 1:
        raise node.error("give exactly one of `file`, `generate` and `grid`.")
    source = entries.pop(sources[0])
    for key, entry in entries.items():
        if (key in ("size", "seed")) != (sources == ["generate"]):
            hint = f" Use mission.{key}." if key in ("start", "goal") else ""
            raise entry.error(f"this key does not go with `{sources[0]}`.{hint}")
    if sources == ["generate"]:
        keys = vars(fill(GeneratedKeys, node))
        with entries.get("size", source).blamed():
            return generate_maze(*keys.values()), keys
    options = read_options(replace(node, value=entries))
    with source.blamed():
        if sources == ["file"]:
            path = source.path()
            return load_maze(path, **options), {"file": path.absolute(), **options}
        text = _grid_text(source)
        return replace(parse_maze(text, **options), name="inline grid"), {"grid": text, **options}


def read_options(node: Node) -> dict[str, Any]:
    """The keywords for `load_maze` that it gives."""
    given = node.mapping(_READ_OPTIONS)
    return {name: value for name, value in vars(fill(ReadOptions, node)).items() if name in given}


def _grid_text(node: Node) -> str:
    """An inline maze as a file would hold it, so that one reader serves both."""
    if isinstance(node.value, str):
        return node.value
    rows = node.items()
    if not rows or not isinstance(rows[0].value, list):
        return "\n".join(row.text() for row in rows)
    for number, row in enumerate(rows, 1):
        if len(row.items()) != len(rows[0].items()):
            raise row.error(
                f"row {number} has {len(row.items())} squares; row 1 has {len(rows[0].items())}."
            )
    return "[" + ",\n".join(f"[{', '.join(s.text() for s in row.items())}]" for row in rows) + "]"


@dataclass(frozen=True)
class ExplorerConfig:
    name: str
    options: dict[str, Any] = field(default_factory=dict)

    def load(self) -> Explorer:
        return load_explorer(self.name, **self.options)

    def plain(self) -> dict[str, Any]:
        return {"name": self.name, **to_plain(self.options)}


def read_explorer(node: Node) -> ExplorerConfig:
    """Nothing is imported yet: that runs the user's code, which only a run should do."""
    entries = node.mapping()
    label = entries.pop("name", Node("tremaux", node.source))
    name = label.text().strip()
    source, function = split_name(name)
    options = {key: entry.plain() for key, entry in entries.items()}
    if built_in_name(name) in BUILT_IN:
        name = built_in_name(name)
    elif name.startswith(MMS_PREFIX):
        folder = entries["dir"].path() if "dir" in entries else label.source.folder
        if "dir" in entries or folder != Path():
            options["dir"] = str(folder.absolute())
    elif source.lower().endswith(".py"):
        name = f"{label.path(source).absolute()}:{function}".removesuffix(":")
    elif source and str(folder := label.source.folder.absolute()) not in sys.path:
        sys.path.append(str(folder))
    return ExplorerConfig(name, options)


def load_explorer_of(config: ExplorerConfig, node: Node) -> Explorer:
    """Load it, and point at the line to blame if that fails."""
    entries = node.mapping()
    with entries.get("name", node).blamed():
        try:
            return config.load()
        except OptionError as error:
            raise entries.get(error.option, node).error(str(error)) from None


def read_mission(node: Node) -> Mission:
    given = node.mapping(Mission.__dataclass_fields__)
    entries = {
        k: e
        for k, e in given.items()
        if e.word() != "auto" and (e.value is not None or k == "goal")
    }
    return Mission(**vars(fill(MissionKeys, replace(node, value=entries))))


def _goal(node: Node) -> tuple[Cell, ...] | str:
    if node.value is None:
        return "none"
    if (node.word() or "").isalpha():
        return node.choice(["centre", "marker", "none"])
    first = node.value[0] if isinstance(node.value, list) and node.value else None
    if first and not isinstance(first.value, str):
        return tuple(cell.pair() for cell in node.items())
    # To YAML, [(7, 7), (8, 8)] is a list of four words.
    words = ",".join(cell.word() or "" for cell in node.items()) if first else node.word() or ""
    if not first:
        words = re.sub(r"[\[\]]", "", words.replace("],", ");"))
    if re.fullmatch(rf"{_CELL}([,;\s]+{_CELL})*", words) and not re.fullmatch(
        r"(\d+,){3,}\d+", words
    ):
        return tuple((int(x), int(y)) for x, y in re.findall(_CELL, words))
    return (node.pair("centre, marker, none, a cell such as [7, 7], or a list of cells"),)


def _size(node: Node) -> Cell | None:
    return None if node.word() in ("unknown", "none") else node.size()


@dataclass(frozen=True, kw_only=True)
class MissionKeys(Mission):
    """Mission's fields as a file gives them, where Python may give them in more ways."""

    size: Annotated[Cell | int | None, _size] = "auto"  # type: ignore[assignment]
    """`16`, `16x8` or `[16, 8]`. `unknown` keeps the size from the explorer."""
    heading: Heading | None = None
    goal: Annotated[tuple[Cell, ...] | Cell | GoalName, _goal] = "auto"
    """A cell, a list of cells, `centre`, `marker` (the robot senses it) or `none` (explore
    everything). With no maze, the default is the centre if `size` is given, else any marker.

    If the robot cannot sense a marker either, it is none.
    """
    max_moves: Annotated[int | None, _count] = None
    profile: Profile | None = None
