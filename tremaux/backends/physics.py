"""Wires the shipped firmware to the physics model."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import pi

from tremaux.backends.firmware import firmware_board, usual_firmware
from tremaux.backends.time_model import time_model
from tremaux.emulators.board import EmulatedBoard
from tremaux.emulators.host import LockstepHost
from tremaux.emulators.paced import PacedDevice
from tremaux.firmware_bridge.link.device import Device
from tremaux.firmware_bridge.link.messages import MAX_CELLS, Hello, Move, Reply, Run
from tremaux.robot.compass import HEADINGS, UNSEEN, Cell, Heading, Side
from tremaux.robot.description import UKMARSBOT, RobotDescription
from tremaux.robot.errors import RobotFault
from tremaux.robot.events import Event
from tremaux.robot.interface import Motion, Report
from tremaux.robot.localisation.monitor import Pose, not_there
from tremaux.robot.mission import Brief
from tremaux.sim.maze import Maze
from tremaux.sim.physics.model import Model
from tremaux.sim.simulated import SimulatedRobot

_MAX_SETTLING_S = 20.0
_LETTING_GO_S = 0.2

_FAULTS = {
    "stall": "the simulated robot stalled: its wheels did not follow the motors.",
    "battery": "the simulated robot's battery is flat. Raise battery_v in its description.",
    "dazzled": "the simulated robot's sensors are dazzled. Lower its ambient_reading.",
    "sensor": "a sensor of the simulated robot has stopped answering.",
    "lost": "the simulated robot is lost: the walls do not fit its odometry.",
    "obstacle": "the simulated robot saw a wall where it expected none, and braked.",
}


def physics_robot(
    maze: Maze, profile: RobotDescription | None = None, seed: int = 0, firmware: str | None = None
) -> "PhysicsRobot":
    """Firmware on the model, in simulated time."""
    model = Model(maze, profile or UKMARSBOT, seed)
    firmware = firmware or usual_firmware(model.description)
    robot = PhysicsRobot(model, firmware_board(firmware, model, name="physics"))
    robot.firmware = "avr" if firmware == "ukmarsbot" else firmware
    return robot


def firmware_device(
    name: str | None, maze: Maze, profile: RobotDescription | None = None, seed: int = 0
) -> Device:
    """That firmware, or the robot's usual one, on the model and ready to be served on a port."""
    model = Model(maze, profile or UKMARSBOT, seed)
    return paced_device(model, firmware_board(name or usual_firmware(model.description), model))


def paced_device(model: Model, board: EmulatedBoard) -> Device:
    maze = model.maze
    return PacedDevice(board, partial(_put_down, model, board, maze.start, maze.heading))


class PhysicsRobot(SimulatedRobot):
    """Firmware driven through its wire protocol, by a host that takes no time to think."""

    def __init__(self, model: Model, board: EmulatedBoard) -> None:
        self.maze, self.model = model.maze, model
        self._host = LockstepHost(board)
        self.capabilities = Hello.parse(self._host.greet()).capabilities
        self.time_model = time_model(model.description, self.capabilities)
        self._ends = self.maze.goals
        self._unreported: tuple[Event, ...] = (model.body(),)
        self._heading, self._cell = self.maze.heading, self.maze.start
        self._reported_s = model.seconds = 0.0
        model.tracing = True

    def start_run(self, brief: Brief) -> None:
        if self.model.seconds:  # each run has its own clock and trace
            self.model.seconds = self._reported_s = 0.0
            self.model.trace()
            self._unreported = (self.model.body(),)
        self.was_put_back(brief)
        self._ends = (brief.start, *brief.goals)

    def was_put_back(self, brief: Brief) -> None:
        self.place(brief.start, brief.heading)

    def place(self, cell: Cell, heading: Heading) -> None:
        """That takes no time. A race adds its own."""
        seconds, self.model.tracing = self.model.seconds, False
        _put_down(self.model, self._host.board, cell, heading)
        self._host.greet()
        self._heading, self._cell = heading, cell
        self.model.seconds, self.model.tracing = seconds, True

    def sense(self) -> Report:
        return self._with_telemetry(self._ask("SENSE"))

    def turn(self, side: Side) -> Report:
        return self._with_telemetry(self._run(Move(side, 0)))

    def move(self, motion: Motion) -> Report:
        sides, steps = motion.sides, 0
        if not sides:
            return self.sense()
        while True:
            if run := Run.leg(motion, steps, self.capabilities, self.time_model):
                report = self._speed_run(run, sides[steps : steps + run.cells])
            else:
                curves = "curve" in self.capabilities.styles
                report = self._run(Move.leg(motion, steps, MAX_CELLS, curves))
            steps += report.steps
            if report.blocked or steps == len(sides):
                break
        if self._cell in self._ends:  # a run may end here, so it is judged at rest
            _settle(self._host.board, lambda: self.model.speed_mm_s > 1)
            self._check_pose(rolling=False)
        return self._with_telemetry(replace(report, steps=steps))

    def stand_still(self, seconds: float) -> Report:
        report = self._ask("SENSE")
        self._host.wait(seconds)
        return self._with_telemetry(report)

    def halt(self) -> None:
        with suppress(RobotFault):
            self._host.ask("STOP")
            _settle(self._host.board, lambda: self.model.speed_mm_s > 1)

    def take_unreported(self) -> Report | None:
        if round(self.model.seconds, 4) == self._reported_s:
            return None
        return self._with_telemetry(Report(UNSEEN))

    def skip_time(self, seconds: float) -> bool:
        self.model.seconds += seconds
        return True

    def close(self) -> None:
        self._host.board.close()

    def _run(self, move: Move) -> Report:
        report = self._ask(str(move))
        self._heading = self._heading.turn(move.side)
        for _ in range(report.steps):
            self._cell = self._heading.step(self._cell)
        self._check_pose(rolling=bool(report.steps))
        return report

    def _speed_run(self, run: Run, sides: tuple[Side, ...]) -> Report:
        for command in run.paths():
            self._host.ask(command)
        report = run.completed(self._ask(str(run)))
        for side in sides:
            self._heading = self._heading.turn(side)
            self._cell = self._heading.step(self._cell)
        self._check_pose(rolling=True)
        return report

    def _check_pose(self, rolling: bool) -> None:
        """Compare the body with where the firmware's replies would put it."""
        model, believed = self.model, Pose(self._cell, self._heading)
        truly = Pose(model.cell, HEADINGS[round(1 - model.angle_rad / (pi / 2)) % 4])
        # The firmware answers as soon as it has seen the next cell, before its axle is in it.
        arriving = rolling and truly.advanced() == believed and not self.maze.wall(*truly)
        if truly != believed and not arriving:
            self.halt()
            raise not_there(truly, believed)

    def _ask(self, command: str) -> Report:
        reply = Reply.parse(self._host.ask(command))
        if reply.walls is None:
            why = _FAULTS.get(reply.error or "", f"the simulated robot reports {reply.error!r}.")
            if self.model.touches:
                why += " It had hit a wall: slow it down, or make its description less harsh."
            raise RobotFault(why)
        return Report(reply.walls, reply.cells, blocked=reply.error == "blocked")

    def _with_telemetry(self, report: Report) -> Report:
        before_s, self._reported_s = self._reported_s, round(self.model.seconds, 4)
        events, self._unreported = (*self._unreported, self.model.trace()), ()
        return replace(report, seconds=round(self._reported_s - before_s, 4), telemetry=events)


def _put_down(model: Model, board: EmulatedBoard, cell: Cell, heading: Heading) -> None:
    """As an operator would: wait for the robot to stop, move it, and let its sensors settle."""
    _settle(board, lambda: model.powered)
    model.place(cell, heading)
    until_s = board.seconds + _LETTING_GO_S
    while board.seconds < until_s:
        board.step()


def _settle(board: EmulatedBoard, moving: Callable[[], bool]) -> None:
    until_s, still_s = board.seconds + _MAX_SETTLING_S, board.seconds
    while board.seconds < min(until_s, still_s + 0.03):
        board.step()
        if moving():
            still_s = board.seconds
