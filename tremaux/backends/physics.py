"""Wires the shipped firmware to the physics model."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import pi

from tremaux.backends.firmware import firmware_processor, usual_firmware
from tremaux.emulators.lockstep import LockstepLink
from tremaux.emulators.paced import PacedDevice
from tremaux.emulators.processor import Processor
from tremaux.firmware_bridge.link.device import Device
from tremaux.firmware_bridge.link.protocol_robot import Command, ProtocolRobot
from tremaux.robot.compass import HEADINGS, UNSEEN, Cell, Heading, Side
from tremaux.robot.description import RobotDescription
from tremaux.robot.errors import RobotFault
from tremaux.robot.events import Event
from tremaux.robot.interface import Motion, Report
from tremaux.robot.localisation.monitor import Pose, not_there
from tremaux.robot.mission import Brief
from tremaux.robot.planning.shapes import profile_of
from tremaux.sim.maze import Maze
from tremaux.sim.physics.model import Model
from tremaux.sim.physics.parts.ukmarsbot import UKMARSBOT
from tremaux.sim.simulated import SimulatedRobot

_MAX_SETTLING_S = 20.0
_SENSORS_SETTLE_S = 0.2
_HIT_A_WALL = "It had hit a wall: slow it down, or make its description less harsh."


def physics_robot(
    maze: Maze,
    description: RobotDescription | None = None,
    seed: int = 0,
    firmware: str | None = None,
) -> "PhysicsRobot":
    """Firmware on the model, in simulated time."""
    model = Model(maze, description or UKMARSBOT, seed)
    firmware = firmware or usual_firmware(model.description)
    return PhysicsRobot(model, firmware_processor(firmware, model, name="physics"), firmware)


def firmware_device(
    name: str | None, maze: Maze, description: RobotDescription | None = None, seed: int = 0
) -> Device:
    """That firmware, or the robot's usual one, on the model and ready to be served on a port."""
    model = Model(maze, description or UKMARSBOT, seed)
    return paced_device(model, firmware_processor(name or usual_firmware(model.description), model))


def paced_device(model: Model, processor: Processor) -> Device:
    maze = model.maze
    return PacedDevice(processor, partial(_put_down, model, processor, maze.start, maze.heading))


class PhysicsRobot(ProtocolRobot, SimulatedRobot):
    """Firmware on the model. To the protocol it adds the true pose, putting down and telemetry."""

    def __init__(self, model: Model, processor: Processor, firmware: str | None = None) -> None:
        self.maze, self.model, self.processor = model.maze, model, processor
        self.link, self.firmware = LockstepLink(processor), firmware
        self.capabilities = self.link.hello.capabilities
        self.time_model = profile_of(model.description, self.capabilities.styles[-1])
        self._end_cells = self.maze.goals
        self._unreported: tuple[Event, ...] = (model.body(),)
        self._believed = Pose(self.maze.start, self.maze.heading)  # by the firmware's replies
        self._reported_s = model.seconds = 0.0
        model.tracing = True

    def start_run(self, brief: Brief) -> None:
        if self.model.seconds:  # each run has its own clock and trace
            self.model.seconds = self._reported_s = 0.0
            self.model.trace()
            self._unreported = (self.model.body(),)
        self.was_put_back(brief)
        self._end_cells = (brief.start, *brief.goals)

    def was_put_back(self, brief: Brief) -> None:
        self.place(brief.start, brief.heading)

    def place(self, cell: Cell, heading: Heading) -> None:
        """It takes no simulated time, since a race adds its own."""
        seconds, self.model.tracing = self.model.seconds, False
        _put_down(self.model, self.processor, cell, heading)
        self.link, self._believed = LockstepLink(self.processor), Pose(cell, heading)
        self.model.seconds, self.model.tracing = seconds, True

    def sense(self) -> Report:
        return self._with_telemetry(super().sense())

    def turn(self, side: Side) -> Report:
        return self._with_telemetry(super().turn(side))

    def move(self, motion: Motion) -> Report:
        report = super().move(motion)
        if self._believed.cell in self._end_cells:  # a run may end here, so it is judged at rest
            self._come_to_rest()
            self._check_pose(rolling=False)
        return self._with_telemetry(report)

    def stand_still(self, seconds: float) -> Report:
        report = super().sense()
        self.processor.run_for(seconds)
        return self._with_telemetry(report)

    def halt(self) -> None:
        with suppress(RobotFault):
            self.link.ask("STOP")
            self._come_to_rest()

    def take_unreported(self) -> Report | None:
        if round(self.model.seconds, 4) == self._reported_s:
            return None
        return self._with_telemetry(Report(UNSEEN))

    def skip_time(self, seconds: float) -> bool:
        self.model.seconds += seconds
        return True

    def close(self) -> None:
        self.processor.close()

    def _execute(self, command: Command) -> Report:
        try:
            report = self._ask(command).report()
        except RobotFault as fault:
            if self.model.touches:
                raise RobotFault(f"{fault} {_HIT_A_WALL}") from None
            raise
        if not isinstance(command, str):
            for side in command.sides[: report.steps]:
                self._believed = self._believed.turned(side).advanced()
            if not report.steps:
                self._believed = self._believed.turned(command.sides[0])
            self._check_pose(rolling=bool(report.steps))
        return report

    def _come_to_rest(self) -> None:
        _settle(self.processor, lambda: self.model.speed_mm_s > 1)

    def _check_pose(self, rolling: bool) -> None:
        model, believed = self.model, self._believed
        truly = Pose(model.cell, HEADINGS[round(1 - model.angle_rad / (pi / 2)) % 4])
        # The firmware answers as soon as it has seen the next cell, before its axle is in it.
        arriving = rolling and truly.advanced() == believed and not self.maze.wall(*truly)
        if truly != believed and not arriving:
            self.halt()
            raise not_there(truly, believed)

    def _with_telemetry(self, report: Report) -> Report:
        before_s, self._reported_s = self._reported_s, round(self.model.seconds, 4)
        events, self._unreported = (*self._unreported, self.model.trace()), ()
        return replace(report, seconds=round(self._reported_s - before_s, 4), telemetry=events)


def _put_down(model: Model, processor: Processor, cell: Cell, heading: Heading) -> None:
    """As an operator would: wait for the robot to stop, move it, and let its sensors settle."""
    _settle(processor, lambda: model.powered)
    model.place(cell, heading)
    processor.run_for(_SENSORS_SETTLE_S)


def _settle(processor: Processor, moving: Callable[[], bool]) -> None:
    until_s, still_s = processor.seconds + _MAX_SETTLING_S, processor.seconds
    while processor.seconds < min(until_s, still_s + 0.03):
        processor.step()
        if moving():
            still_s = processor.seconds
