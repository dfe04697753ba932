"""The backends whose robots have a description: physics, and a serial link."""

from dataclasses import dataclass
from typing import Annotated, Any

from tremaux.backends.backend import Backend, Simulator
from tremaux.backends.firmware_names import Firmware, check_firmware_name
from tremaux.firmware_bridge.link.defaults import CONNECT_S, DEFAULT_BAUD, MOVE_S, SILENCE_S
from tremaux.robot.description import RobotDescription
from tremaux.robot.errors import InputError
from tremaux.robot.events import Body
from tremaux.robot.interface import Robot
from tremaux.robot.planning.shapes import profile_of
from tremaux.sim.maze import Maze
from tremaux.sim.physics.parts.ukmarsbot import UKMARSBOT


def _read_firmware(node: Any) -> str:
    with node.blamed():
        return check_firmware_name(node.word() or node.text())


@dataclass(frozen=True)
class PhysicsBackend(Simulator):
    """Our firmware drives a simulated body."""

    model: RobotDescription = UKMARSBOT
    """The robot's description, by default `ukmarsbot`: a name, a file or its keys."""
    seed: int = 0
    """The seed of the noise and the start error."""
    firmware: Annotated[Firmware, _read_firmware] | None = None
    """What drives the robot. The default suits the description."""

    def __post_init__(self) -> None:
        if self.seed < 0:
            raise InputError(f"seed must be 0 or more, not {self.seed}.")

    def as_built(self, maze: Maze) -> Maze:
        from tremaux.sim.physics.worlds import WORLDS

        return WORLDS[self.model.world.kind].as_built(maze, self.model)

    def simulate(self, maze: Maze) -> Robot:
        from tremaux.backends.physics import physics_robot

        return physics_robot(maze, self.model, self.seed, self.firmware)


@dataclass(frozen=True)
class SerialBackend(Backend):
    """A real robot runs firmware that speaks our protocol."""

    port: str
    """A device or any pyserial URL."""
    baud: int = DEFAULT_BAUD
    """The baud rate."""
    connect_timeout_s: float = CONNECT_S
    """The wait for the board to boot."""
    reply_timeout_s: float = SILENCE_S
    """The wait for any answer."""
    move_timeout_s: float = MOVE_S
    """The wait for each cell of a move."""
    model: RobotDescription | None = None
    """The robot's description, which supplies its time model.

    It also supplies any tape that is drawn.
    """

    is_real = True

    def __post_init__(self) -> None:
        for name in "baud", "connect_timeout_s", "reply_timeout_s", "move_timeout_s":
            if (value := getattr(self, name)) <= 0:
                raise InputError(f"{name} must be above 0, not {value:g}.")

    @property
    def address(self) -> str:
        return self.port

    def open(self, maze: Maze | None) -> Robot:
        robot = self._connect(self.connect_timeout_s, self.reply_timeout_s, self.move_timeout_s)
        if self.model:
            robot.time_model = profile_of(self.model, robot.capabilities.styles[-1])
        return robot

    def _connect(self, *waits_s: float) -> Robot:
        from tremaux.firmware_bridge.link.serial_robot import SerialRobot

        robot = SerialRobot(self.port, self.baud, *waits_s)
        if self.model and (tape := self.model.world.tape):
            robot.unreported = (Body(self.model.cell_mm, 0, (), (), tape=tape),)
        return robot
