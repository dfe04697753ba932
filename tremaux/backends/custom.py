"""A user's Robot subclass, named as `file.py:Class`, `module:Class` or by an entry point."""

import inspect
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, cast

from tremaux.backends.backend import Simulator
from tremaux.log.plain import to_plain
from tremaux.programs.loading import LoadFailed, check_options, load_subclass
from tremaux.robot.errors import TremauxError
from tremaux.robot.guarded import crashed, guarded
from tremaux.robot.interface import Robot
from tremaux.sim.maze import Maze


@dataclass(frozen=True)
class CustomBackend(Simulator):
    """A class with a parameter `maze` is a simulator, and is given the run's."""

    name: str
    options: dict[str, Any]

    is_ours = False

    @property
    def is_real(self) -> bool:
        return self._class.is_real

    @property
    def address(self) -> str:
        return str(self.options.get("port", ""))

    def check(self) -> None:
        given = {"maze": None} if self.simulates else {}
        check_options(f"the robot {self._class.__name__}", self._class, self.options, **given)

    @property
    def simulates(self) -> bool:  # type: ignore[override]
        return self._takes("maze") and "maze" not in self.options

    @property
    def seed(self) -> Any:  # type: ignore[override]
        return self.options.get("seed", 0)

    def reseeded(self, seed: int) -> Self:
        changes = seed != self.seed and self._takes("seed")
        return replace(self, options={**self.options, "seed": seed}) if changes else self

    def open(self, maze: Maze | None) -> Robot:
        return super().open(maze) if self.simulates else self._build()

    def simulate(self, maze: Maze) -> Robot:
        return self._build(maze=maze)

    def plain(self) -> dict[str, Any]:
        return {key: to_plain(value) for key, value in self.options.items()}

    def __getstate__(self) -> dict[str, Any]:
        return {"name": self.name, "options": self.options}  # a bench worker loads the class itself

    def _takes(self, parameter: str) -> bool:
        return parameter in inspect.signature(self._class).parameters

    def _build(self, **given: Maze) -> Robot:
        try:
            return guarded(self._class(**self.options, **given))
        except TremauxError:
            raise
        except (AssertionError, TypeError, ValueError) as error:  # it objects to its options
            why = f"the robot {self._class.__name__} could not be opened: {type(error).__name__}."
            raise LoadFailed(why) from error
        except (Exception, SystemExit) as error:
            raise crashed(self._class.__name__, error) from error

    @cached_property
    def _class(self) -> type[Robot]:
        return cast(type[Robot], load_subclass(self.name, Robot, "robot", "tremaux.Robot"))
