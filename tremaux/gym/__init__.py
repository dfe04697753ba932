"""Reinforcement learning. Importing this registers the environments.

See docs/reference/learning.md.
"""

from typing import Any

try:
    import gymnasium
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        'tremaux.gym needs Gymnasium. In the Tremaux checkout: pip install ".[rl]"', name=error.name
    ) from None

from tremaux.gym.drive import as_controller
from tremaux.gym.policy import as_explorer

__all__ = ["as_controller", "as_explorer", "make_sb3_vec"]

gymnasium.register(
    "tremaux/Maze-v0",
    entry_point="tremaux.gym.env:MazeEnv",
    vector_entry_point="tremaux.gym.vector:MazeVectorEnv",
)
gymnasium.register("tremaux/Drive-v0", entry_point="tremaux.gym.drive:DriveEnv")


def make_sb3_vec(num_envs: int, **arguments: Any) -> Any:
    """`Maze-v0` as a Stable-Baselines3 `VecEnv`.

    It takes that environment's arguments.
    """
    from stable_baselines3.common.vec_env import VecMonitor

    from tremaux.gym.sb3 import MazeVecEnv

    return VecMonitor(MazeVecEnv(num_envs, **arguments))
