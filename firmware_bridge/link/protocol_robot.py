"""The robot that speaks our protocol, whether a port or an emulator is behind its link."""

from abc import abstractmethod
from dataclasses import replace

from tremaux.firmware_bridge.export.faults import FAULTS, explain
from tremaux.firmware_bridge.link.defaults import MOVE_S
from tremaux.firmware_bridge.link.link import Link
from tremaux.firmware_bridge.link.messages import Move, Reply, SpeedRun
from tremaux.robot.compass import Side
from tremaux.robot.errors import RobotFault
from tremaux.robot.interface import Motion, Report, Robot

Command = str | Move | SpeedRun

_MAX_SILENT_HALTS = 5


class ProtocolRobot(Robot):
    """Splits motions into commands, and checks each reply. A subclass opens `link`."""

    link: Link
    _move_timeout_s = MOVE_S

    @abstractmethod
    def _execute(self, command: Command) -> Report:
        """Call `_ask`, and report its reply with whatever else this kind of robot knows."""

    def sense(self) -> Report:
        return self._execute("SENSE")

    def turn(self, side: Side) -> Report:
        return self._execute(Move(side, 0))

    def move(self, motion: Motion) -> Report:
        if not motion.sides:
            return self._execute("SENSE")
        steps, seconds, silent_halts = 0, 0.0, 0
        while True:
            leg = self._next_leg(motion, steps)
            if silent_halts and isinstance(leg, Move):  # it made this turn before it halted
                leg = replace(leg, side=Side.AHEAD)
            report = self._execute(leg)
            steps += report.steps
            seconds += report.seconds or 0.0
            if report.blocked or steps == len(motion.sides):
                return replace(report, steps=steps, seconds=seconds)
            silent_halts = 0 if report.steps else silent_halts + 1
            if silent_halts > _MAX_SILENT_HALTS:
                raise RobotFault(
                    "the robot keeps halting because it hears nothing from us. Check the link."
                )

    def _next_leg(self, motion: Motion, done: int) -> SpeedRun | Move:
        """The command that carries a motion on after `done` cells."""
        return SpeedRun.leg(motion, done, self.capabilities, self.time_model) or Move.leg(
            motion, done, self.link.hello.max_cells, "curve" in self.capabilities.styles
        )

    def _ask(self, command: Command) -> Reply:
        """Its reply, which has walls. Any other raises RobotFault."""
        if isinstance(command, SpeedRun):
            self._store(command)
            # The robot counts no cells in a speed run, which it either finishes or fails.
            cells = len(command.sides)
            return replace(self._run(str(command), 0, cells), cells=cells)
        cells = command.cells if isinstance(command, Move) else 0
        return self._run(str(command), cells, max(cells, 1))

    def _store(self, run: SpeedRun) -> None:
        for command in run.paths():
            request = command, self._move_timeout_s
            # Storing twice does no harm, and a damaged frame can pass the CRC.
            if self.link.ask(*request) != "OK" and (body := self.link.ask(*request)) != "OK":
                raise _broken_reply(command, body, "it should be OK")

    def _run(self, command: str, counted_cells: int, driven_cells: int) -> Reply:
        request = command, self._move_timeout_s * driven_cells
        body = self.link.ask(*request)
        # About one damaged frame in 65,536 passes the CRC, so nonsense gets a second chance.
        if body in ("ERR args", "ERR unsupported"):  # it ran nothing
            body = self.link.ask(*request)
        try:
            return self._parse(command, counted_cells, body)
        except RobotFault:
            if body.removeprefix("ERR ") in FAULTS:
                raise
            return self._parse(command, counted_cells, self.link.ask_again(*request))

    def _parse(self, command: str, cells: int, body: str) -> Reply:
        """Raises RobotFault unless `body` has walls, after a count of cells that can be right."""
        try:
            reply = Reply.parse(body)
        except ValueError as error:
            raise _broken_reply(command, body, error) from None
        if reply.walls is None:
            unknown = f"the robot answered {command} with the fault {reply.error!r}."
            raise RobotFault(explain(reply.error or "", simulated=not self.is_real) or unknown)
        least, most = (0, cells - (reply.error == "blocked")) if reply.error else (cells, cells)
        if not least <= reply.cells <= most:
            raise _broken_reply(command, body, "that count of cells cannot be right")
        return reply


def _broken_reply(command: str, reply: str, why: object) -> RobotFault:
    return RobotFault(
        f"the robot answered {command} with {reply!r}: {why}.\n"
        "`tremaux robot check` tests firmware against the protocol."
    )
