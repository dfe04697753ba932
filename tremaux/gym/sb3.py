"""The vector environment behind Stable-Baselines3's own interface, which is not Gymnasium's."""

from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode
from stable_baselines3.common.vec_env import VecEnv

from tremaux.gym.vector import Array, MazeVectorEnv

_Indices = int | list[int] | None


class MazeVecEnv(VecEnv):  # type: ignore[misc, unused-ignore]
    def __init__(self, num_envs: int, **arguments: Any) -> None:
        envs = MazeVectorEnv(num_envs, autoreset_mode=AutoresetMode.SAME_STEP, **arguments)
        self._envs = envs
        super().__init__(num_envs, envs.single_observation_space, envs.single_action_space)

    def reset(self) -> Array:
        mazes = [options.get("maze") for options in self._options]
        options = None if None in mazes else {"maze": mazes}
        observations, _ = self._envs.reset(seed=self._seeds[0], options=options)
        self._reset_seeds()
        self._reset_options()
        return observations

    def step_async(self, actions: Array) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Array, Array, Array, list[dict[str, Any]]]:
        observations, rewards, terminated, truncated, batch = self._envs.step(self._actions)
        ended = terminated | truncated
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for robot in np.flatnonzero(ended):
            infos[robot] = {
                "terminal_observation": batch["final_obs"][robot],
                "TimeLimit.truncated": bool(truncated[robot]),
                "is_success": bool(terminated[robot]),
            }
        return observations, rewards.astype(np.float32), ended, infos

    def env_method(self, name: str, *args: Any, indices: _Indices = None, **kwargs: Any) -> Any:
        """For a method that answers for each robot: `action_masks` or `render`."""
        answers = getattr(self._envs, name)(*args, **kwargs)
        return [answers[robot] for robot in self._get_indices(indices)]

    def get_attr(self, name: str, indices: _Indices = None) -> list[Any]:
        return [getattr(self._envs, name) for _ in self._get_indices(indices)]

    def set_attr(self, name: str, value: Any, indices: _Indices = None) -> None:
        setattr(self._envs, name, value)

    def env_is_wrapped(self, wrapper_class: type, indices: _Indices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def get_images(self) -> Any:
        return self._envs.render()

    def close(self) -> None:
        self._envs.close()
