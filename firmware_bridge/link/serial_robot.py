"""A Robot at the far end of a serial link."""

from collections.abc import Sequence
from dataclasses import replace
from time import monotonic

from tremaux.firmware_bridge.link.defaults import CONNECT_S, DEFAULT_BAUD, MOVE_S, SILENCE_S
from tremaux.firmware_bridge.link.host import Link, broken_reply
from tremaux.firmware_bridge.link.messages import Move, Reply, Run
from tremaux.firmware_bridge.link.port_robot import PortRobot
from tremaux.robot.compass import Side
from tremaux.robot.errors import RobotFault
from tremaux.robot.interface import Motion, Report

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


class SerialRobot(PortRobot):
    """It speaks our protocol. A new link tells its firmware that it has been put back."""

    def __init__(
        self,
        port: str,
        baud: int = DEFAULT_BAUD,
        connect_timeout_s: float = CONNECT_S,
        reply_timeout_s: float = SILENCE_S,
        move_timeout_s: float = MOVE_S,
    ) -> None:
        self._waits_s = connect_timeout_s, reply_timeout_s
        self._move_timeout_s = move_timeout_s
        super().__init__(port, baud)
        self.capabilities = self.link.hello.capabilities

    @property
    def silent_s(self) -> float:
        return self.link.silent_s

    def sense(self) -> Report:
        return self._at_rest("SENSE")

    def turn(self, side: Side) -> Report:
        return self._at_rest(str(Move(side, 0)))

    def legs(self, motion: Motion) -> Sequence[Motion]:
        legs, done = [], 0
        while done < len(motion.sides):
            cells = self._leg(motion, done).cells
            legs.append(replace(motion, sides=motion.sides[done : done + cells]))
            done += cells
        return legs or [motion]

    def move(self, motion: Motion) -> Report:
        sides = motion.sides
        if not sides:
            return self.sense()
        steps, seconds, silent_halts = 0, 0.0, 0
        while True:
            if isinstance(leg := self._leg(motion, steps), Run):
                error, report = self._command(leg, 0)
                report = leg.completed(report)
            else:
                if silent_halts:  # it halted because it heard nothing, but has made this turn
                    leg = replace(leg, side=Side.AHEAD)
                error, report = self._command(str(leg), leg.cells)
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

    def _leg(self, motion: Motion, done: int) -> Run | Move:
        """The command that carries a motion on after `done` cells."""
        return Run.leg(motion, done, self.capabilities, self.time_model) or Move.leg(
            motion, done, self.link.hello.max_cells, "curve" in self.capabilities.styles
        )

    def _greet(self) -> None:
        self.link = Link(self.port, *self._waits_s)

    def _brake(self) -> bool:
        return self.link.stop()

    def _ping(self) -> None:
        self.link.ping(lambda: self._cancelled)

    def _at_rest(self, command: str) -> Report:
        return self._command(command, 0)[1]

    def _command(self, command: str | Run, cells: int) -> tuple[str | None, Report]:
        with self._commanding():
            if isinstance(command, str):
                return self._run(command, cells, max(cells, 1))
            self._store(command)
            return self._run(str(command), cells, command.cells)

    def _store(self, run: Run) -> None:
        for command in run.paths():
            request = command, self._move_timeout_s, lambda: self._cancelled
            # Storing twice does no harm, and a damaged frame can pass the CRC.
            if self.link.ask(*request) != "OK" and (body := self.link.ask(*request)) != "OK":
                raise RobotFault(broken_reply(command, body, "it should be OK"))

    def _run(self, command: str, cells: int, moves: int) -> tuple[str | None, Report]:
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
