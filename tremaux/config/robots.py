"""The `robot` section: each kind's keys, and how to open that robot."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from pathlib import Path

from tremaux.api import connect, replay
from tremaux.config.fill import fill
from tremaux.config.node import Node
from tremaux.firmware_bridge.defaults import CONNECT_S, DEFAULT_BAUD, MOVE_S, SILENCE_S
from tremaux.robot.errors import InputError
from tremaux.robot.interface import Robot
from tremaux.sim.grid import GridRobot
from tremaux.sim.maze import Maze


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
    def simulate(self, maze: Maze) -> Robot:
        return GridRobot(maze)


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
    "serial": SerialConfig,
    "replay": ReplayConfig,
}


def kind_of(entries: dict[str, Node]) -> str:
    if "kind" in entries:
        return entries["kind"].choice(KINDS)
    return "serial" if "port" in entries else "replay" if "log" in entries else "grid"


def read_robot(node: Node) -> tuple[str, RobotConfig]:
    entries = node.mapping()
    kind = kind_of(entries)
    entries = node.mapping(["kind", *KINDS[kind].__dataclass_fields__])  # type: ignore[attr-defined]
    entries.pop("kind", None)
    if kind == "serial" and "port" not in entries:
        raise node.error("a serial robot needs a port. Add the key `port`, or pass --port.")
    return kind, fill(KINDS[kind], replace(node, value=entries))
