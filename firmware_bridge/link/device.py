"""The robot's end of the protocol, with no I/O: what a virtual port talks to."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from time import monotonic

from tremaux.firmware_bridge.link.codec import FROM_HOST, FROM_ROBOT, SEQUENCES, Decoder, Frame
from tremaux.firmware_bridge.link.messages import MAX_CELLS, Hello, Move, Reply
from tremaux.robot.compass import Side
from tremaux.robot.errors import RobotFault
from tremaux.robot.interface import Motion, Report, Robot

HOST_SILENCE_S = 0.5


class Device(ABC):
    """A board, as seen from its serial pins."""

    resets_on_opening = False
    """Like an Uno, it reboots when a host opens the port. That is also how a new host is known."""

    @abstractmethod
    def exchange(self, data: bytes, wait_s: float) -> bytes:
        """Take bytes from the host, run for up to about `wait_s`, and return bytes for it."""

    @abstractmethod
    def place(self) -> None:
        """Put the robot back at the start, at rest."""

    @abstractmethod
    def reset(self) -> None:
        """Press the board's reset button."""

    @abstractmethod
    def close(self) -> None:
        """Switch it off for good."""


@dataclass
class _Drive:
    move: Move
    next_cell_at: float
    cells: int = 0
    seconds: float | None = None


class RobotDevice(Device):
    """Firmware around any Robot. Each cell takes `cell_s` of wall time, during which it is BUSY."""

    def __init__(
        self,
        robot: Robot,
        place: Callable[[], None] = lambda: None,
        cell_s: float = 0.0,
        clock: Callable[[], float] = monotonic,
    ) -> None:
        self._robot = robot
        self._place = place
        self._cell_s = cell_s
        self._clock = clock
        self.reset()

    def reset(self) -> None:
        self._robot.halt()
        self._decoder = Decoder(FROM_HOST)
        self._link = self._last = 0
        self._stored = "ERR seq"
        self._drive: _Drive | None = None
        self._heard_at = 0.0

    def place(self) -> None:
        self._brake()
        self._place()

    def close(self) -> None:
        self._robot.close()

    def exchange(self, data: bytes, wait_s: float) -> bytes:
        replies = [replace(frame, body=self._answer(frame)) for frame in self._decoder.feed(data)]
        if self._drive and self._advance(self._drive):
            replies.append(Frame(self._link, self._last, self._stored))
        return b"".join(reply.encode(FROM_ROBOT) for reply in replies)

    def _answer(self, frame: Frame) -> str:
        """The table in docs/reference/protocol.md, row for row."""
        ours, ahead = frame.link == self._link, (frame.sequence - self._last) % SEQUENCES
        if ours:
            self._heard_at = self._clock()
        if frame.body == "STOP":
            self._brake()
            if ours and ahead in (1, 2):
                self._last, self._stored = frame.sequence, "OK"
            return "OK"
        if frame.body == "HELLO":
            if not ours:
                self._brake()
                self._link, self._last, self._stored = frame.link, frame.sequence, "ERR seq"
            return str(Hello(self._robot.capabilities, MAX_CELLS))
        if not ours:
            return "ERR link"
        if ahead == 1 and not self._drive:
            self._last = frame.sequence
            self._start(frame.body)
        elif ahead != 0:
            return "ERR seq"
        return "BUSY" if self._drive else self._stored

    def _brake(self) -> None:
        self._robot.halt()
        if self._drive:
            self._finish(Reply("stopped"))

    def _start(self, body: str) -> None:
        verb = body.split(" ")[0]
        try:
            if body == "SENSE":
                report = self._robot.sense()
                self._finish(_reply(report, 0, report.seconds))
            elif verb in ("MOVE", "SENSE", "STOP", "HELLO"):
                self._drive = _Drive(Move.parse(body), self._clock() + self._cell_s)
                self._advance(self._drive)
            else:
                self._finish(Reply("unsupported"))
        except ValueError:
            self._finish(Reply("args"))
        except RobotFault:
            self._finish(Reply("stall"))

    def _advance(self, drive: _Drive) -> bool:
        """Drive the next cell if it is due, or all of them if they take no time. True if done."""
        now, move = self._clock(), drive.move
        if now < drive.next_cell_at:
            return False
        drive.next_cell_at = now + self._cell_s
        onward = 0 if self._cell_s else move.cells - 1
        sides = (Side.AHEAD if drive.cells else move.side, *[Side.AHEAD] * onward)
        try:
            motion = Motion(sides, move.speed_mm_s or None)
            report = self._robot.move(motion) if move.cells else self._robot.turn(move.side)
        except RobotFault:
            self._finish(Reply("stall"))
            return True
        drive.cells += report.steps
        if report.seconds is not None:
            drive.seconds = (drive.seconds or 0.0) + report.seconds
        reply = _reply(report, drive.cells, drive.seconds)
        if report.blocked or drive.cells == move.cells:
            self._finish(reply)
        elif now - self._heard_at > HOST_SILENCE_S:
            self._finish(replace(reply, error="silent"))
        return self._drive is None

    def _finish(self, reply: Reply) -> None:
        self._drive, self._stored = None, str(reply)


def _reply(report: Report, cells: int, seconds: float | None) -> Reply:
    milliseconds = None if seconds is None else round(seconds * 1000)
    error = "blocked" if report.blocked else None
    return Reply(error, cells, report.walls, report.goal, milliseconds)
