"""Reinforcement learning. Importing this registers `tremaux/Maze-v0`. See docs/learning.md."""

try:
    import gymnasium
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        'tremaux.gym needs Gymnasium. In the Tremaux checkout: pip install ".[rl]"', name=error.name
    ) from None

from tremaux.gym.policy import as_explorer

__all__ = ["as_explorer"]

gymnasium.register(
    "tremaux/Maze-v0",
    entry_point="tremaux.gym.env:MazeEnv",
    vector_entry_point="tremaux.gym.vector:MazeVectorEnv",
)
