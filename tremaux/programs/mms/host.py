"""The simulator's side of the protocol: bytes in, replies out, and no I/O."""

from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial
from time import monotonic
from typing import Literal

from tremaux.programs.mms.canvas import Canvas
from tremaux.programs.mms.protocol import (
    DRAWING,
    HALF_STEPS,
    TURNS,
    WALL_QUERIES,
    Invalid,
    integer,
    is_drawing,
    shown,
    words,
)
from tremaux.programs.mms.stats import NAMES, Scoring, Stats
from tremaux.programs.mms.world import MmsWorld, Unable
from tremaux.robot.mission import move_allowance

EndReason = Literal[
    "exit",
    "goal",
    "motion_limit",
    "time_limit",
    "idle",
    "forbidden",
    "disconnected",
    "unsupported",
    "robot_fault",
    "interrupted",
]
_Action = Callable[[], bytes | None]

INVALID_LINES_KEPT = 10
_MIN_MOTIONS = 20_000
_MAX_LINE_BYTES = 2**16
_MAX_CACHED_LINES = 50_000
_MAX_CACHED_LINE_BYTES = 100
_ACK, _CRASH, _TRUE, _FALSE = b"ack\n", b"crash\n", b"true\n", b"false\n"


class Ended(Exception):
    def __init__(self, reason: EndReason, why: str, stalled: bool = False) -> None:
        """`stalled` says that the solver had fallen silent."""
        self.reason, self.why, self.stalled = reason, why, stalled


@dataclass(frozen=True, kw_only=True)
class Limits:
    """When to stop or reset a program, as a person at mms's window would. 0 is no limit."""

    max_motions: int | None = None
    """Commands that move, turn or reset the mouse, crashes included. None suits the maze."""
    max_moves: int | None = None
    """Cells entered."""
    time_limit_s: float = 60
    idle_limit_s: float = 10
    scoring: Scoring = "1.2.0"
    reset_on_crash: bool = False
    reset_at_moves: tuple[int, ...] = ()
    allow_stats: bool = True


@dataclass(frozen=True)
class InvalidLine:
    line: int
    text: str
    why: str

    def __str__(self) -> str:
        return f"line {self.line}, {self.text!r}"


class Host:
    """One program's turn. `feed` raises Ended when a limit ends it."""

    def __init__(
        self,
        world: MmsWorld,
        limits: Limits,
        on_invalid: Callable[[InvalidLine], None] | None = None,
    ) -> None:
        self.world = world
        self.limits = limits
        self.stats = Stats(limits.scoring)
        self.lines = self.motions = self.crashes = 0
        self.reset_polls = 0
        self.moves_to_goal: int | None = None
        self.best_walk: slice | None = None
        self.invalid: list[InvalidLine] = []
        self.invalid_count = 0
        self.unanswered: InvalidLine | None = None
        """The latest invalid line to which the program may expect a reply."""
        self.last_line = b""
        self.unfinished = b""
        """The line that is still arriving."""
        self.was_reset = 0 in limits.reset_at_moves
        self._max_motions = _motions_allowed(limits, world)
        self._on_invalid = on_invalid
        self._canvas = Canvas(world.brief.size)
        self._actions: dict[bytes, _Action] = {}
        self._plain: dict[bytes, _Action] = {
            b"mazeWidth": partial(self._measure, 0),
            b"mazeHeight": partial(self._measure, 1),
            b"wasReset": self._poll_reset,
            b"ackReset": partial(self._motion, self._reset, 0),
            **{name: partial(self._motion, self._turn, by) for name, by in TURNS.items()},
        }

    def feed(self, data: bytes) -> bytes:
        """Carry out each line that `data` completes, and return the replies."""
        lines = (self.unfinished + data).replace(b"\r", b"").split(b"\n")
        self.unfinished = lines.pop()[:_MAX_LINE_BYTES]
        actions, texts, text_cells = self._actions, self._canvas.texts, self._canvas.text_cells
        replies, number, line = b"", self.lines, self.last_line
        try:
            for line in lines:
                number += 1
                # Nearly all of a flood fill's output is setText, so that takes no detour.
                head, _, text = line.rpartition(b" ")
                if head in text_cells:
                    texts[text_cells[head]] = text
                elif (action := actions.get(line) or self._learn(line, number)) and (
                    reply := action()
                ):
                    replies += reply
        except Unable as unable:
            why = f"Line {number}, {shown(line)!r}, cannot be carried out. {unable}"
            raise Ended("unsupported", why) from None
        finally:
            self.lines, self.last_line = number, line
        return replies

    def flush(self) -> None:
        """Tell the watchers what has been sensed and drawn since the last motion."""
        if self.world.watchers:
            self.world.emit_discoveries()
            self.world.emit(*self._canvas.changes())

    def _learn(self, line: bytes, number: int) -> _Action | None:
        try:
            action = self._parse(line)
        except Invalid as error:
            invalid = InvalidLine(number, shown(line), str(error))
            self.invalid_count += 1
            if not is_drawing(line):
                self.unanswered = invalid
            if len(self.invalid) < INVALID_LINES_KEPT:
                self.invalid.append(invalid)
                if self._on_invalid:
                    self._on_invalid(invalid)
            return None
        if len(line) <= _MAX_CACHED_LINE_BYTES:
            if len(self._actions) >= _MAX_CACHED_LINES:
                self._actions.clear()
            self._actions[line] = action
        return action

    def _parse(self, line: bytes) -> _Action:
        name, *arguments = words(line) or [b""]
        if name in DRAWING:
            return self._canvas.parse(line)
        if name in self._plain:
            if arguments:
                raise Invalid(f"{name.decode()} takes no argument.")
            return self._plain[name]
        if name == b"getStat":
            if (stat := shown(b" ".join(arguments))) not in NAMES:
                raise Invalid(f"getStat takes one of {', '.join(NAMES)}.")
            return partial(self._get_stat, stat)
        if name not in WALL_QUERIES and name not in HALF_STEPS:
            raise Invalid(self._advise_on(name))
        if len(arguments) > 1:
            raise Invalid(f"{name.decode()} takes one number at most.")
        count = (integer(arguments[0]) or 0) if arguments else 1
        if name in HALF_STEPS:
            return partial(self._motion, self._move, count * HALF_STEPS[name])
        return partial(self._sense, WALL_QUERIES[name], max(count, 1))

    def _advise_on(self, name: bytes) -> str:
        if len(self.invalid) < INVALID_LINES_KEPT:  # a flood of them is not worth the search
            known = (*self._plain, *WALL_QUERIES, *HALF_STEPS, *DRAWING, b"getStat")
            for nearest in get_close_matches(shown(name), map(bytes.decode, known), 1, 0.7):
                return f"Did you mean {nearest}?"
        return "It is no command. Print anything else to standard error."

    def _measure(self, axis: int) -> bytes:
        if self.world.brief.size is None:
            raise Unable("The maze's size is unknown. Pass --maze, or --set mission.size=16x16.")
        return b"%d\n" % self.world.brief.size[axis]

    def _sense(self, eighths: int, halves: int) -> bytes:
        return _TRUE if self.world.sees_wall(eighths, halves) else _FALSE

    def _poll_reset(self) -> bytes:
        self.reset_polls += 1
        return _TRUE if self.was_reset else _FALSE

    def _get_stat(self, name: str) -> bytes:
        if not self.limits.allow_stats:
            raise Ended("forbidden", f"The program sent `getStat {name}`, which is forbidden.")
        return self.stats.text(name).encode() + b"\n"

    def _motion(self, act: Callable[[int], bool], amount: int) -> bytes:
        limits, world = self.limits, self.world
        if self.motions >= self._max_motions > 0:
            raise Ended("motion_limit", f"The limit of {self._max_motions} motions was reached.")
        began = monotonic()
        self.flush()
        done = act(amount)
        self.motions += 1
        if not done:
            self.crashes += 1
            self.was_reset |= limits.reset_on_crash
        if world.watchers:
            world.emit_pose(crashed=not done)
        if self.moves_to_goal is not None and world.brief.stop_at_goal:
            raise Ended("goal", "The program was stopped at the goal.")
        world.waited_s += monotonic() - began
        return _ACK if done else _CRASH

    def _move(self, halves: int) -> bool:
        limits, world = self.limits, self.world
        if limits.max_moves is not None and world.moves >= limits.max_moves:
            raise Ended("motion_limit", f"The limit of {limits.max_moves} moves was reached.")
        from_start, moves_before = world.cell == world.brief.start, world.moves
        travelled = world.advance(halves) if halves > 0 else 0
        if not (travelled or world.is_held):
            return False
        if from_start:
            self.stats.open_run()
        self.stats.add_move(halves, travelled)
        self._arrive()
        for move in limits.reset_at_moves:
            self.was_reset |= moves_before < move <= world.moves
        return travelled == halves or world.is_held

    def _turn(self, eighths: int) -> bool:
        self.world.turn(eighths)
        self.stats.add_turn()
        self._arrive()
        return True

    def _reset(self, _: int) -> bool:
        self.world.put_back()
        self.stats.reset()
        self.was_reset = False
        return True

    def _arrive(self) -> None:
        world = self.world
        cell = world.cell
        if cell in world.goals:
            if self.stats.finish_run():
                self.best_walk = slice(world.placed_at, len(world.path))
            if self.moves_to_goal is None:
                self.moves_to_goal = world.moves
        elif cell == world.brief.start:
            self.stats.abandon_run()


def _motions_allowed(limits: Limits, world: MmsWorld) -> int:
    if limits.max_motions is not None:
        return limits.max_motions
    if limits.max_moves is not None:  # room to turn round at each, so that this limit bites first
        return max(_MIN_MOTIONS, 4 * limits.max_moves)
    return max(_MIN_MOTIONS, 2 * move_allowance(world.brief.size or (0, 0)))
