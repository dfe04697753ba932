"""A Robot at the far end of a serial link."""

from contextlib import ExitStack, suppress
from dataclasses import replace
from time import monotonic

from tremaux.firmware_bridge.defaults import CONNECT_S, DEFAULT_BAUD, MOVE_S, SILENCE_S
from tremaux.firmware_bridge.link import Link, broken_reply
from tremaux.firmware_bridge.messages import Move, Reply
from tremaux.firmware_bridge.port import Port
from tremaux.firmware_bridge.signals import endings_interrupt
from tremaux.robot.compass import Side
from tremaux.robot.errors import RobotFault
from tremaux.robot.interface import Motion, Report, Robot

_MAX_SILENT_HALTS = 5

_FAULTS = {
    "stall": "the robot stalled: its wheels did not follow the motors.\n"
    "Free it. If nothing was in its way, run `tremaux robot calibrate`.",
    "battery": "the robot's battery is flat.\nChange it, and check the power switch.",
    "dazzled": "the robot's wall sensors are dazzled, so it cannot tell a wall from an opening.\n"
    "Shade the maze from sunlight and spotlights.",
    "button": "the robot's stop button was pressed.",
    "hung": "the robot's main loop hung, and its watchdog cut the motors.",
    "obstacle": "the robot braked for something that came into its way between two cells.",
    "stopped": "the robot was told to stop in mid-move.",
    "seq": "the robot and the host disagree on which command is next.\n"
    "Check that no other program writes to the port, and run `tremaux robot check`.",
}


class SerialRobot(Robot):
    """While it is open, SIGTERM raises KeyboardInterrupt, so that the motors get stopped."""

    def __init__(
        self,
        port: str,
        baud: int = DEFAULT_BAUD,
        connect_timeout_s: float = CONNECT_S,
        reply_timeout_s: float = SILENCE_S,
        move_timeout_s: float = MOVE_S,
    ) -> None:
        self._waits_s = connect_timeout_s, reply_timeout_s
        self.link = Link(Port(port, baud), *self._waits_s)
        self.capabilities = self.link.hello.capabilities
        self._move_timeout_s = move_timeout_s
        self._may_be_rolling = self._halted = self._closed = False
        self._cleanup = ExitStack()
        self._cleanup.callback(lambda: self.link.port.close())
        self._cleanup.enter_context(endings_interrupt())

    def sense(self) -> Report:
        return self._at_rest("SENSE")

    def turn(self, side: Side) -> Report:
        return self._at_rest(str(Move(side, 0)))

    def move(self, motion: Motion) -> Report:
        sides = motion.sides
        if not sides:
            return self.sense()
        steps, seconds, silent_halts = 0, 0.0, 0
        while True:
            move = Move.leg(motion, steps, self.link.hello.max_cells)
            if silent_halts:  # it halted for want of word from us, but has made this turn
                move = replace(move, side=Side.AHEAD)
            error, report = self._command(str(move), move.cells)
            self._may_be_rolling = error is None
            steps += report.steps
            seconds += report.seconds or 0.0
            if report.blocked or steps == len(sides):
                return replace(report, steps=steps, seconds=seconds)
            silent_halts = 0 if report.steps else silent_halts + 1
            if silent_halts > _MAX_SILENT_HALTS:
                raise RobotFault(
                    "the robot keeps halting for want of word from us. Check the link."
                )

    def halt(self) -> None:
        self._may_be_rolling = False
        if not (self._halted or self._closed):
            self.link.stop()
            self._halted = True

    def close(self) -> None:
        with self._cleanup:
            try:
                if self._may_be_rolling:
                    with suppress(RobotFault):
                        self.sense()  # let it roll to the cell's centre
            finally:
                self.halt()
                self._closed = True

    def _put_down(self) -> None:
        """A new link tells the firmware so, and also outlives a reboot or a pulled cable."""
        port = self.link.port
        try:
            self.link = Link(port, *self._waits_s)
        except RobotFault:
            self.link = Link(Port(port.url, port.baud), *self._waits_s)

    def _at_rest(self, command: str) -> Report:
        return self._command(command, 0)[1]

    def _command(self, command: str, cells: int) -> tuple[str | None, Report]:
        if self._closed:
            raise RobotFault("this robot has been closed.")
        self._may_be_rolling = self._halted = False
        began = monotonic()
        body = self.link.ask(command, self._move_timeout_s * max(cells, 1))
        try:
            reply = Reply.parse(body)
        except ValueError as error:
            raise RobotFault(broken_reply(command, body, error)) from None
        if reply.walls is None:
            unknown = f"the robot answered {command} with the fault {reply.error!r}."
            raise RobotFault(_FAULTS.get(reply.error or "", unknown))
        least, most = (0, cells - (reply.error == "blocked")) if reply.error else (cells, cells)
        if not least <= reply.cells <= most:
            raise RobotFault(broken_reply(command, body, "that count of cells cannot be right"))
        seconds = monotonic() - began if reply.milliseconds is None else reply.milliseconds / 1000
        return reply.error, Report(
            reply.walls,
            reply.cells,
            blocked=reply.error == "blocked",
            goal=reply.goal,
            seconds=round(seconds, 4),
            telemetry=(self.link.health(),),
        )
