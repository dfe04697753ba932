"""Stable-Baselines3 on `tremaux/Maze-v0`: PPO and MaskablePPO learn, and their runs replay.

It needs `pip install stable-baselines3 sb3-contrib`, which the tests do without.
"""

import tempfile
import time
from pathlib import Path

import gymnasium
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3 import PPO
from stable_baselines3.common.env_checker import check_env

import tremaux
from tremaux.gym import as_explorer, make_sb3_vec
from tremaux.testing import check_replay

STEPS = 200_000
TASK = {"maze": "braided", "size": 6, "max_moves": 200}
UNSEEN = [tremaux.generate_maze("braided", 6, seed) for seed in range(10_000, 10_100)]


def score(explorer: object) -> str:
    results = [tremaux.run(explorer, maze, tremaux.Mission(max_moves=200)) for maze in UNSEEN]
    moves = sum(result.moves for result in results) / len(results)
    return f"solves {sum(result.solved for result in results)} of 100, in {moves:.1f} moves"


def main() -> None:
    torch.set_num_threads(1)
    check_env(gymnasium.make("tremaux/Maze-v0", **TASK))
    print(f"tremaux: {score('tremaux')}")
    for algorithm, noise in (PPO, 0), (MaskablePPO, 0), (MaskablePPO, 0.02):
        task = TASK | {"false_wall": noise, "missed_wall": noise}
        single = gymnasium.make("tremaux/Maze-v0", **task)
        before = score(as_explorer(algorithm("MlpPolicy", single, seed=0)))
        algorithm("MlpPolicy", single, n_steps=64, seed=0).learn(128)

        began = time.process_time()
        model = algorithm("MlpPolicy", make_sb3_vec(64, **task), n_steps=64, batch_size=512, seed=0)
        explore = as_explorer(model.learn(STEPS))
        print(f"{algorithm.__name__}, noise {noise}: untrained, {before}")
        print(f"  after {time.process_time() - began:.0f} CPU s, {score(explore)}")
        with tempfile.TemporaryDirectory() as folder:
            tremaux.run(explore, UNSEEN[0], log=Path(folder, "run.jsonl"))
            check_replay(explore, Path(folder, "run.jsonl"))


if __name__ == "__main__":
    main()
