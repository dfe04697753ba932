"""The learning environments against Minigrid and Jumanji: `python benchmarks/learning.py`.

Rates are steps per CPU second, all threads counted, with random actions in 16 x 16 mazes.
Each is the best of five rounds, and the contestants take turns. The peers are large, so give
them a virtual environment of their own: pip install ".[rl]" minigrid jumanji dm-tree
"""

import sys
import time
from collections.abc import Callable
from importlib.metadata import version
from importlib.util import find_spec
from typing import Any

import gymnasium
import numpy as np

import tremaux.gym  # noqa: F401  (registers the environment)
from tremaux import generate_maze
from tremaux.sim.batch import Batch

ID = "tremaux/Maze-v0"
SIDE, ROBOTS, BATCH_STEPS, ROUNDS = 16, 4096, 500, 5
ACTIONS = np.random.default_rng(0).integers(4, size=(BATCH_STEPS, ROBOTS), dtype=np.int32)

Work = Callable[[], int]
"""Takes some steps, and says how many."""


def single(name: str, steps: int, choices: int) -> Work:
    """Through `gymnasium.make` and its default wrappers, resets included."""
    env = gymnasium.make(name)
    env.reset(seed=0)
    actions = np.random.default_rng(0).integers(choices, size=steps).tolist()

    def work() -> int:
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()
        return steps

    return work


def batched(step: Callable[[Any], object]) -> Work:
    def work() -> int:
        for actions in ACTIONS:
            step(actions)
        return ACTIONS.size

    return work


def ours() -> dict[str, Work]:
    mazes = [generate_maze("wilson", SIDE, seed) for seed in range(ROBOTS)]
    batch = Batch(mazes, ROBOTS)
    batch.place(np.arange(ROBOTS), np.arange(ROBOTS))
    envs = gymnasium.make_vec(ID, ROBOTS, maze=mazes)
    envs.reset(seed=0)
    return {
        "single environment": single(ID, 50_000, 4),
        "batch simulator": batched(lambda sides: (batch.move(sides), batch.observe())),
        "vector environment": batched(envs.step),
    }


def minigrid() -> dict[str, Work]:
    # Its first three actions turn and advance; the others are for keys and doors.
    return {"Minigrid": single("minigrid:MiniGrid-Empty-16x16-v0", 3000, 3)}


def jumanji() -> dict[str, Work]:
    """With no resets, which would slow it down."""
    import jax
    from jumanji.environments import Maze
    from jumanji.environments.routing.maze.generator import RandomGenerator

    env = Maze(RandomGenerator(num_rows=SIDE, num_cols=SIDE))
    start, _ = jax.jit(jax.vmap(env.reset))(jax.random.split(jax.random.PRNGKey(0), ROBOTS))
    step = jax.jit(jax.vmap(env.step))
    on_device = jax.numpy.asarray(ACTIONS)
    rows = list(on_device)

    def call_by_call() -> int:
        state = start
        for actions in rows:
            state, timestep = step(state, actions)
        jax.block_until_ready(timestep)
        return ACTIONS.size

    def scan_step(state: Any, actions: Any) -> tuple[Any, Any]:
        state, timestep = step(state, actions)
        seen = timestep.observation  # but not its walls, which never change
        return state, (seen.agent_position, seen.action_mask, timestep.reward, timestep.step_type)

    scan = jax.jit(lambda state, actions: jax.lax.scan(scan_step, state, actions))

    def in_one_scan() -> int:
        jax.block_until_ready(scan(start, on_device))
        return ACTIONS.size

    return {"Jumanji, a call a step": call_by_call, "Jumanji, one scan": in_one_scan}


def rates(works: dict[str, Work]) -> dict[str, float]:
    best = dict.fromkeys(works, 0.0)
    for work in works.values():
        work()  # compiles, and warms the caches
    for _ in range(ROUNDS):
        for name, work in works.items():
            began = time.process_time()
            best[name] = max(best[name], work() / (time.process_time() - began))
    return best


def main() -> int:
    works = ours()
    for peer, modules in (minigrid, ["minigrid"]), (jumanji, ["jumanji", "tree"]):
        if all(map(find_spec, modules)):
            print(f"{modules[0]} {version(modules[0])}")
            works |= peer()
        else:
            packages = " ".join(modules).replace("tree", "dm-tree")
            print(f"To compare with {modules[0]}: pip install {packages}")
    measured = rates(works)
    print("\nsteps per CPU second")
    for name, rate in measured.items():
        print(f"  {name:24}{rate:14,.0f}")
    print()
    missed = False
    for name, peer_name, target in (
        ("single environment", "Minigrid", 15),
        ("batch simulator", "Jumanji", 1),
    ):
        for rival in (key for key in measured if key.startswith(peer_name)):
            ratio = measured[name] / measured[rival]
            print(f"{name}: {ratio:.2f} x {rival} (target {target})")
            missed |= ratio < target
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
