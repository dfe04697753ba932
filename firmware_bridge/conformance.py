"""Tests any firmware against docs/protocol.md. Only `MOVING` checks send a MOVE."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from time import monotonic, sleep

from tremaux.firmware_bridge.codec import FROM_HOST, SEQUENCES, Frame
from tremaux.firmware_bridge.defaults import MOVE_S, SILENCE_S
from tremaux.firmware_bridge.link import Link
from tremaux.firmware_bridge.messages import Move, Reply
from tremaux.robot.compass import SIDES, Side, Walls
from tremaux.robot.errors import RobotFault

_LISTEN_S = 0.4


class _Wrong(Exception):
    pass


class _NotHere(Exception):
    """The walls round the robot do not allow this check."""


@dataclass(frozen=True)
class Finding:
    rule: str
    verdict: str
    """`ok`, `wrong` or `skipped`."""
    detail: str = ""


class _Probe:
    """A link that can also break the rules, to see what the firmware makes of that."""

    def __init__(self, link: Link) -> None:
        self.link = link

    def relink(self, sequence: int = 0) -> None:
        self.link.id, self.link.sequence = self.link.id % 0xFFFF + 1, sequence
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
            raise _Wrong(f"{sent} got {reply or 'no reply'}, not {beginning}")
        return reply

    def report(self, frame: Frame, cells: int = 0, begins: str = "OK") -> Walls:
        body = self.expect(frame, begins)
        try:
            reply = Reply.parse(body)
        except ValueError as error:
            raise _Wrong(f"{frame.body} got {body}: {error}") from None
        if reply.walls is None or reply.cells != cells:
            raise _Wrong(f"{frame.body} got {body}, which should count {cells} cells")
        return reply.walls

    def _drain(self) -> None:
        """Late replies to earlier frames could pass for the answer to this one."""
        until = monotonic() + 0.03
        while monotonic() < until:
            self.link.receive()

    def answer(self, frame: Frame, listen_s: float = _LISTEN_S) -> str | None:
        until = monotonic() + listen_s
        while monotonic() < until:
            reply = self.link.receive()
            if reply and (reply.link, reply.sequence) == (frame.link, frame.sequence):
                return reply.body
        return None

    def face(self, wall: bool) -> None:
        for _ in SIDES:
            if self.report(self.command("SENSE")).ahead is wall:
                return
            self.report(self.command(str(Move(Side.RIGHT, 0))))
        raise _NotHere(f"the robot sees no {'wall' if wall else 'opening'}")


def _sense(probe: _Probe) -> str:
    walls = probe.report(probe.command("SENSE"))
    for side in probe.link.hello.capabilities.sensors:
        if walls[side] is None:
            raise _Wrong(f"HELLO lists a sensor {side}, and SENSE gives ? for it")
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
        raise _Wrong("it answered a frame with a wrong CRC")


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
    raise _Wrong("it missed a good frame, sent in pieces and ended by CR LF, after some junk")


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
        expected = [before[(seen + side - 1) % 4] for seen in SIDES]
        if any(None not in (a, b) and a != b for a, b in zip(expected, after, strict=True)):
            raise _Wrong(f"walls {before} became {after} after one turn {side}, sent twice")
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


def _stop_in_motion(probe: _Probe) -> None:
    turn = probe.command(str(Move(Side.BACK, 0)))
    for _ in range(4):  # the line itself may lose a frame
        probe.link.port.write(turn.encode(FROM_HOST))
        if first := probe.answer(turn, _LISTEN_S / 4):
            break
    if first is None:
        raise _Wrong("it did not say BUSY during a turn, so it would not hear STOP either")
    if first != "BUSY":
        raise _NotHere("its turns take no time")
    # A STOP out of sequence leaves the turn as the last command, so we can ask how it ended.
    probe.link.exchange(probe.frame("STOP", 9), SILENCE_S, SILENCE_S)
    probe.expect(turn, "ERR stopped")
    probe.report(probe.command("SENSE"))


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
    "STOP ends a turn in progress": _stop_in_motion,
}


def check_firmware(link: Link, may_move: bool) -> Iterator[Finding]:
    probe, sound = _Probe(link), True
    for rule, check in (STILL | MOVING).items():
        if rule in MOVING and not (may_move and sound):
            yield Finding(rule, "skipped", "mend the above first" if may_move else "needs --move")
            continue
        try:
            probe.relink()  # so that one fault does not spoil the next check
            yield Finding(rule, "ok", check(probe) or "")
        except _NotHere as reason:
            yield Finding(rule, "skipped", str(reason))
        except (_Wrong, RobotFault) as fault:
            sound = False
            yield Finding(rule, "wrong", str(fault))
