"""`tremaux/Drive-v0`: a described robot on the physics, with a controller's senses and duties."""

from collections.abc import Callable, Iterable, Iterator
from math import inf, pi
from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import ArrayLike, NDArray

from tremaux.config.descriptions import ModelName, load_description
from tremaux.emulators.senses import Senses
from tremaux.gym.frames import FRAMES, check_mode, tape_frame
from tremaux.gym.task import GOAL_REWARD, Pool, Source, check_count
from tremaux.programs.controller import Control
from tremaux.robot.compass import HEADINGS, Size
from tremaux.robot.description import RobotDescription
from tremaux.robot.errors import InputError
from tremaux.sim.physics.model import Model, parts_of
from tremaux.sim.routes import moves_from

CELL_REWARD = 0.1
"""For each cell nearer the goal, and its negative for each further."""
TOUCH_REWARD = -0.1
SECOND_REWARD = -0.01

_WHEEL_MM_S = 10_000.0

Vector = NDArray[np.float32]


class Layout:
    """What each place in an observation and an action stands for."""

    def __init__(self, description: RobotDescription) -> None:
        parts = parts_of(description)
        self.bounds = {
            channel: part.bounds
            for name, part in parts.items()
            if part.is_plotted
            for channel in part.channel_names(name)
        }
        self._sensors = list(self.bounds)
        self._has_encoders = description.encoders is not None
        if self._has_encoders:
            most = np.ceil(_WHEEL_MM_S * description.counts_per_mm)
            self.bounds |= {"left counts": (-most, most), "right counts": (-most, most)}
        if not self.bounds:
            raise InputError("this robot has no wall or line sensor, gyro or encoder to observe.")
        self.low, self.high = np.array(list(self.bounds.values()), np.float32).T
        servos = {pin: name for name, part in parts.items() if (pin := part.wired.get("servo"))}
        self.servos = list(servos.values())

    def observe(self, robot: Senses, last_counts: tuple[int, int]) -> Vector:
        values = [robot.read(name) for name in self._sensors]
        if self._has_encoders:
            values += [now - last for now, last in zip(robot.counts, last_counts, strict=True)]
        return np.array(values, np.float32).clip(self.low, self.high)

    def act(self, robot: Senses, action: ArrayLike) -> tuple[float, float]:
        """Aim the servos, and return the duties."""
        try:
            values = np.asarray(action, float).reshape(2 + len(self.servos))
            if np.isnan(values).any():
                raise ValueError
        except (TypeError, ValueError):
            raise InputError(
                f"an action is {2 + len(self.servos)} numbers from -1 to 1, the left and right "
                f"duties first, not {action!r:.60}."
            ) from None
        left, right, *aims = values.clip(-1, 1).tolist()
        for name, aim in zip(self.servos, aims, strict=True):
            robot.aim(name, 90 + 90 * aim)
        return left, right


class DriveEnv(gymnasium.Env[Vector, Vector]):
    """A described robot on the physics. An action holds for `ticks` of 10 ms.

    An episode is truncated after `seconds`.
    """

    metadata = {"render_modes": ["ansi", "rgb_array"], "render_fps": 25}  # noqa: RUF012

    def __init__(
        self,
        maze: Source = "contest",
        *,
        model: ModelName = "ukmarsbot",
        size: int | Size | None = None,
        seeds: Iterable[int] | None = None,
        seconds: float = 60.0,
        ticks: int = 1,
        render_mode: str | None = None,
    ) -> None:
        check_count("ticks", ticks)
        check_mode(render_mode, self.metadata)
        if not (isinstance(seconds, int | float) and 0 < seconds < inf):
            raise InputError(f"seconds must be a number above 0, not {seconds!r}.")
        self._description = load_description(model, "model")
        self._layout = layout = Layout(self._description)
        self.observation_names = tuple(layout.bounds)
        self.observation_space = gymnasium.spaces.Box(layout.low, layout.high)
        self.action_space = gymnasium.spaces.Box(-1.0, 1.0, (2 + len(layout.servos),))
        self.render_mode = render_mode
        self._pool, self._seconds, self._ticks = Pool(maze, size, seeds), seconds, ticks
        self._model: Model | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Vector, dict[str, Any]]:
        super().reset(seed=seed)
        chosen = self._pool.chosen(options, 1)
        self._index = int(self.np_random.integers(len(self._pool)) if chosen is None else chosen[0])
        self.maze = self._pool.maze(self._index)
        self._model = Model(self.maze, self._description, int(self.np_random.integers(2**31)))
        self._robot = Senses(self._model)
        self._to_goal, self._walked = moves_from(self.maze, self.maze.goals), {self.maze.start}
        return self._layout.observe(self._robot, (0, 0)), self._info(self._model)

    def step(self, action: Vector) -> tuple[Vector, float, bool, bool, dict[str, Any]]:
        model = self._model
        if model is None:
            raise ResetNeeded("Call reset before step.")
        robot = self._robot
        duties = self._layout.act(robot, action)
        counts, cell, touches, began_s = robot.counts, model.cell, model.touches, robot.seconds
        for _ in range(self._ticks):
            robot._tick(*duties)
            if arrived := model.cell in self.maze.goals:
                break
        self._walked.add(model.cell)
        reward = CELL_REWARD * (self._to_goal.get(cell, 0) - self._to_goal.get(model.cell, 0))
        reward += TOUCH_REWARD * (model.touches - touches) + GOAL_REWARD * arrived
        reward += SECOND_REWARD * (robot.seconds - began_s)
        late = robot.seconds >= self._seconds and not arrived
        return self._layout.observe(robot, counts), reward, arrived, late, self._info(model)

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        if (model := self._model) is None:
            raise ResetNeeded("Call reset before render.")
        heading = HEADINGS[(1 - round(model.angle_rad / (pi / 2))) % 4]
        place: Any = model.cell
        if self.render_mode == "rgb_array":
            place = [mm / self._description.cell_mm - 0.5 for mm in (model.x_mm, model.y_mm)]
            if tape := self._description.world.tape:
                return tape_frame(self.maze, tape, self._description.cell_mm, place, heading)
        return FRAMES[self.render_mode](self.maze, place, heading, self._walked)

    def _info(self, model: Model) -> dict[str, Any]:
        return {"maze": self._index, "cell": model.cell, "touches": model.touches}


def as_controller(policy: Callable[[Vector], ArrayLike], ticks: int = 1) -> Control:
    """A policy of `Drive-v0` as a controller.

    `ticks` is as in training.
    """
    check_count("ticks", ticks)

    def control(robot: Senses) -> Iterator[tuple[float, float]]:
        layout, counts = Layout(robot._model.description), robot.counts
        while True:
            observation, counts = layout.observe(robot, counts), robot.counts
            yield from [layout.act(robot, policy(observation))] * ticks

    return control
