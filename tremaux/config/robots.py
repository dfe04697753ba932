"""The `robot` section: each kind's keys, and how to open that robot."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from pathlib import Path

from tremaux.config.fill import fill
from tremaux.config.node import Node
from tremaux.firmware_bridge.defaults import CONNECT_S, DEFAULT_BAUD, MOVE_S, SILENCE_S
from tremaux.robot.description import RobotDescription
from tremaux.robot.errors import InputError
from tremaux.robot.interface import Robot
from tremaux.runtime.api import connect, replay
from tremaux.sim.grid import GridRobot
from tremaux.sim.maze import Maze
from tremaux.sim.noise import check_rates


class RobotConfig(ABC):
    @abstractmethod
    def open(self, maze: Maze | None) -> Robot: ...


class SimulatedConfig(RobotConfig):
    def open(self, maze: Maze | None) -> Robot:
        if maze is None:
            raise InputError("a simulated robot needs a maze. Add the key `maze`, or pass --maze.")
        return self.simulate(maze)

    @abstractmethod
    def simulate(self, maze: Maze) -> Robot: ...


@dataclass(frozen=True)
class GridConfig(SimulatedConfig):
    false_wall: float = 0.0
    missed_wall: float = 0.0
    seed: int = 0
    rear_sensor: bool = True

    def __post_init__(self) -> None:
        check_rates(self.false_wall, self.missed_wall)

    def simulate(self, maze: Maze) -> Robot:
        return GridRobot(maze, **vars(self))


@dataclass(frozen=True)
class PhysicsConfig(SimulatedConfig):
    model: RobotDescription = field(default_factory=RobotDescription)
    seed: int = 0

    def __post_init__(self) -> None:
        if self.seed < 0:
            raise InputError(f"seed must be 0 or more, not {self.seed}.")

    def simulate(self, maze: Maze) -> Robot:
        from tremaux.backends.physics import physics_robot

        return physics_robot(maze, self.model, self.seed)


@dataclass(frozen=True)
class SerialConfig(RobotConfig):
    port: str
    baud: int = DEFAULT_BAUD
    connect_timeout_s: float = CONNECT_S
    reply_timeout_s: float = SILENCE_S
    move_timeout_s: float = MOVE_S

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if name != "port" and value <= 0:
                raise InputError(f"{name} must be above 0, not {value:g}.")

    def open(self, maze: Maze | None) -> Robot:
        return connect(**vars(self))


@dataclass(frozen=True)
class ReplayConfig(RobotConfig):
    log: Path

    def open(self, maze: Maze | None) -> Robot:
        return replay(self.log)


KINDS: dict[str, type[RobotConfig]] = {
    "grid": GridConfig,
    "physics": PhysicsConfig,
    "serial": SerialConfig,
    "replay": ReplayConfig,
}


def kind_of(entries: dict[str, Node]) -> str:
    if "kind" in entries:
        return entries["kind"].choice(KINDS)
    telling = {"port": "serial", "log": "replay", "model": "physics"}
    return next((kind for key, kind in telling.items() if key in entries), "grid")


def read_robot(node: Node) -> tuple[str, RobotConfig]:
    entries = node.mapping()
    kind = kind_of(entries)
    entries = node.mapping(["kind", *KINDS[kind].__dataclass_fields__])  # type: ignore[attr-defined]
    entries.pop("kind", None)
    if kind == "serial" and "port" not in entries:
        raise node.error("a serial robot needs a port. Add the key `port`, or pass --port.")
    return kind, fill(KINDS[kind], replace(node, value=entries))
