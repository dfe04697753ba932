"""A Robot at the far end of a serial link."""

import threading
from contextlib import ExitStack, suppress
from dataclasses import replace
from time import monotonic

from tremaux.firmware_bridge.defaults import CONNECT_S, DEFAULT_BAUD, MOVE_S, SILENCE_S
from tremaux.firmware_bridge.link import Cancelled, Link, broken_reply
from tremaux.firmware_bridge.messages import Move, Reply, Run
from tremaux.firmware_bridge.port import Port
from tremaux.firmware_bridge.signals import endings_interrupt
from tremaux.robot.compass import Side
from tremaux.robot.errors import RobotFault
from tremaux.robot.interface import Motion, Report, Robot
from tremaux.robot.mission import Brief

_MAX_SILENT_HALTS = 5

_FAULTS = {
    "stall": "the robot stalled: its wheels did not follow the motors.\n"
    "Free it. If nothing was in its way, run `tremaux robot calibrate`.",
    "battery": "the robot's battery is flat.\nChange it, and check the power switch.",
    "dazzled": "the robot's wall sensors are dazzled, so it cannot tell a wall from an opening.\n"
    "Shade the maze from sunlight and spotlights.",
    "sensor": "one of the robot's sensors has stopped answering, or its I2C bus has hung.\n"
    "Check their wires and power.",
    "lost": "the robot no longer knows where it is: the walls do not fit its odometry.\n"
    "If that happens often, run `tremaux robot calibrate`.",
    "button": "the robot's stop button was pressed.",
    "hung": "the robot's main loop hung, and its watchdog cut the motors.",
    "obstacle": "the robot braked for something that came into its way between two cells.",
    "unheard": "the robot heard nothing from us in mid-curve, and halted.\nCheck the link.",
    "stopped": "the robot was told to stop in mid-move.",
    "seq": "the robot and the host disagree on which command is next.\n"
    "Check that no other program writes to the port, and run `tremaux robot check`.",
}


class SerialRobot(Robot):
    """One thread drives it. Any other may call `halt` and `check_link`, and read `silent_s`.

    While it is open, SIGTERM raises KeyboardInterrupt, so that the motors get stopped.
    """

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
        self._may_be_rolling = self._closed = False
        self._lock = threading.RLock()  # held while the link is in use
        self._driver = threading.get_ident()
        self._in_flight = self._cancelled = False
        self._cleanup = ExitStack()
        self._cleanup.callback(lambda: self.link.port.close())
        self._cleanup.enter_context(endings_interrupt())

    @property
    def silent_s(self) -> float:
        """How long an answer has been due, or 0."""
        return self.link.silent_s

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
            if run := Run.leg(motion, steps, self.capabilities, self.time_model):
                error, report = self._command(run, 0)
                report = run.completed(report)
            else:
                curves = "curve" in self.capabilities.styles
                move = Move.leg(motion, steps, self.link.hello.max_cells, curves)
                if silent_halts:  # it halted because it heard nothing, but has made this turn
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
                    "the robot keeps halting because it hears nothing from us. Check the link."
                )

    def halt(self) -> None:
        """From another thread, it also fails the command in flight, or else the next one."""
        from_outside = self._in_flight or threading.get_ident() != self._driver
        retry = from_outside and self.stop_confirmed is False
        self._cancelled = True
        with self._lock:
            if not from_outside:
                self._cancelled = False
            self._stop(retry)

    def check_link(self) -> None:
        """Raise RobotFault if an idle robot has died, rebooted or lost its link."""
        if self._lock.acquire(blocking=False):  # a command in flight finds out by itself
            try:
                if not (self._closed or self._in_flight):
                    with suppress(Cancelled):
                        self.link.ping(lambda: self._cancelled)
            finally:
                self._lock.release()

    def close(self) -> None:
        with self._lock, self._cleanup:
            try:
                if self._may_be_rolling:
                    with suppress(RobotFault):
                        self.sense()  # let it roll to the cell's centre
            finally:
                self.halt()
                self._closed = True

    def was_put_back(self, brief: Brief) -> None:
        """A new link tells the firmware so, and also outlives a reboot or a pulled cable."""
        port = self.link.port
        with self._lock:
            try:
                self.link = Link(port, *self._waits_s)
            except RobotFault:
                self.link = Link(Port(port.url, port.baud), *self._waits_s)

    def _stop(self, retry: bool = False) -> None:
        self._may_be_rolling = False
        if not self._closed and (self.stop_confirmed is None or retry):
            self.stop_confirmed = self.link.stop()

    def _at_rest(self, command: str) -> Report:
        return self._command(command, 0)[1]

    def _command(self, command: str | Run, cells: int) -> tuple[str | None, Report]:
        with self._lock:
            if self._closed:
                raise RobotFault("this robot has been closed.")
            self._driver, self._in_flight, self._may_be_rolling = threading.get_ident(), True, False
            try:
                if isinstance(command, str):
                    return self._run(command, cells, max(cells, 1))
                self._store(command)
                return self._run(str(command), cells, command.cells)
            except Cancelled:
                self._stop()
                self._cancelled = False
                raise RobotFault("the robot was told to stop.") from None
            finally:
                self._in_flight = False

    def _store(self, run: Run) -> None:
        for command in run.paths():
            request = command, self._move_timeout_s, lambda: self._cancelled
            # Storing twice does no harm, and a damaged frame can pass the CRC.
            if self.link.ask(*request) != "OK" and (body := self.link.ask(*request)) != "OK":
                raise RobotFault(broken_reply(command, body, "it should be OK"))

    def _run(self, command: str, cells: int, moves: int) -> tuple[str | None, Report]:
        if self._cancelled:
            raise Cancelled
        self.stop_confirmed = None
        link, began = self.link, monotonic()
        request = command, self._move_timeout_s * moves, lambda: self._cancelled
        body = link.ask(*request)
        # About one damaged frame in 65,536 passes the CRC, so nonsense gets a second chance.
        if body in ("ERR args", "ERR unsupported"):  # it ran nothing
            body = link.ask(*request)
        try:
            reply = _understand(command, cells, body)
        except RobotFault:
            if body.removeprefix("ERR ") in _FAULTS:
                raise
            reply = _understand(command, cells, link.ask_again(*request))
        assert reply.walls is not None
        # The robot's own clock leaves out the time on the wire, during which it may roll on.
        milliseconds = reply.milliseconds
        seconds = (
            monotonic() - began if milliseconds is None else milliseconds / 1000 + link.delay_s
        )
        return reply.error, Report(
            reply.walls,
            reply.cells,
            blocked=reply.error == "blocked",
            goal=reply.goal,
            seconds=round(seconds, 4),
            telemetry=(link.health(),),
        )


def _understand(command: str, cells: int, body: str) -> Reply:
    """Raises RobotFault unless `body` reports walls, after a count of cells that can be right."""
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
    return reply
