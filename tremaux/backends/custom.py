"""A user's Robot subclass, named as `file.py:Class`, `module:Class` or by an entry point."""

import inspect
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from tremaux.backends.backend import Simulator
from tremaux.log.plain import to_plain
from tremaux.programs.loading import LoadFailed, check_options, load_module, split_name
from tremaux.robot.errors import InputError, TremauxError, suggest
from tremaux.robot.guarded import crashed, guarded
from tremaux.robot.interface import Robot
from tremaux.sim.maze import Maze

ENTRY_POINTS = "tremaux.robots"


def installed_kinds() -> dict[str, str]:
    """The names that installed packages offer, and the `module:Class` of each."""
    from importlib.metadata import entry_points

    return {
        point.name: f"{point.module}:{point.attr}" for point in entry_points(group=ENTRY_POINTS)
    }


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
        source, wanted = split_name(self.name)
        module = load_module(source, "robot")
        robots: dict[str, Any] = {
            k: v for k, v in vars(module).items() if inspect.isclass(v) and Robot in v.__mro__
        }
        own = [name for name, kind in robots.items() if kind.__module__ == module.__name__]
        found: type[Robot] | None = robots.get(wanted or (own[0] if len(own) == 1 else ""))
        if found is None:
            problem = f"has no Robot subclass {wanted!r}" if wanted else "needs :Class after it"
            hint = suggest(wanted, own) if own else "A robot is a subclass of tremaux.Robot."
            raise InputError(f"{source} {problem}. {hint}")
        if missing := sorted(found.__abstractmethods__):
            raise InputError(f"the robot {found.__name__} must define {' and '.join(missing)}.")
        return found
