"""`tremaux/Maze-v0`: the grid robot, driven from outside."""

import operator
import sys
import time
from collections.abc import Iterable
from itertools import product
from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from tremaux.gym.frames import FRAMES, check_mode
from tremaux.gym.senses import Noise, Observation, Senses, observation_space, open_sides
from tremaux.gym.task import GOAL_REWARD, STEP_REWARD, Pool, Source, check_count, step_limit
from tremaux.robot.compass import SIDES, Size
from tremaux.robot.errors import InputError
from tremaux.robot.interface import Motion
from tremaux.sim.grid import GridRobot

_MOTIONS = {int(side): Motion((side,)) for side in SIDES}
# Looked up, since NumPy takes as long over one small array as the rest of a step does.
_MASKS = {
    bytes(walls): open_sides(np.array(walls, np.uint8)) for walls in product((0, 1), repeat=4)
}


class MazeEnv(gymnasium.Env[Observation, Any]):
    """A grid robot. `maze` is a generated kind, a function of a seed, or mazes, files or folders.
    `seeds` defaults to `range(1000)`.

    A kind or function makes one maze for each seed, and a kind's `size` is 16 by default.
    `max_moves` is the steps before truncation. `render_mode` is `ansi`, `rgb_array` or `human`.
    """

    metadata = {"render_modes": list(FRAMES), "render_fps": 8}  # noqa: RUF012

    def __init__(
        self,
        maze: Source = "contest",
        *,
        size: int | Size | None = None,
        seeds: Iterable[int] | None = None,
        max_moves: int | None = None,
        false_wall: float = 0.0,
        missed_wall: float = 0.0,
        render_mode: str | None = None,
    ) -> None:
        check_count("max_moves", max_moves)
        check_mode(render_mode, self.metadata)
        self.action_space = gymnasium.spaces.Discrete(4)
        self.observation_space = observation_space()
        self.render_mode = render_mode
        self._pool = Pool(maze, size, seeds)
        self._max_moves = max_moves
        self._noise = Noise(false_wall, missed_wall)
        self._robot: GridRobot | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        chosen = self._pool.chosen(options, 1)
        index = self.np_random.integers(len(self._pool)) if chosen is None else chosen[0]
        self._index = int(index)
        self.maze = maze = self._pool.maze(self._index)
        self._robot = GridRobot(maze)
        self._report = self._robot.sense()
        self._cell, self._heading = maze.start, maze.heading
        self._senses = Senses()
        self._steps_left = step_limit(maze, self._max_moves)
        return self._observe(blocked=False)

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if self._robot is None:
            raise ResetNeeded("Call reset before step.")
        try:
            motion = _MOTIONS[operator.index(action)]
        except (KeyError, TypeError):
            raise InputError(
                f"an action is 0 (left), 1 (ahead), 2 (right) or 3 (back), not {action!r}."
            ) from None
        side = motion.sides[0]
        blocked = bool(self._report.walls[side])
        if not blocked:
            self._report = self._robot.move(motion)
            self._cell, self._heading = self._senses.walk(self._cell, self._heading, side)
        self._steps_left -= 1
        arrived = self._report.goal
        observation, info = self._observe(blocked)
        reward = GOAL_REWARD if arrived else STEP_REWARD
        return observation, reward, arrived, self._steps_left <= 0 and not arrived, info

    def _observe(self, blocked: bool) -> tuple[Observation, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        walls, goals = self._report.walls, self.maze.goals
        observation = self._senses.observe(self._cell, self._heading, walls, goals)
        self._noise.misread(observation, self.np_random)
        self._mask = mask = _MASKS[observation.tobytes()[:4]]
        return observation, {"action_mask": mask.copy(), "blocked": blocked, "maze": self._index}

    def action_masks(self) -> NDArray[np.bool_]:
        """The latest `action_mask`, under the name that MaskablePPO asks for."""
        if self._robot is None:
            raise ResetNeeded("Call reset before action_masks.")
        return self._mask.astype(bool)

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        if self._robot is None:
            raise ResetNeeded("Call reset before render.")
        frame = FRAMES[self.render_mode](self.maze, self._cell, self._heading, self._senses.marks)
        if self.render_mode != "human":
            return frame
        from tremaux.terminal.console import console

        console().clear()
        print(frame)
        if sys.stdout.isatty():
            time.sleep(1 / self.metadata["render_fps"])
        return None
