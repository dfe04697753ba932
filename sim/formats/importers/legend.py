"""What the symbols of a block maze stand for."""

import re
from collections import Counter
from typing import NamedTuple

from tremaux.robot.errors import InputError
from tremaux.sim.formats.endpoints import GOAL_NAMES, START_NAMES
from tremaux.sim.formats.importers.table import Table, border
from tremaux.sim.formats.options import advise
from tremaux.sim.formats.reading import Reading, listed, no_maze, quote

# Each list is in order of preference.
_WALLS = [*"#█▓■⬛🧱%▒1xw*|+@", "-1", "black"]
_LINES = set("+-|")
_FLOORS = {*" .0o_-·░□⬜", "white"}
_STARTS = [*"sap2@^>v<🟩", "green"]
_GOALS = [*"gfeb34t9x$d🟥", "red"]
MARKS = frozenset("sapgfeb234")
_MAX_GOALS = 16
"""A symbol that is commoner is no mark, unless it is G or red."""
COLOURS = "white", "black", "green", "red"
_PLAIN_LEGENDS = ("0", "1", "s", "g"), COLOURS
"""Floor, wall, start and goal. Where no other symbol occurs, a mark is one however common it is."""

_ROLES = {"wall": "walls?|blocked|obstacles?", "start": START_NAMES, "goal": GOAL_NAMES}
_NUMBERED_TITLE = re.compile(r"\b(?:maze|level|test|run|trial|example|step|case|no\.) ?#?\w\b")
_CLAUSE_END = r"(?= *(?:[,;](?! *\d)|[\n)#/]|$|\w+ ?[=:]))"
_MEANS = r"(?:=|->|:|-|is|are|means?|represents?|marks?) ?(?:an? |the )?"


class Legend(NamedTuple):
    walls: set[str]
    start: str | None
    goal: str | None
    alt_wall: str | None
    """The floor symbol that another author might have meant as the wall."""
    unknown: list[str]
    """The symbols that count as floor only because an option names the wall."""


def shown(symbol: str) -> str:
    return "a blank" if symbol == " " else quote(symbol if symbol in COLOURS else symbol.upper())


def legend_in(notes: str) -> dict[str, str]:
    """The symbol that the notes give to the wall, the start and the goal, where they give one."""
    notes = re.sub(r"\bzero(?:e?s)?\b", "0", _NUMBERED_TITLE.sub("", notes.lower()))
    legend = {}
    for role, words in _ROLES.items():
        symbol = "[01]" if role == "wall" else "[2-9a-z]"
        before = (
            rf"""(?<![\w.,-])({symbol})(?:'?s| values?)?['"]? ?{_MEANS}(?:{words})(?![\w\[(])"""
        )
        after = (
            rf"""(?:\b(?:{words}) ?[=:]|define (?:{words}) ) *['"]?({symbol})['"]?{_CLAUSE_END}"""
        )
        symbols = set(re.findall(before, notes) or re.findall(after, notes))
        if len(symbols) == 1:
            legend[role] = symbols.pop()
    return legend


def find_legend(table: Table, reading: Reading) -> Legend:
    counts, options = table.counts, reading.options
    chosen = {"wall": options.wall, "start": options.start_mark, "goal": options.goal_mark}
    for role, symbols in chosen.items():
        if symbols is not None and not _named(symbols, table) and role != "wall":
            raise InputError(f"no square holds the {role} mark {quote(symbols)}.")
    declared = {
        role: symbol
        for role, symbol in table.legend.items()
        if symbol in counts and (role == "wall" or counts[symbol] <= _MAX_GOALS)
    }
    given = declared | {role: text.lower() for role, text in chosen.items() if text}
    for *tones, start_mark, goal_mark in _PLAIN_LEGENDS:
        if counts.keys() <= {*tones, start_mark, goal_mark}:
            marks = {"start": start_mark, "goal": goal_mark}
            given = {
                r: s for r, s in marks.items() if s in counts and s not in given.values()
            } | given
    free = [symbol for symbol in counts if symbol not in (given.get("start"), given.get("goal"))]
    walls = _named(given["wall"], table) if "wall" in given else _usual_walls(table, free)
    free = [symbol for symbol in free if symbol not in walls]
    if options.wall and not walls and len(set(free) - {*_STARTS, *_GOALS}) > 1:
        others = listed([shown(symbol) for symbol in free], 6)
        raise InputError(f"no square holds the wall {quote(options.wall)}, only {others}.")

    floors = {symbol for symbol in free if symbol in _FLOORS or (symbol, walls) == ("1", {"0"})}
    if not floors and walls and free:
        commonest = max(free, key=counts.__getitem__)
        is_floor = counts[commonest] > (4 if commonest in _STARTS + _GOALS else 1)
        floors = {commonest} if is_floor else set()
    spare = [symbol for symbol in free if symbol not in floors]
    start, goal = _marks(table, spare, given)
    once = [symbol for symbol in floors if counts[symbol] == 1 and len(floors) > 1]
    if start is None and goal == "x" and "o" in once:
        start = "o"
    if goal is None and start == "p" and "." in once:  # Pac-Man layouts mark the goal with one dot
        goal = "."
    floors -= {start, goal}
    unknown = [symbol for symbol in spare if symbol not in (start, goal)]
    if not options.wall and "route" not in table.legend:
        many = [s for s in spare if counts[s] > max(2, table.codes.size / 20)]
        is_odd = set(many) & {*unknown, None if options.start else start}
        is_odd -= {symbol for symbol in unknown if symbol[1:] and not symbol.isdigit()}
        if is_odd and len(many) + len(walls) + len(floors) > 2 and _rim(table) not in walls:
            symbols = listed([shown(symbol) for symbol in counts], 6)
            raise no_maze(f"its symbols, {symbols}, seem to say more than wall or floor")
        _refuse_unknown(table, walls, floors, unknown, start, goal)

    meanings = [f"{listed([shown(s) for s in sorted(walls)])} is wall"] if walls else []
    if floor := sorted(floors) + unknown:
        meanings.append(f"{listed([shown(symbol) for symbol in floor])} is floor")
    meanings += [f"{shown(s)} is the {r}" for r, s in (("start", start), ("goal", goal)) if s]
    reading.assume(", ".join(meanings))
    alts = floors & {"0", "white"} if "wall" not in given and walls <= {"1", "black"} else set()
    return Legend(walls, start, goal, min(alts) if alts and walls else None, unknown)


def _named(text: str, table: Table) -> set[str]:
    """The symbols that an option names: one word or number, or several characters."""
    text = {"true": "1", "false": "0", "space": " ", "blank": " "}.get(text.lower(), text.lower())
    if text in table.symbols or text in ("black", "white"):
        return {text} & set(table.counts)
    return set(text.split(",") if "," in text[1:-1] else text) & set(table.counts)


def _rim(table: Table) -> str:
    """The symbol that runs round the border, if one does."""
    codes = table.codes
    rim = Counter(border(codes).tolist())
    code, count = rim.most_common(1)[0]
    return table.symbols[code] if count >= 0.75 * rim.total() and min(codes.shape) > 2 else ""


def _usual_walls(table: Table, symbols: list[str]) -> set[str]:
    counts, rim = table.counts, _rim(table)
    rim = rim if rim in symbols else ""  # it is a mark
    known = [symbol for symbol in _WALLS if symbol in symbols]
    if "1" in known and counts["1"] == 1 and "0" not in counts:  # a lone 1 may be the start
        known.sort(key=lambda symbol: symbol == "1")
    if rim in known or (known and not rim) or (known and rim in _FLOORS):
        wall = rim if rim in known else known[0]
        return _LINES & set(symbols) if wall in "+|" else {wall}
    if rim in _LINES and "|" in symbols:
        return _LINES & set(symbols)
    common = [symbol for symbol in symbols if counts[symbol] > 2]
    is_alone = rim in _FLOORS and (rim in " .0" or len(common) < 2)
    return {rim} if rim and not is_alone else set()


def _marks(table: Table, spare: list[str], given: dict[str, str]) -> tuple[str | None, str | None]:
    counts = table.counts
    starts, goals = _STARTS, _GOALS
    if "1" in spare and "2" in spare and counts["1"] == 1:  # the two marks are numbered
        starts, goals = ["1"], ["2"]
    goals = [s for s in goals if s in ("g", "red") or counts.get(s, 0) <= _MAX_GOALS]
    start = given.get("start") or next((symbol for symbol in starts if symbol in spare), None)
    goal = given.get("goal") or next((symbol for symbol in goals if symbol in spare), None)
    return start, goal


def _refuse_unknown(
    table: Table,
    walls: set[str],
    floors: set[str],
    unknown: list[str],
    start: str | None,
    goal: str | None,
) -> None:
    words = [symbol for symbol in unknown if len(symbol) > 1 and not symbol.isdigit()]
    if words and walls and floors:
        raise InputError(
            f"{table.place_of(words[0])}: {listed([shown(symbol) for symbol in unknown], 8)} "
            f"{'are' if unknown[1:] else 'is'} no usual wall, floor or mark. "
            f"{advise('wall', ','.join(sorted(walls)).upper())} All else is then floor, unless "
            "--start-mark or --goal-mark names it."
        )
    is_numbers = not floors and all(symbol.isdigit() for symbol in table.counts)
    if (
        len(unknown) > 3
        or not (walls or floors or (start in ("s", "a") and goal and not unknown))
        or (is_numbers and min(table.codes.shape) < 3)
    ):
        symbols = listed([shown(symbol) for symbol in table.counts], 6)
        raise no_maze(f"its symbols, {symbols}, are not those of walls and floor")
    if not walls and len(floors) + len(unknown) > 1:
        choices = sorted(unknown) + sorted(floors - {" "})
        raise InputError(f"no symbol is a usual one for a wall. {advise('wall', *choices[:3])}")
    for symbol in unknown:
        comma = "," if max(map(len, [*walls, symbol])) > 1 else ""
        wall = comma.join(sorted(walls))
        problem = f"{table.place_of(symbol)}: {shown(symbol)} is no usual wall, floor or mark."
        advice = advise("wall", wall, wall + comma + symbol)
        advice = f"{advice} All else is then floor."
        if table.counts[symbol] <= _MAX_GOALS:
            role = "start" if start is None and table.counts[symbol] == 1 else "goal"
            if goal is None or role == "start" or symbol in _GOALS:
                advice = f"Is it the {role}? {advise(f'{role}_mark', symbol)} If not: {advice}"
        raise InputError(f"{problem} {advice}")
