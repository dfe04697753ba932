"""Tests any firmware against docs/reference/protocol.md. Only `MOVING` checks send a MOVE."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import ceil
from time import monotonic, sleep
from typing import TypeVar

from tremaux.firmware_bridge.link.bootloader import new_link_id
from tremaux.firmware_bridge.link.codec import FROM_HOST, SEQUENCES, Frame
from tremaux.firmware_bridge.link.defaults import MOVE_S, SILENCE_S
from tremaux.firmware_bridge.link.device import HOST_SILENCE_S
from tremaux.firmware_bridge.link.messages import Move, Reply
from tremaux.firmware_bridge.link.port_link import PortLink
from tremaux.robot.compass import SIDES, Side, Walls, walls_after, walls_agree
from tremaux.robot.errors import RobotFault

_LISTEN_S = 0.4
_MAX_UNREAD_S = 0.15  # the longest that a moving robot may leave a frame unread
_AT_REST_S = 1.0
_BRAKING_S = 0.3  # a cell begun this soon after the silence may have been too near to brake for
_SLOW_MM_S = 200  # so that the silence falls within a short straight
_TRIES = 3  # this computer can be late too, but not every time


_T = TypeVar("_T")


class Wrong(Exception):
    """The robot fails this check."""


class CannotTell(Exception):
    """The walls round the robot, or the line, do not allow this check."""


@dataclass(frozen=True)
class Finding:
    rule: str
    verdict: str
    """`ok`, `wrong` or `skipped`."""
    detail: str = ""


class _Probe:
    """A link that can also break the rules, to see what the firmware makes of that."""

    def __init__(self, link: PortLink) -> None:
        self.link = link

    def relink(self, sequence: int = 0) -> None:
        old, self.link.sequence = self.link.id, sequence
        while self.link.id == old:
            self.link.id = new_link_id()
        self.expect(self.frame("HELLO", 0), "OK")

    def frame(self, body: str, ahead: int = 1) -> Frame:
        return Frame(self.link.id, (self.link.sequence + ahead) % SEQUENCES, body)

    def command(self, body: str, ahead: int = 1) -> Frame:
        """A frame that uses up its sequence number."""
        frame = self.frame(body, ahead)
        self.link.sequence = frame.sequence
        return frame

    def expect(self, frame: Frame, beginning: str) -> str:
        self._drain()
        reply = self.link.exchange(frame, SILENCE_S, MOVE_S)
        if reply is None or not reply.startswith(beginning):
            sent = frame.encode(FROM_HOST).decode().strip()
            raise Wrong(f"{sent} got {reply or 'no reply'}, not {beginning}")
        return reply

    def report(self, frame: Frame, cells: int = 0, begins: str = "OK") -> Walls:
        reply = self.parsed(frame, begins)
        if reply.walls is None or reply.cells != cells:
            raise Wrong(f"{frame.body} got {reply}, which should count {cells} cells")
        return reply.walls

    def parsed(self, frame: Frame, beginning: str) -> Reply:
        body = self.expect(frame, beginning)
        try:
            return Reply.parse(body)
        except ValueError as error:
            raise Wrong(f"{frame.body} got {body}: {error}") from None

    def _drain(self) -> None:
        """Late replies to earlier frames could pass for the answer to this one."""
        until = monotonic() + 0.03 + 2 * self.link.round_trip_s
        while monotonic() < until:
            self.link.receive()

    def answer(self, frame: Frame, listen_s: float = _LISTEN_S) -> str | None:
        until = monotonic() + listen_s + 2 * self.link.round_trip_s
        while monotonic() < until:
            reply = self.link.receive()
            if reply and (reply.link, reply.sequence) == (frame.link, frame.sequence):
                return reply.body
        return None

    def begin(self, frame: Frame) -> str:
        """Send a command only until its first answer, which is returned."""
        self._drain()
        for _ in range(10):  # the line itself may lose a frame
            self.link.port.write(frame.encode(FROM_HOST))
            if first := self.answer(frame, _LISTEN_S / 2):
                return first
        raise Wrong(f"it did not say BUSY to {frame.body}, so it would not hear STOP either")

    def run(self, move: Move) -> None:
        self.report(self.command(str(move)), move.cells)

    def unread_s(self, move: Move) -> float:
        """Make a move, and return the longest that a STOP would have gone unread during it."""
        self.run(move)
        return max(0.0, self.link.longest_gap_s - self.link.poll_s - self.link.round_trip_s)

    def face(self, wall: bool) -> None:
        for _ in SIDES:
            if self.report(self.command("SENSE")).ahead is wall:
                return
            self.report(self.command(str(Move(Side.RIGHT, 0))))
        raise CannotTell(f"the robot sees no {'wall' if wall else 'opening'}")


def _sense(probe: _Probe) -> str:
    walls = probe.report(probe.command("SENSE"))
    for side in probe.link.hello.capabilities.sensors:
        if walls[side] is None:
            raise Wrong(f"HELLO lists a sensor {side}, and SENSE gives ? for it")
    return describe(walls)


def describe(walls: Walls) -> str:
    words = {True: "wall", False: "open", None: "not sensed"}
    return ", ".join(f"{side} {words[walls[side]]}" for side in SIDES)


def _repeat(probe: _Probe) -> None:
    frame = probe.command("SENSE")
    first = probe.expect(frame, "OK")
    # Another body shows whether the command is run again or its reply is looked up.
    probe.expect(probe.frame("NOSUCHVERB", 0), first)


def _bad_crc(probe: _Probe) -> None:
    frame = probe.frame("SENSE")
    line = frame.encode(FROM_HOST)
    probe.link.port.write(line[:-2] + (b"1" if line[-2:-1] == b"0" else b"0") + b"\n")
    if probe.answer(frame):
        raise Wrong("it answered a frame with a wrong CRC")


def _noise(probe: _Probe) -> None:
    for _ in range(10):  # the line itself may lose a frame
        frame = probe.frame("SENSE")
        line = frame.encode(FROM_HOST)
        for piece in (
            b"AT+X\r\n\0\xff\x03>",
            *[b"9" * 20] * 5,
            b"\n>12",
            line[:7],
            line[7:-1],
            b"\r\n",
        ):
            probe.link.port.write(piece)
            sleep(0.02)
        if probe.answer(frame):
            return
    raise Wrong("it missed a good frame, sent in pieces and ended by CR LF, after some junk")


def _out_of_turn(probe: _Probe) -> None:
    probe.expect(probe.frame("SENSE", 2), "ERR seq")
    probe.expect(probe.frame("SENSE", -1), "ERR seq")
    probe.report(probe.command("SENSE"))


def _wrap(probe: _Probe) -> None:
    probe.relink(SEQUENCES - 2)
    for _ in range(3):
        probe.report(probe.command("SENSE"))


def _old_link(probe: _Probe) -> None:
    stale = probe.frame("SENSE")
    probe.relink()
    probe.expect(stale, "ERR link")


def _hello_again(probe: _Probe) -> None:
    hello = probe.frame("HELLO", 0)
    for _ in range(2):
        probe.report(probe.command("SENSE"))
    probe.expect(hello, "OK")
    probe.report(probe.command("SENSE"))


def _unknown_verb(probe: _Probe) -> None:
    probe.expect(probe.command("NOSUCHVERB 1"), "ERR unsupported")
    probe.report(probe.command("SENSE"))


def _stop(probe: _Probe) -> None:
    probe.expect(probe.command("STOP"), "OK")
    lost = probe.command("SENSE")
    probe.expect(probe.command("STOP"), "OK")
    probe.expect(lost, "ERR seq")
    probe.report(probe.command("SENSE"))


def _bad_arguments(probe: _Probe) -> None:
    for body in "MOVE", "MOVE X 0 0", "MOVE A -1 0", "MOVE A 256 0":
        probe.expect(probe.command(body), "ERR args")


def _turns(probe: _Probe) -> None:
    before = probe.report(probe.command("SENSE"))
    for side in Side.RIGHT, Side.BACK, Side.RIGHT, Side.LEFT, Side.RIGHT:
        frame = probe.command(str(Move(side, 0)))
        probe.report(frame)
        probe.report(frame)  # if the repeat turned it again, the walls will not fit
        after = probe.report(probe.command("SENSE"))
        if not walls_agree(walls_after(before, side), after):
            raise Wrong(f"walls {before} became {after} after one turn {side}, sent twice")
        before = after


def _blocked(probe: _Probe) -> None:
    probe.face(wall=True)
    for cells in sorted({1, probe.link.hello.max_cells}):
        probe.report(probe.command(str(Move(Side.AHEAD, cells))), 0, "ERR blocked")


def _there_and_back(probe: _Probe) -> None:
    probe.face(wall=False)
    for side in Side.AHEAD, Side.BACK:
        frame = probe.command(str(Move(side, 1)))
        probe.report(frame, 1)
        probe.report(frame, 1)
    probe.report(probe.command(str(Move(Side.BACK, 0))))


def _listens(probe: _Probe, doing: str, trial: Callable[[], float]) -> None:
    times_s = []
    for _ in range(_TRIES):
        times_s.append(trial())
        if times_s[-1] <= _MAX_UNREAD_S:
            return
    if probe.link.health().bad_lines:
        raise CannotTell("the line loses frames, so a stop cannot be timed")
    raise Wrong(
        f"it did not read its port for {min(times_s):.1f} s while {doing}, so a stop would take "
        "that long. Poll the link in every loop that waits: in the skeleton, use waitMs() in "
        "place of delay()"
    )


def _listens_while_driving(probe: _Probe) -> None:
    def there_and_back() -> float:
        times_s = []
        for _ in range(2):
            times_s.append(probe.unread_s(Move(Side.AHEAD, 1)))
            probe.run(Move(Side.BACK, 0))
        return min(times_s)

    probe.face(wall=False)
    _listens(probe, "driving", there_and_back)


def _silent_host(probe: _Probe) -> str:
    link = probe.link
    if link.hello.max_cells == 1:
        return "it drives one cell at a time"
    probe.face(wall=False)
    began = monotonic()
    timed = probe.parsed(probe.command(str(Move(Side.AHEAD, 1, _SLOW_MM_S))), "OK 1")
    was_busy, cell_s = link.delay_s > 0, (timed.milliseconds or 0) / 1000 or monotonic() - began
    probe.run(Move(Side.BACK, 1))
    probe.run(Move(Side.BACK, 0))
    if not was_busy:
        raise CannotTell("its moves take no time")

    late_s = HOST_SILENCE_S + _BRAKING_S
    cells = min(ceil(late_s / cell_s) + 3, link.hello.max_cells)
    frame = probe.command(str(Move(Side.AHEAD, cells, _SLOW_MM_S)))
    probe.begin(frame)
    began = monotonic()
    while probe.answer(frame, 1 + 2 * cells * cell_s) == "BUSY":  # its final reply comes unasked
        pass
    silent_s = monotonic() - began
    reply = probe.parsed(frame, "")
    if reply.walls is None:
        raise Wrong(f"{frame.body} got {reply}, not ERR silent")
    if reply.cells:
        probe.run(Move(Side.BACK, reply.cells))
        probe.run(Move(Side.BACK, 0))
    # The last cell's share of the time may include braking, and squaring up to a wall.
    last_began_s = (reply.cells - 1) * min(cell_s, silent_s / max(reply.cells, 1))
    if last_began_s > late_s:
        raise Wrong(
            f"it drove {reply.cells} cells in {silent_s:.1f} s with no word from the host. After "
            "500 ms it must halt at the next centre, and reply ERR silent"
        )
    if reply.error != "silent":
        raise CannotTell(f"it needs a straight of {cells} open cells ahead")
    return f"it halted after {reply.cells} of {cells} cells"


def _stop_in_motion(probe: _Probe) -> str:
    _listens(probe, "turning", lambda: min(probe.unread_s(Move(Side.BACK, 0)) for _ in range(2)))
    turn = probe.command(str(Move(Side.BACK, 0)))
    if probe.begin(turn) != "BUSY":
        raise CannotTell("its turns take no time")
    # A STOP out of sequence leaves the turn as the last command, so we can ask how it ended.
    began = monotonic()
    probe.link.exchange(probe.frame("STOP", 9), SILENCE_S, SILENCE_S)
    detail = f"confirmed in {1000 * (monotonic() - began):.0f} ms"
    probe.expect(turn, "ERR stopped")
    if "calibrate" in probe.link.hello.words:
        detail += f", wheels at rest within {1000 * (_wheels_rest_at(probe) - began):.0f} ms"
    else:
        detail += ". It does not report its wheels: see for yourself that they stopped"
    probe.report(probe.command("SENSE"))
    return detail


def _wheels_rest_at(probe: _Probe) -> float:
    """When the encoder counts in RAW were first seen at their final values."""
    counts, began = None, (changed_at := monotonic())
    while True:
        previous, counts = counts, probe.expect(probe.command("RAW"), "OK").split()[5:7]
        if counts == previous:
            return changed_at
        changed_at = monotonic()
        if changed_at - began > _AT_REST_S + 4 * probe.link.poll_s:
            raise Wrong(f"its wheels still turn {changed_at - began:.1f} s after STOP")


_Check = Callable[[_Probe], str | None]
STILL: dict[str, _Check] = {
    "SENSE reports the walls": _sense,
    "a repeated command gets its stored reply": _repeat,
    "a wrong CRC gets no reply": _bad_crc,
    "junk and long lines are dropped": _noise,
    "a command out of turn gets ERR seq": _out_of_turn,
    "the sequence wraps from 255 to 0": _wrap,
    "an old link id gets ERR link": _old_link,
    "a repeated HELLO keeps the sequence": _hello_again,
    "an unknown verb gets ERR unsupported": _unknown_verb,
    "STOP is taken, even after a lost command": _stop,
}
MOVING: dict[str, _Check] = {
    "a malformed MOVE gets ERR args": _bad_arguments,
    "a turn sent twice is made once": _turns,
    "a move at a wall gets ERR blocked": _blocked,
    "it drives one cell and back": _there_and_back,
    "it listens for STOP while it drives": _listens_while_driving,
    "it halts after 500 ms of silence": _silent_host,
    "STOP ends a turn in progress": _stop_in_motion,
}


def check_firmware(link: PortLink, may_move: bool) -> Iterator[Finding]:
    probe = _Probe(link)

    def run(check: _Check) -> str | None:
        probe.relink()  # so that one fault does not spoil the next check
        return check(probe)

    return run_checks(STILL, MOVING, may_move, run)


def run_checks(
    still: dict[str, _T], moving: dict[str, _T], may_move: bool, run: Callable[[_T], str | None]
) -> Iterator[Finding]:
    """A robot that has failed a check is not moved."""
    all_passed = True
    for rule, check in (still | moving).items():
        if rule in moving and not (may_move and all_passed):
            yield Finding(rule, "skipped", "fix the above first" if may_move else "needs --move")
            continue
        try:
            yield Finding(rule, "ok", run(check) or "")
        except CannotTell as reason:
            yield Finding(rule, "skipped", str(reason))
        except (Wrong, RobotFault) as fault:
            all_passed = False
            yield Finding(rule, "wrong", str(fault))
