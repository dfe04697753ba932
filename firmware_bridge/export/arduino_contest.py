"""Writes mission.h, which tells the Arduino firmware what contest to run by itself."""

from dataclasses import replace
from math import ceil, prod

from tremaux.firmware_bridge.export.arduino_config import best_style, config_header
from tremaux.firmware_bridge.export.entry import Entry
from tremaux.firmware_bridge.export.render import braces, render
from tremaux.robot.compass import Heading
from tremaux.robot.contest.record import mission_bytes
from tremaux.robot.description import RobotDescription
from tremaux.robot.description.boards import AVR_BOARDS, SMALL_BOARDS
from tremaux.robot.errors import InputError, suggest
from tremaux.robot.explorers import BUILT_IN
from tremaux.robot.explorers.order import ways_of
from tremaux.robot.planning.profile import STYLES, Profile

EXPLORERS = ("tremaux", "stack", "flood", "prove", "fastest")
MISSION_KEYS = ("size", "start", "heading", "goal", "time_limit_s", "profile")
"""Those that reach the firmware."""

_MAX_CELLS = 16 * 16  # what fits an Uno's 2 KB of RAM, and the full planner's 72 KB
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
    config = config_header(description, name, style)
    return {"config.h": config, "mission.h": _mission_header(description, entry)}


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
    return render(
        "mission.h",
        width=width,
        height=height,
        mission=mission_bytes(entry.brief),
        explorer=_declaration(entry, full),
        time_limit_s=min(ceil(entry.time_limit_s), _MAX_TIME // 2),
        start_stop_ms=ceil(1000 * stop_s),
        max_runs=min(rules.max_runs or 200, 200),
        full_planner=full,
        profile=profile_initialiser(entry.profile),
        leg_times=leg_times(entry.profile, max(entry.size), width * height),
    )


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
        fields = [way.name.title() for way in ways], str(isinstance(ways[0], Heading)).lower()
        arguments += f", Order{braces(fields)}"
    return f"{name.title()}<Mouse> explorer({arguments})"


def profile_initialiser(profile: Profile) -> str:
    style = f"tremaux::solver::Style::{profile.style.title()}"
    rest = ", ".join(repr(float(getattr(profile, key))) for key in _PROFILE_KEYS.split())
    return f"{{\n    {float(profile.cell_mm)!r}, {style},\n    {rest}}}"


def leg_times(profile: Profile, longest: int, cells: int) -> list[int]:
    """The time of a straight of 1 to `longest` cells and its corner.

    They are scaled so that the slowest route, with a corner in every cell, just fits in 16 bits.
    """
    lengths = range(1, longest + 1)
    if profile.style == "pivot":
        seconds = [profile.straight_seconds(2 * n) + profile.pivot_90_ms / 1000 for n in lengths]
    else:
        # No quicker than a cell of straight, or two short legs in line would beat one long one.
        corner_s = max(profile.small_90_ms / 1000, profile.straight_seconds(2))
        seconds = [profile.straight_seconds(2 * n - 2) + corner_s for n in lengths]
    return [round(each / seconds[0] * (_MAX_TIME // (cells + 1) - 1)) for each in seconds]
