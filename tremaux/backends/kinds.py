"""Robots by name. A backend is one kind's config keys, and how to open that robot."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from tremaux.backends.time_model import time_model
from tremaux.firmware_bridge.defaults import CONNECT_S, DEFAULT_BAUD, MOVE_S, SILENCE_S
from tremaux.log import read_log
from tremaux.log.plain import to_plain
from tremaux.robot.description import UKMARSBOT, RobotDescription
from tremaux.robot.errors import InputError
from tremaux.robot.interface import Robot
from tremaux.robot.replay import ReplayRobot
from tremaux.sim.grid import GridRobot
from tremaux.sim.maze import Maze
from tremaux.sim.noise import check_rates

if TYPE_CHECKING:
    from tremaux.firmware_bridge.device import Device


class Backend(ABC):
    is_ours = True
    """False if it runs a user's code."""

    @abstractmethod
    def open(self, maze: Maze | None) -> Robot: ...

    @property
    def simulates(self) -> bool:
        """Whether it makes a robot in whatever maze it is given, and so needs one."""
        return False

    @property
    def is_real(self) -> bool:
        return False

    @property
    def address(self) -> str:
        """Where a real robot is, for a run's title."""
        return ""

    @property
    def run_seed(self) -> int:
        seed = getattr(self, "seed", 0)
        return seed if isinstance(seed, int) else 0

    def reseeded(self, seed: int) -> Self:
        return self

    def firmware_device(self, maze: Maze) -> "Device":
        raise InputError("firmware runs on the physics model. Drop --robot.")

    def plain(self) -> dict[str, Any]:
        """Its keys, as a log records them."""
        keys: dict[str, Any] = to_plain(self)
        return keys


class Simulator(Backend):
    simulates = True
    seed: int

    def open(self, maze: Maze | None) -> Robot:
        if maze is None:
            raise InputError("a simulated robot needs a maze. Add the key `maze`, or pass --maze.")
        return self.simulate(maze)

    @abstractmethod
    def simulate(self, maze: Maze) -> Robot: ...

    def reseeded(self, seed: int) -> Self:
        return self if seed == self.seed else replace(self, seed=seed)  # type: ignore[type-var]


@dataclass(frozen=True)
class GridBackend(Simulator):
    false_wall: float = 0.0
    missed_wall: float = 0.0
    seed: int = 0
    rear_sensor: bool = True

    def __post_init__(self) -> None:
        check_rates(self.false_wall, self.missed_wall)

    def simulate(self, maze: Maze) -> Robot:
        return GridRobot(maze, **vars(self))


@dataclass(frozen=True)
class PhysicsBackend(Simulator):
    model: RobotDescription = UKMARSBOT
    seed: int = 0
    firmware: Literal["arduino", "avr", "micropython", "ukmarsbot"] | None = None
    """What drives it. By default, the firmware that the description calls for."""

    def __post_init__(self) -> None:
        if self.seed < 0:
            raise InputError(f"seed must be 0 or more, not {self.seed}.")

    def simulate(self, maze: Maze) -> Robot:
        from tremaux.backends.physics import physics_robot

        return physics_robot(maze, self.model, self.seed, self.firmware)

    def firmware_device(self, maze: Maze) -> "Device":
        from tremaux.backends.physics import firmware_device

        return firmware_device(self.firmware, maze, self.model, self.seed)


@dataclass(frozen=True)
class SerialBackend(Backend):
    port: str
    baud: int = DEFAULT_BAUD
    connect_timeout_s: float = CONNECT_S
    reply_timeout_s: float = SILENCE_S
    move_timeout_s: float = MOVE_S
    model: RobotDescription | None = None
    """The robot's description, from which its time model comes."""

    is_real = True

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if isinstance(value, int | float) and value <= 0:
                raise InputError(f"{name} must be above 0, not {value:g}.")

    @property
    def address(self) -> str:
        return self.port

    def open(self, maze: Maze | None) -> Robot:
        from tremaux.firmware_bridge.serial_robot import SerialRobot

        waits_s = self.connect_timeout_s, self.reply_timeout_s, self.move_timeout_s
        robot = SerialRobot(self.port, self.baud, *waits_s)
        robot.time_model = time_model(self.model) if self.model else None
        return robot


@dataclass(frozen=True)
class ReplayBackend(Backend):
    log: Path

    def open(self, maze: Maze | None) -> ReplayRobot:
        stored = read_log(self.log)
        return ReplayRobot(stored.events, stored.maze)


KINDS: dict[str, type[Backend]] = {
    "grid": GridBackend,
    "physics": PhysicsBackend,
    "serial": SerialBackend,
    "replay": ReplayBackend,
}
"""The kinds that ship. `tremaux.backends.custom` opens any other."""
