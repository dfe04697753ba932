"""A backend is one kind of robot's config keys, and how to open that robot."""

from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Any, Self

from tremaux.log.plain import to_plain
from tremaux.robot.errors import InputError
from tremaux.robot.interface import Robot
from tremaux.sim.maze import Maze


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
    def is_simulated(self) -> bool:
        """Nothing that it reports came from a real robot. A replay's reports may have."""
        return False

    @property
    def address(self) -> str:
        """Where a real robot is, for a run's title."""
        return ""

    @property
    def run_seed(self) -> int:
        seed = getattr(self, "seed", 0)
        return seed if isinstance(seed, int) else 0

    def as_built(self, maze: Maze) -> Maze:
        """The maze that its readings are to be judged by."""
        return maze

    def reseeded(self, seed: int) -> Self:
        return self

    def plain(self) -> dict[str, Any]:
        """Its keys, as a log records them."""
        keys: dict[str, Any] = to_plain(self)
        return keys


class Simulator(Backend):
    simulates = True
    seed: int

    @property
    def is_simulated(self) -> bool:
        return not self.is_real

    def open(self, maze: Maze | None) -> Robot:
        if maze is None:
            raise InputError("a simulated robot needs a maze. Add the key `maze`, or pass --maze.")
        return self.simulate(maze)

    @abstractmethod
    def simulate(self, maze: Maze) -> Robot: ...

    def reseeded(self, seed: int) -> Self:
        return self if seed == self.seed else replace(self, seed=seed)  # type: ignore[type-var]
