"""A text robot's commands and replies, as its config gives them. There is no I/O here."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Annotated, Any

from tremaux.robot.compass import SIDES, Side, Walls, side_after
from tremaux.robot.errors import InputError, suggest
from tremaux.robot.interface import Capabilities, Report

FIELDS = (*Walls._fields, "goal", "_")
"""What a reply may hold in braces. `_` is a value of no interest."""

_BRACES = re.compile(r"\{(\w*)\}")
_FLAG = r"[01]|(?i:true|false)"
_DISTANCE = r"[-+]?(?:\d+\.?\d*|\.\d+)|(?i:inf)"


class Pattern:
    """A whole line of reply, such as `{left},{ahead},{right}`. Spaces in it are elastic."""

    def __init__(self, text: str, distances: bool = False) -> None:
        self.text = text.strip()
        self._parts = _BRACES.split(self.text)  # literal text and field names, by turns
        names = self._parts[1::2]
        self.fields = [name for name in names if name != "_"]
        for name in names:
            if name not in FIELDS:
                hint = "Did you mean 'ahead'?" if name in ("front", "forward") else ""
                raise InputError(f"reply has no field {{{name}}}. {hint or suggest(name, FIELDS)}")
            if self.fields.count(name) > 1:
                raise InputError(f"reply has {{{name}}} twice.")
        if not self.text or re.search(r"[\r\n]", self.text):
            raise InputError("reply must be one line of text.")
        if distances and "" in self._parts[2:-1:2]:
            raise InputError("reply needs something between its distances, such as a comma.")
        values = dict.fromkeys(Walls._fields, _DISTANCE if distances else _FLAG) | {"goal": _FLAG}
        pieces = [
            r"\s+".join(map(re.escape, part.split())) or r"\s" * bool(part)
            if place % 2 == 0
            else (r"\S+?" if part == "_" else f"(?P<{part}>{values[part]})")
            for place, part in enumerate(self._parts)
        ]
        self._regex = re.compile(r"\s*".join(filter(None, pieces)))
        self.needs_line_end = bool(names) and not self._parts[-1] and (distances or "_" in names)
        """Until its line ends, more digits may yet follow."""

    def match(self, line: str) -> dict[str, str] | None:
        found = self._regex.fullmatch(line.strip())
        return found.groupdict() if found else None

    def fill(self, values: Mapping[str, str]) -> str:
        return "".join(values.get(p, "0") if i % 2 else p for i, p in enumerate(self._parts))


def _literal(node: Any) -> str:
    """Text that may be empty, and in which \\n and \\r mean the same however they are quoted."""
    text: str = "" if node.value in (None, "") else node.text()
    return text.replace("\\r", "\r").replace("\\n", "\n")


def _reply(node: Any) -> str:
    if isinstance(node.value, dict):
        raise node.error('put quotes round a reply that has braces: "{left},{ahead},{right}".')
    text: str = node.text()
    return text


@dataclass(frozen=True)
class Sense:
    send: Annotated[str, _literal]
    """The command's text."""
    reply: Annotated[str, _reply]
    """The answer, with `{ahead}` and any of `{left}`, `{right}`, `{back}`, `{goal}` and the ignored
    `{_}`. By default, 1 is a wall."""
    wall_below: float | None = None
    """A distance below this is a wall."""
    wall_above: float | None = None
    """A reading above this is a wall.

    That suits readings that grow as a wall nears, such as infrared ones.
    """
    no_echo: float | None = None
    """The distance that means nothing is in range.

    It is often 0.
    """

    def __post_init__(self) -> None:
        if None not in (self.wall_below, self.wall_above):
            raise InputError("give wall_below or wall_above, not both.")
        if self.no_echo is not None and self.wall_below is None:
            raise InputError("no_echo is a distance, so it needs wall_below.")
        if "ahead" not in Pattern(self.reply, self.is_analogue).fields:
            raise InputError('reply needs {ahead}, as in "{left},{ahead},{right}".')

    @property
    def is_analogue(self) -> bool:
        return (self.wall_below, self.wall_above) != (None, None)

    def is_wall(self, reading: str) -> bool:
        if self.wall_above is not None:
            return float(reading) > self.wall_above
        if self.wall_below is not None:
            return float(reading) != self.no_echo and float(reading) < self.wall_below
        return _is_set(reading)


@dataclass(frozen=True)
class Forward:
    send: Annotated[str, _literal]
    """The command's text."""
    reply: Annotated[str, _reply]
    """What the robot prints once at rest.

    If this has the fields of `sense`, no `sense` follows the move.
    """
    blocked: str | None = None
    """What the robot prints if a wall stops the move."""


@dataclass(frozen=True)
class Turn:
    send: Annotated[str, _literal]
    """The command's text."""
    reply: Annotated[str, _reply]
    """What the robot prints once at rest.

    If this has the fields of `sense`, no `sense` follows the move.
    """
    moves: bool = False
    """The command also drives one cell."""


@dataclass(frozen=True)
class Stop:
    send: Annotated[str, _literal]
    """The command's text."""
    reply: str | None = None
    """The answer, without which a stop counts as unconfirmed."""


Command = Sense | Forward | Turn | Stop


@dataclass(frozen=True, kw_only=True)
class Dialect:
    line_end: Annotated[str, _literal] = "\n"
    """What follows each command. It may be empty."""
    sense: Sense
    """The command that asks for the walls, and moves nothing.

    It is repeated until the board has booted.
    """
    forward: Forward
    """The command that drives one cell."""
    left: Turn
    """The commands that turn in place."""
    right: Turn
    """The commands that turn in place."""
    back: Turn | None = None
    """The command that turns round. Without it, the robot turns twice."""
    stop: Stop | None = None
    """The command for Ctrl-C, a fault and the run's end."""

    def __post_init__(self) -> None:
        if any(map(str.isalnum, self.line_end)):
            raise InputError(f'line_end is "\\n", "\\r\\n" or "", not {self.line_end!r}.')
        sent: dict[str, str] = {}
        for name, command in self.commands.items():
            if not command.send:
                raise InputError(f"{name} has nothing to send.")
            if (other := sent.setdefault(command.send, name)) != name:
                raise InputError(f"{other} and {name} both send {command.send!r}.")
            try:
                self.patterns(command)
            except InputError as error:
                raise InputError(f"in {name}, {error}") from None
        if self.way_to_drive(Side.BACK) is None:
            raise InputError("left and right both drive a cell, so the robot needs `back` too.")
        sees_sides = {Side.LEFT, Side.RIGHT} <= set(self.capabilities.sensors)
        if not sees_sides and self.way_to_face(Side.LEFT) is None:
            raise InputError("a robot that cannot turn in place must sense {left} and {right}.")

    @property
    def commands(self) -> dict[str, Command]:
        names = "sense", "forward", "left", "right", "back", "stop"
        return {name: command for name in names if (command := getattr(self, name))}

    @cached_property
    def turns(self) -> dict[Side, Turn]:
        sides = {Side.LEFT: self.left, Side.RIGHT: self.right, Side.BACK: self.back}
        return {side: turn for side, turn in sides.items() if turn}

    @cached_property
    def capabilities(self) -> Capabilities:
        fields = self.patterns(self.sense)[0].fields
        sensors = tuple(side for side in SIDES if str(side) in fields)
        return Capabilities("text robot", sensors, marker="goal" in fields)

    @cached_property
    def move_patterns(self) -> list[Pattern]:
        moves: list[Command] = [self.forward, *self.turns.values()]
        return [pattern for command in moves for pattern in self.patterns(command)]

    def line(self, command: Command) -> bytes:
        return (command.send + self.line_end).encode()

    def patterns(self, command: Command) -> list[Pattern]:
        """Of its reply if it has one, and then of its refusal if it has one."""
        replies = command.reply, command.blocked if isinstance(command, Forward) else None
        return [Pattern(reply, self.sense.is_analogue) for reply in replies if reply is not None]

    def way_to_face(self, side: Side) -> tuple[Turn, ...] | None:
        """The fewest turns in place that face `side`, if there are any."""
        in_place = [each for each, turn in self.turns.items() if not turn.moves]
        for count in range(4):
            for sides in product(in_place, repeat=count):
                if side_after(Side.AHEAD, *sides) is side:
                    return tuple(self.turns[each] for each in sides)
        return None

    def way_to_drive(self, side: Side) -> Turn | Forward | None:
        """What drives one cell to `side`: a turn that moves, or `forward` once it faces there."""
        if (turn := self.turns.get(side)) and turn.moves:
            return turn
        return None if self.way_to_face(side) is None else self.forward

    def report(self, values: Mapping[str, str]) -> Report:
        """What a reply's fields say."""
        walls = (self.sense.is_wall(values[s]) if s in values else None for s in Walls._fields)
        return Report(Walls(*walls), goal=_is_set(values.get("goal", "0")))

    def values(self, report: Report) -> dict[str, str]:
        """The fields with which a robot would make that report."""
        below, above, no_echo = self.sense.wall_below, self.sense.wall_above, self.sense.no_echo
        wall, opening = 1.0, 0.0
        if below is not None:
            wall, opening = below / 2, below * 3 if no_echo is None else no_echo
        elif above is not None:
            wall, opening = above * 2 + 1, above / 2
        walls = report.walls._asdict().items()
        values = {side: f"{wall if is_wall else opening:g}" for side, is_wall in walls}
        return values | {"goal": str(int(report.goal))}

    def limits(self) -> list[str]:
        """What this robot cannot do that our firmware can, in plain words."""
        limits = [
            "It cannot be asked whether a command arrived, so a lost reply ends the run.",
            "It comes to rest in every cell, at its own speed, even in a speed run.",
            "It does not stop by itself if the link is lost in mid-move.",
            "It brakes in mid-move only if its firmware reads the port while it drives."
            if self.stop
            else "It has no stop command, so it cannot brake in mid-move, even for Ctrl-C.",
        ]
        sees_behind = Side.BACK in self.capabilities.sensors or self.way_to_face(Side.BACK)
        blind = "It can neither see behind it nor turn in place, so start it with a wall behind it."
        return limits if sees_behind else [*limits, blind]


def _is_set(flag: str) -> bool:
    return flag.lower() in ("1", "true")
