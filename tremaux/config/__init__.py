"""A run's settings, from a YAML file and the flags that override it.

See docs/reference/configuration.md.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tremaux.backends.backend import Backend
from tremaux.config.document import read_document, without_version
from tremaux.config.fill import fill, locate
from tremaux.config.node import SECTIONS as SECTIONS
from tremaux.config.node import Node, Source, plain_key
from tremaux.config.overrides import Sections, apply_setting, set_value, spell_out
from tremaux.config.robots import is_real, kind_of, part_kinds, read_robot
from tremaux.config.sections import (
    ExplorerConfig,
    load_explorer_of,
    read_explorer,
    read_maze,
    read_mission,
)
from tremaux.config.sim import SimKeys
from tremaux.log.plain import to_plain
from tremaux.programs.explorers import split_name
from tremaux.robot.errors import InputError
from tremaux.robot.interface import Capabilities, Robot
from tremaux.robot.mission import Brief, Mission
from tremaux.robot.mouse import Explorer
from tremaux.sim.maze import Maze
from tremaux.sim.mission import brief_for, brief_in

DEMO = "demo"

_HOMES = {
    **dict.fromkeys(("file", "generate", "grid"), "maze"),
    **dict.fromkeys(("kind", "port", "baud", "false_wall", "missed_wall", "model"), "robot"),
    **dict.fromkeys(("line_end", "sense", "forward"), "robot"),
    **dict.fromkeys(("program", "actions"), "sim"),
    **dict.fromkeys(Mission.__dataclass_fields__, "mission"),
}
_FLAGS = {
    "--maze": "maze.file",
    "--explorer": "explorer.name",
    "--robot": "robot.kind",
    "--port": "robot.port",
    "--baud": "robot.baud",
    "--replay": "robot.log",
    "--model": "robot.model",
    "--firmware": "robot.firmware",
    "--profile": "mission.profile",
    "--time-limit": "mission.time_limit_s",
}
_PORT_FLAGS = ("--port", "--baud")
_NOT_REPLAY = {"--robot", *_PORT_FLAGS}


@dataclass(frozen=True)
class Config:
    maze: Maze | None
    explorer: ExplorerConfig
    robot: Backend
    mission: Mission | None
    resolved: dict[str, Any]
    """The settings in full, as a log records them."""
    sections: Sections
    sim: SimKeys | None = None

    @property
    def files(self) -> list[str]:
        """Those that it was read from or names, which no output may replace."""
        maze, robot = self.resolved["maze"] or {}, self.resolved["robot"]
        kinds = self.explorer.name, robot["kind"], *part_kinds(robot)
        code = (split_name(name)[0] for name in kinds)
        named = (name for node in self.sections.values() for name in _files_behind(node))
        return [name for name in (maze.get("file"), robot.get("log"), *code, *named) if name]

    @property
    def profile_name(self) -> str:
        """The name that the time model was given by, if any."""
        node = self.sections["mission"].mapping().get("profile")
        return Path(node.text()).stem if node and node.word() else ""

    def load_explorer(self) -> Explorer:
        return load_explorer_of(self.explorer, self.sections["explorer"])

    def brief(self, robot: Robot) -> Brief:
        """The mission for this robot. An error names the key that is at fault."""
        try:
            return brief_for(self.mission, robot, self.maze)
        except InputError as error:
            raise _blame_mission(self.sections["mission"], error) from None


def _files_behind(node: Node) -> Iterator[str]:
    yield node.source.name
    if isinstance(node.value, dict):
        yield from (name for entry in node.value.values() for name in _files_behind(entry))
    elif (node.word() or "").endswith((".yaml", ".yml")):
        yield str(node.path())


def configure(
    file: str | None,
    flags: Mapping[str, object] = {},
    settings: Iterable[str] = (),
    reading: Mapping[str, object] = {},
    explorer: str | None = None,
) -> Config:
    """From a file or, with none, the demo's maze. `explorer` is the default one."""
    sections = read_sections(file) if file else {}
    if explorer and "explorer" not in sections:
        set_value(sections, "explorer.name", Node(explorer, Source("the command line")))
    return load_config(sections, flags, settings, demo=not file, reading=reading)


def read_sections(path: Path | str) -> Sections:
    """From a user's file, or from the name of a config that ships."""
    if split_name(str(path))[0].lower().endswith(".py"):
        raise InputError(f"{path} is Python, not a YAML config. An explorer goes after --explorer.")
    root = read_document(locate(Node(str(path), Source("CONFIG")), "."), [*SECTIONS, *_HOMES])
    root = without_version(root, 1)
    for key, node in root.mapping().items():
        if home := _HOMES.get(plain_key(key)):
            raise node.error(f"unknown key here. It belongs, indented, under `{home}:`.")
    return {name: spell_out(name, node) for name, node in root.mapping(SECTIONS).items()}


def load_config(
    sections: Sections,
    flags: Mapping[str, object] = {},
    settings: Iterable[str] = (),
    maze: Maze | None = None,
    demo: bool = False,
    reading: Mapping[str, object] = {},
) -> Config:
    """Check `sections` with `flags` (such as `--port`) and then each `--set` laid over them.

    `reading` holds the flags that settle how a maze file is read. If no maze is named,
    it is `maze` or, with `demo` and a simulated robot, the demo's.
    """
    sections, settings = dict(sections), list(settings)
    _apply_flags(sections, flags)
    _apply_reading(sections, reading)
    for setting in settings:
        key = plain_key(setting.partition("=")[0])
        if key in _HOMES:
            raise InputError(f"--set: unknown key {key!r}. Did you mean '{_HOMES[key]}.{key}'?")
        apply_setting(sections, setting)
    source = next((node.source for node in sections.values()), Source("the command line"))
    Node(sections, source).mapping(SECTIONS)
    for name in "explorer", "robot", "mission":
        sections.setdefault(name, Node({}, source, key=name))
    kind, robot = read_robot(sections["robot"])
    if demo and robot.simulates and not maze:
        given = sections["maze"].mapping() if "maze" in sections else {}
        if not given.keys() & {"file", "grid"}:
            sections["maze"] = Node(
                read_sections(DEMO)["maze"].mapping() | given, source, key="maze"
            )
    stored_maze = None
    if "maze" in sections:
        maze, stored_maze = read_maze(sections["maze"])
    explorer = read_explorer(sections["explorer"])
    mission = read_mission(sections["mission"]) if sections["mission"].value else None
    if mission and kind != "replay":
        # Find what is wrong with the mission before any robot is woken.
        try:
            brief_in(maze, mission, Capabilities(marker=True))
        except InputError as error:
            raise _blame_mission(sections["mission"], error) from None
    resolved = {
        "maze": stored_maze,
        "explorer": explorer.plain(),
        "robot": {"kind": kind, **robot.plain()},
    }
    sim = fill(SimKeys, sections["sim"]) if "sim" in sections else None
    return Config(maze, explorer, robot, mission, to_plain(resolved), sections, sim)


def _apply_flags(sections: Sections, flags: Mapping[str, object]) -> None:
    given = {flag: str(value) for flag, value in flags.items() if value is not None}
    for flag, key in _FLAGS.items():
        if flag not in given:
            continue
        if kind := _kind_for(flag, sections.get("robot")):
            if rivals := given.keys() & ({"--robot"} if kind == "serial" else _NOT_REPLAY):
                raise InputError(f"{min(rivals)} and {flag} name different robots. Give one.")
            set_value(sections, "robot.kind", Node(kind, Source(flag)))
        set_value(sections, key, Node(given[flag], Source(flag)))


def _kind_for(flag: str, robot: Node | None) -> str | None:
    """The kind of robot that a flag puts in the config's place. A real one only changes port."""
    if flag == "--replay":
        return None if robot and kind_of(robot.mapping()) == "replay" else "replay"
    return "serial" if flag in _PORT_FLAGS and not (robot and is_real(robot)) else None


def _apply_reading(sections: Sections, reading: Mapping[str, object]) -> None:
    from_file = "maze" in sections and "generate" not in sections["maze"].mapping()
    for option, value in reading.items():
        node = Node(str(value), Source(f"--{option.replace('_', '-')}"))
        # A start or goal settles an ambiguous file, and is the mission's with or without one.
        if option in ("start", "goal"):
            set_value(sections, f"mission.{option}", node)
            if from_file and re.fullmatch(r"\W*\d+\W+\d+\W*", str(value)):
                set_value(sections, f"maze.{option}", node)
        elif from_file:
            set_value(sections, f"maze.{option}", node)
        else:
            raise node.error("this says how to read a maze file, and none is named. Add --maze.")


def _blame_mission(section: Node, error: InputError) -> InputError:
    entries = section.mapping()
    named = sorted((str(error).find(key), key) for key in entries if key in str(error))
    if not named and "size" in entries:
        return entries["size"].error(f"{error} Set the mission's start and goal too, or drop size.")
    return (entries[named[0][1]] if named else section).error(str(error))
