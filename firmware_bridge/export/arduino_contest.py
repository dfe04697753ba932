"""Writes mission.h, which tells the Arduino firmware what contest to run by itself."""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil, prod

from tremaux.firmware_bridge.export.arduino_config import best_style, config_header
from tremaux.firmware_bridge.export.entry import Entry
from tremaux.robot.compass import Heading
from tremaux.robot.description import RobotDescription
from tremaux.robot.description.boards import AVR_BOARDS, SMALL_BOARDS
from tremaux.robot.errors import InputError, suggest
from tremaux.robot.explorers import BUILT_IN
from tremaux.robot.explorers.order import ways_of
from tremaux.robot.motion import Style
from tremaux.robot.planning.profile import STYLES, Profile

EXPLORERS = ("tremaux", "stack", "flood", "prove", "fastest")
MISSION_KEYS = ("size", "start", "heading", "goal", "time_limit_s", "profile")
"""Those that reach the firmware."""

_MAX_CELLS = 16 * 16  # in 2 KB of RAM, and for the full planner in 72 KB
_MIN_STOP_S, _MAX_STOP_S = 2, 60
_MAX_TIME = 0xFFFF
_PROFILE_KEYS = (
    "top_mm_s accel_mm_s2 diagonal_mm_s diagonal_accel_mm_s2 turn_mm_s small_90_ms long_90_ms "
    "turn_180_ms turn_45_ms turn_135_ms diagonal_90_ms pivot_90_ms pivot_180_ms"
)
_CORNER_KEYS = "top_mm_s accel_mm_s2 turn_mm_s small_90_ms pivot_90_ms"


def headers(description: RobotDescription, name: str, entry: Entry) -> dict[str, str]:
    """Raises InputError for an entry that the board cannot hold."""
    style = min(entry.profile.style, best_style(description), key=STYLES.index)
    if style == "diagonal" and not _has_full_planner(description, entry):
        style = "curve"
    entry = replace(entry, profile=replace(entry.profile, style=style))
    config = contest_config(description, name, style)
    return {"config.h": config, "mission.h": _mission_header(description, entry)}


def contest_config(description: RobotDescription, name: str, style: Style) -> str:
    return config_header(description, name, style) + (
        "\n// It runs the contest of mission.h. An Uno or a Nano has no flash for the link as well."
        f"\n#define CONTEST\n#define HAS_LINK {int(description.board not in SMALL_BOARDS)}\n"
    )


def profile_keys(description: RobotDescription, entry: Entry) -> list[str]:
    """Those that this board's planner is given."""
    keys = _PROFILE_KEYS if _has_full_planner(description, entry) else _CORNER_KEYS
    return ["cell_mm", "style", *keys.split()]


def _has_full_planner(description: RobotDescription, entry: Entry) -> bool:
    return description.board not in AVR_BOARDS and prod(entry.size) <= _MAX_CELLS


def _mission_header(description: RobotDescription, entry: Entry) -> str:
    (width, height), rules = entry.size, entry.rules
    full = _has_full_planner(description, entry)
    if description.board in SMALL_BOARDS and width * height > _MAX_CELLS:
        raise InputError(
            f"the {description.pinout.title} has the RAM for a maze of {_MAX_CELLS} cells, "
            f"and not for {width} x {height}."
        )
    if (entry.brief.time_limit_s or 0) > _MAX_TIME // 2:
        raise InputError(f"on an Arduino, mission.time_limit_s is at most {_MAX_TIME // 2}.")
    stop_s = min(max(rules.start_stop_s, _MIN_STOP_S), _MAX_STOP_S)
    lines = [
        "// The contest that this robot runs by itself. `tremaux robot firmware` wrote this.",
        '#pragma once\n\n#include "TremauxSolver.h"\n#include "config.h"\n',
        f"typedef tremaux::solver::Map<{width}, {height}> Maze;",
        "// 'R', a version, the size, the start, its heading, and how many goal cells follow.",
        f"const uint8_t MISSION[] PROGMEM = {{{_listed(entry.mission)}}};",
        f"#define EXPLORER {_declaration(entry, full)}\n",
        f"const uint16_t TIME_LIMIT_S = {min(ceil(entry.time_limit_s), _MAX_TIME // 2)};",
        f"const uint16_t START_STOP_MS = {ceil(1000 * stop_s)};",
        f"const uint8_t MAX_RUNS = {min(rules.max_runs or 200, 200)};\n",
        *_planner(entry, full),
    ]
    return "\n".join(lines) + "\n"


def _declaration(entry: Entry, full_planner: bool) -> str:
    name, options = entry.explorer, dict(entry.options)
    if name not in EXPLORERS:
        advice = suggest(name, EXPLORERS) if name.isidentifier() or name in BUILT_IN else ""
        raise InputError(
            f"the Arduino firmware has no explorer {name!r}. {advice}".rstrip()
            + " An explorer in Python runs on a board with `tremaux robot firmware micropython`."
        )
    order = options.pop("order", None) if name in ("tremaux", "stack") else None
    if options:
        raise InputError(f"on an Arduino, {name} has no option {next(iter(options))!r}.")
    if name == "fastest":
        if not full_planner:
            raise InputError(
                "fastest needs 72 KB of RAM for its planner: a 32-bit board, and a maze of at "
                f"most {_MAX_CELLS} cells. Use prove, which proves the shortest route."
            )
        return "Fastest<Mouse, Planner> explorer(mouse, planner)"
    arguments = "mouse"
    if order is not None:
        if str(order).lower() == "random":
            raise InputError("on an Arduino the order cannot be random. Name four directions.")
        ways = ways_of(order)
        listed = ", ".join(way.name.title() for way in ways)
        arguments += f", Order{{{{{listed}}}, {str(isinstance(ways[0], Heading)).lower()}}}"
    return f"{name.title()}<Mouse> explorer({arguments})"


def _planner(entry: Entry, full: bool) -> Iterator[str]:
    if full:
        yield f"// The full planner takes {288 * prod(entry.size):,} bytes of RAM. With 0, speed"
        yield "// runs have no diagonals, and the explorer cannot be Fastest."
    yield f"#define FULL_PLANNER {int(full)}"
    if full:
        yield f"const tremaux::solver::Profile PROFILE = {profile_initialiser(entry.profile)};"
    yield "// For planCorners(): a straight of 1, 2, 3... cells and its corner, in arbitrary units."
    times = leg_times(entry.profile, max(entry.size), prod(entry.size))
    yield f"const uint16_t LEG_TIMES[] PROGMEM = {{{_listed(times)}}};"


def profile_initialiser(profile: Profile) -> str:
    style = f"tremaux::solver::Style::{profile.style.title()}"
    rest = ", ".join(repr(float(getattr(profile, key))) for key in _PROFILE_KEYS.split())
    return f"{{\n    {float(profile.cell_mm)!r}, {style},\n    {rest}}}"


def leg_times(profile: Profile, longest: int, cells: int) -> list[int]:
    """In units so fine that a route with a corner in every cell only just fits in 16 bits."""
    lengths = range(1, longest + 1)
    if profile.style == "pivot":
        seconds = [profile.straight_seconds(2 * n) + profile.pivot_90_ms / 1000 for n in lengths]
    else:
        # No quicker than a cell of straight, or two short legs in line would beat one long one.
        corner_s = max(profile.small_90_ms / 1000, profile.straight_seconds(2))
        seconds = [profile.straight_seconds(2 * n - 2) + corner_s for n in lengths]
    return [round(each / seconds[0] * (_MAX_TIME // (cells + 1) - 1)) for each in seconds]


def _listed(numbers: bytes | list[int]) -> str:
    return ", ".join(map(str, numbers))
