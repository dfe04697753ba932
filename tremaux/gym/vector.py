"""`tremaux/Maze-v0` many times over, on the batch simulator."""

from collections.abc import Iterable
from reprlib import repr as brief_repr
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from tremaux.gym.frames import FRAMES, check_mode
from tremaux.gym.senses import Noise, Observation, observation_space, open_sides
from tremaux.gym.task import GOAL_REWARD, STEP_REWARD, Pool, Source, check_count, step_limit
from tremaux.robot.compass import Size
from tremaux.robot.errors import InputError
from tremaux.sim.batch import Batch, Flags, Indices

_MAX_BYTES = 4 * 2**30

Array = NDArray[Any]


class MazeVectorEnv(VectorEnv[Observation, Array, Array]):
    metadata = {  # noqa: RUF012
        "render_modes": ["ansi", "rgb_array"],
        "render_fps": 8,
        "autoreset_mode": AutoresetMode.NEXT_STEP,
    }

    def __init__(
        self,
        num_envs: int = 1,
        maze: Source = "contest",
        *,
        size: int | Size | None = None,
        seeds: Iterable[int] | None = None,
        max_moves: int | None = None,
        max_episode_steps: int | None = None,
        false_wall: float = 0.0,
        missed_wall: float = 0.0,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
    ) -> None:
        check_count("num_envs", num_envs)
        check_count("max_moves", max_moves)
        check_count("max_episode_steps", max_episode_steps)
        check_mode(render_mode, self.metadata)
        self._noise = Noise(false_wall, missed_wall)
        self._autoreset = AutoresetMode(autoreset_mode)
        self.metadata = {**self.metadata, "autoreset_mode": self._autoreset}
        self.num_envs, self.render_mode = num_envs, render_mode
        self.single_action_space = Discrete(4)
        self.single_observation_space = observation_space()
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)

        pool = self._pool = Pool(maze, size, seeds, num_envs)
        _check_memory(len(pool), num_envs, pool.maze(0).walls.size)
        mazes = [pool.maze(index) for index in range(len(pool))]
        _check_memory(
            len(pool), num_envs, max(m.width for m in mazes) * max(m.height for m in mazes)
        )
        self._batch = Batch(mazes, num_envs)
        limits = np.array([step_limit(maze, max_moves) for maze in mazes])
        self._limits = np.minimum(limits, max_episode_steps or limits)
        self._steps_left = np.zeros(num_envs, np.int64)
        self._ended: Flags | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        mask = np.ones(self.num_envs, bool)
        if options and "reset_mask" in options and self._ended is not None:
            mask = np.array(options["reset_mask"])
            if mask.dtype != bool or mask.shape != (self.num_envs,):
                raise InputError(f"reset_mask must be an array of {self.num_envs} booleans.")
        mazes = self._pool.chosen(options, self.num_envs)
        if mazes is None:  # no maze twice while the pool lasts
            mazes = np.resize(self.np_random.permutation(len(self._pool)), self.num_envs)
        self._begin(np.flatnonzero(mask), mazes[mask])
        self._ended = ~mask if self._ended is None else self._ended & ~mask
        observations, _ = self._observe()
        return observations, self._infos(observations, np.zeros(self.num_envs, bool))

    def step(self, actions: Array) -> tuple[Observation, Array, Array, Array, dict[str, Any]]:
        if self._ended is None:
            raise ResetNeeded("Call reset before step.")
        sides = self._sides(actions)
        (resting,) = self._ended.nonzero()
        if len(resting) and self._autoreset is AutoresetMode.DISABLED:
            raise ResetNeeded("Reset the ended episodes with options={'reset_mask': ended}.")
        blocked = self._batch.move(sides)
        self._steps_left -= 1
        rewards = np.full(self.num_envs, STEP_REWARD)
        if len(resting):  # for these, this step is the reset
            self._begin(resting)
            rewards[resting], blocked[resting] = 0.0, False
        observations, terminated = self._observe()
        truncated = (self._steps_left <= 0) & ~terminated
        rewards[terminated] = GOAL_REWARD
        infos = self._infos(observations, blocked)
        self._ended = terminated | truncated
        if self._autoreset is AutoresetMode.SAME_STEP and self._ended.any():
            observations, infos = self._reset_at_once(self._ended, observations, infos)
            self._ended = np.zeros(self.num_envs, bool)
        return observations, rewards, terminated, truncated, infos

    def action_masks(self) -> Flags:
        if self._ended is None:
            raise ResetNeeded("Call reset before action_masks.")
        return self._masks.astype(bool)

    def render(self) -> tuple[Any, ...] | None:
        if self.render_mode is None:
            return None
        batch, frame = self._batch, FRAMES[self.render_mode]
        return tuple(
            frame(batch.mazes[maze], *batch.pose(robot), batch.walked(robot))
            for robot, maze in enumerate(batch.maze.tolist())
        )

    def _observe(self) -> tuple[Observation, Flags]:
        observations, arrived = self._batch.observe()
        self._noise.misread(observations, self.np_random)
        return observations, arrived

    def _sides(self, actions: Array) -> Array:
        sides = np.asarray(actions)
        if (
            sides.shape != (self.num_envs,)
            or sides.dtype.kind not in "iu"
            or not 0 <= np.bitwise_or.reduce(sides) <= 3
        ):
            raise InputError(
                f"actions must be {self.num_envs} whole numbers from 0 to 3, "
                f"not {brief_repr(sides.tolist())}."
            )
        return sides

    def _begin(self, robots: Indices, mazes: Indices | None = None) -> None:
        if mazes is None:
            mazes = self.np_random.integers(len(self._pool), size=len(robots))
        self._batch.place(robots, mazes)
        self._steps_left[robots] = self._limits[mazes]

    def _reset_at_once(
        self, ended: Flags, last: Observation, last_infos: dict[str, Any]
    ) -> tuple[Observation, dict[str, Any]]:
        robots, final = np.flatnonzero(ended), np.full(self.num_envs, None, object)
        for robot in robots:
            final[robot] = last[robot]
        self._begin(robots)
        observations, _ = self._observe()
        final_infos = {k: ended.copy() if k[0] == "_" else v for k, v in last_infos.items()}
        infos = self._infos(observations, last_infos["blocked"] & ~ended)
        infos |= {"final_obs": final, "_final_obs": ended.copy()}
        return observations, infos | {"final_info": final_infos, "_final_info": ended}

    def _infos(self, observations: Observation, blocked: Flags) -> dict[str, Any]:
        self._masks = open_sides(observations)
        present = np.ones((3, self.num_envs), bool)
        return {
            "action_mask": self._masks.copy(),
            "blocked": blocked,
            "maze": self._batch.maze.copy(),
            "_action_mask": present[0],
            "_blocked": present[1],
            "_maze": present[2],
        }


def _check_memory(mazes: int, robots: int, cells: int) -> None:
    needed = mazes * (5 * cells + 1000) + robots * 8 * cells
    if needed > _MAX_BYTES:
        raise InputError(
            f"{robots} environments in mazes of {cells} cells need {needed / 2**30:.0f} GB. "
            "Give fewer seeds, fewer environments or a smaller size."
        )
