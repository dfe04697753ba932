"""A text robot's port: send one command, and pick its reply out of whatever is printed."""

import re
from collections import deque
from collections.abc import Callable
from time import monotonic
from typing import NamedTuple

from tremaux.firmware_bridge.link.bootloader import is_harmless
from tremaux.firmware_bridge.link.port import SUSPENDED_S, Cancelled, Port, advise_on_baud
from tremaux.firmware_bridge.link.text.dialect import Command, Dialect, Pattern, Sense
from tremaux.robot.errors import RobotFault

_GREET_EVERY_S = 1.5  # Serial.readString() returns only after 1 s of silence
_BOOTLOADER_S = 2.5
_UNENDED_S = 0.2  # a line that has stood this long with no line end is taken as whole
_JITTER_S = 0.1  # of a USB adapter or a radio
_MAX_LINE_BYTES = 256
_LINES_SHOWN = 3


class Answer(NamedTuple):
    line: str
    values: dict[str, str]
    pattern: Pattern
    is_refusal: bool


class Conversation:
    """For one thread at a time. It raises Cancelled whenever `cancelled()` is true."""

    def __init__(self, port: Port, dialect: Dialect) -> None:
        self._port, self._dialect = port, dialect
        self._lines: deque[bytes] = deque()
        self._unended, self._heard_at = b"", 0.0
        self._others: deque[bytes] = deque(maxlen=_LINES_SHOWN)
        self._longest_s: dict[Command, float] = {}
        self._due_at: float | None = None
        self._quiet_after_s = 0.0  # after a reply, it may print stray lines for this long
        self._answered_at = 0.0

    @property
    def silent_s(self) -> float:
        """How much longer a reply is taking than it ever has. Any thread may read it."""
        due_at = self._due_at
        return 0.0 if due_at is None else max(0.0, monotonic() - due_at)

    def greet(self, connect_s: float, reply_s: float) -> None:
        """Wait for the board to boot, by asking for the walls, which moves nothing."""
        dialect, sense = self._dialect, self._dialect.sense
        if not is_harmless(dialect.line(sense)):
            self._await([], _BOOTLOADER_S)
        deadline, unanswered = monotonic() + connect_s, 0
        while True:
            sent_at = monotonic()
            self._port.write(dialect.line(sense))
            if self._await(dialect.patterns(sense), _GREET_EVERY_S):
                break
            unanswered += 1
            if monotonic() >= deadline:
                raise RobotFault(self._advise(sense, connect_s, _IS_IT_ON))
        self._synchronise(unanswered, monotonic() - sent_at, reply_s)

    def _synchronise(self, unanswered: int, took_s: float, reply_s: float) -> None:
        """Make sure that no line is on its way which could pass for the reply to a move.

        A board may yet answer the earlier greetings, or print its walls as it boots. Some print
        OK after every command, or answer a line end as if it were one.
        """
        sense, moves = self._dialect.sense, self._dialect.move_patterns
        late_s = reply_s if any(pattern.fields for pattern in moves) else _GREET_EVERY_S + took_s
        while unanswered and self._await(self._dialect.patterns(sense), late_s):
            unanswered -= 1
        self._await_silence(moves, took_s, reply_s)
        self.ask(sense, reply_s)
        self._quiet_after_s = self._await_silence(moves, self._longest_s[sense], reply_s)

    def _await_silence(self, patterns: list[Pattern], took_s: float, limit_s: float) -> float:
        """Pass over lines that fit. Returns how long to allow for them, or 0 if none came."""
        began, quiet_after_s = monotonic(), 0.0
        while stray := self._await(patterns, 1.5 * took_s + _JITTER_S):
            if (waited_s := monotonic() - began) > limit_s:
                raise RobotFault(
                    f"the robot on {self._port.url} keeps printing {stray.line!r} unasked, which "
                    "fits the reply to a move.\nSo nothing would show when a move had ended. Have "
                    "it print a line of its own then, such as DONE, and make that the `reply`."
                )
            quiet_after_s = 1.5 * waited_s + _JITTER_S
        return quiet_after_s

    def ask(
        self, command: Command, timeout_s: float, cancelled: Callable[[], bool] = bool
    ) -> Answer:
        """Send a command once. Raises RobotFault if no line fits its reply in time."""
        self.skip_unasked(cancelled)
        self._others.clear()
        self._port.write(self._dialect.line(command))
        began, longest_s = monotonic(), self._longest_s.get(command)
        self._due_at = None if longest_s is None else began + longest_s
        try:
            answer = self._await(self._dialect.patterns(command), timeout_s, cancelled)
        finally:
            self._due_at = None
        if not answer:
            advice = _HAS_IT_CRASHED if isinstance(command, Sense) else _NOT_SENT_AGAIN
            raise RobotFault(self._advise(command, timeout_s, advice))
        self._answered_at = monotonic()
        self._longest_s[command] = max(longest_s or 0.0, self._answered_at - began)
        return answer

    def interrupt(self, command: Command, timeout_s: float) -> bool:
        """Send a command at once, whatever is being printed. Returns whether its reply came."""
        self._port.write(self._dialect.line(command))
        patterns = self._dialect.patterns(command)
        return bool(patterns and self._await(patterns, timeout_s))

    def skip_unasked(self, cancelled: Callable[[], bool] = bool) -> None:
        """Drop what has been printed so far, since none of it answers the next command.

        A line under way is let finish, or its tail could pass for a reply.
        """
        self._await([], self._answered_at + self._quiet_after_s - monotonic(), cancelled)
        until = monotonic() + 5 * _UNENDED_S
        while (self._read() or self._is_mid_line()) and monotonic() < until:
            self._lines.clear()
        self._lines.clear()
        self._unended = b""
        if cancelled():
            raise Cancelled

    def _await(
        self, patterns: list[Pattern], timeout_s: float, cancelled: Callable[[], bool] = bool
    ) -> Answer | None:
        waited_s, now = 0.0, monotonic()
        while waited_s < timeout_s:
            if cancelled():
                raise Cancelled
            self._read()
            while self._lines:
                if answer := _fit(patterns, line := self._lines.popleft()):
                    return answer
                self._others.append(line)
            if self._unended and not self._is_mid_line():
                answer = _fit(patterns, self._unended)
                if answer and not answer.pattern.needs_line_end:
                    self._unended = b""
                    return answer
            before, now = now, monotonic()
            waited_s += min(now - before, SUSPENDED_S)  # time under Ctrl-Z is not its silence
        return None

    def _read(self) -> bool:
        if data := self._port.read():
            *lines, rest = re.split(rb"[\r\n]", self._unended + data)
            self._lines.extend(line[:_MAX_LINE_BYTES] for line in lines if line.strip())
            self._unended, self._heard_at = rest[:_MAX_LINE_BYTES], monotonic()
        return bool(data)

    def _is_mid_line(self) -> bool:
        return bool(self._unended) and monotonic() - self._heard_at < _UNENDED_S

    def _advise(self, command: Command, waited_s: float, advice: str) -> str:
        lines = [line for line in (*self._others, self._unended) if line.strip()]
        if garbage := advise_on_baud(self._port, b"".join(lines)):
            return garbage
        pattern = self._dialect.patterns(command)[0]
        text = f"the robot on {self._port.url} did not answer {command.send!r} in {waited_s:g} s"
        if not lines:
            return f"{text}. Its reply should be {pattern.text!r}.\n{advice}"
        shown = "".join(f"\n  it printed  {_decoded(line)!r}" for line in dict.fromkeys(lines))
        text += f" with a line that fits.\n  the reply   {pattern.text!r}{shown}\n"
        if _fit([pattern], self._unended):
            return f"{text}That has no line end, so more digits could follow. Use println."
        is_flags = pattern.fields and not self._dialect.sense.is_analogue
        if is_flags and any(_fit([_loosened(pattern)], line) for line in lines):
            return f"{text}If those are distances, add wall_below to `sense`."
        return f"{text}If one of those is its reply, put that in the config. {advice}"


_IS_IT_ON = (
    "Check that it is on, and that robot.baud is its firmware's rate.\n"
    'If it reads whole lines, robot.line_end must be "\\n".'
)
_HAS_IT_CRASHED = "It may have crashed or lost power. If it is slow, raise robot.reply_timeout_s."
_NOT_SENT_AGAIN = (
    "It may or may not have moved, so the command is not sent again.\n"
    "If it is only slow, raise robot.move_timeout_s."
)


def _fit(patterns: list[Pattern], line: bytes) -> Answer | None:
    """The stricter pattern first, since a refusal such as `DONE wall` may also fit `DONE {_}`."""
    for place, pattern in sorted(enumerate(patterns), key=lambda p: p[1].text.count("{_}")):
        if (values := pattern.match(text := _decoded(line))) is not None:
            return Answer(text, values, pattern, is_refusal=place > 0)
    return None


def _loosened(pattern: Pattern) -> Pattern:
    return Pattern(re.sub(r"\{\w+\}", "{_}", pattern.text))


def _decoded(line: bytes) -> str:
    return line.decode(errors="replace").strip()
