"""Learn to search mazes, by the cross-entropy method: `python examples/learn.py`.

The policy scores each side as a weighted sum of a few features, and starts from random weights.
Each round tries a population of weights on the same mazes, and breeds from the quickest.
The best are written to weights.json, with which `explore` drives any robot:

    tremaux run --explorer examples/learn.py:explore --robot physics
"""

import json
from functools import partial
from pathlib import Path

import gymnasium
import numpy as np

import tremaux
from tremaux.gym import as_explorer

POPULATION, ELITE, MAZES_EACH, ROUNDS = 40, 8, 32, 10
SIZE, MAX_MOVES = 10, 250
TRAINING_SEEDS, TEST_SEEDS = range(300), range(1000, 1050)
WEIGHTS = Path("weights.json")
FEATURES = ["marks", "unmarked", "towards goal", "cells to goal", "ahead", "back"]


def scores(weights, observation):
    """A score for each side. This takes one observation, or a batch with weights for each."""
    marks, goal = observation[..., 4:8], observation[..., 8:12]
    features = marks, marks == 0, goal > 0, goal / 8, [0, 1, 0, 0], [0, 0, 0, 1]
    return sum(weights[..., i, None] * feature for i, feature in enumerate(features))


def returns(envs, population, mazes):
    """Each member's mean return over one episode in each of the mazes."""
    weights = population.repeat(len(mazes), axis=0)
    observations, info = envs.reset(options={"maze": np.tile(mazes, len(population))})
    total, running = np.zeros(envs.num_envs), np.ones(envs.num_envs, bool)
    while running.any():
        actions = np.where(info["action_mask"], scores(weights, observations), -np.inf).argmax(1)
        observations, rewards, terminated, truncated, info = envs.step(actions)
        total += rewards * running
        running &= ~(terminated | truncated)
    return total.reshape(len(population), -1).mean(1)


def train(seed=0):
    random = np.random.default_rng(seed)
    envs = gymnasium.make_vec(
        "tremaux/Maze-v0",
        POPULATION * MAZES_EACH,
        size=SIZE,
        seeds=TRAINING_SEEDS,
        max_moves=MAX_MOVES,
    )
    mean, spread = np.zeros(len(FEATURES)), np.ones(len(FEATURES))
    for number in range(1, ROUNDS + 1):
        population = random.normal(mean, spread, (POPULATION, len(FEATURES)))
        earned = returns(envs, population, random.choice(len(TRAINING_SEEDS), MAZES_EACH))
        elite = population[earned.argsort()[-ELITE:]]
        mean, spread = elite.mean(0), elite.std(0) + 0.05
        print(f"round {number:2}: mean return {earned.mean():5.2f}")
    return mean.round(2)


def explorer_from(weights):
    return as_explorer(partial(scores, np.array(weights)))


def explore(mouse):
    weights = json.loads(WEIGHTS.read_text())
    yield from explorer_from([weights[name] for name in FEATURES])(mouse)


def evaluate(explorer, mazes):
    """The share of the mazes that it solves, and its mean moves."""
    results = [tremaux.run(explorer, maze, tremaux.Mission(max_moves=1000)) for maze in mazes]
    return np.mean([r.solved for r in results]), np.mean([r.moves for r in results])


def main():
    weights = train()
    WEIGHTS.write_text(json.dumps(dict(zip(FEATURES, weights, strict=True)), indent=2))
    print(f"\nwrote {WEIGHTS}: {WEIGHTS.read_text()}")
    unseen = [tremaux.generate_maze("contest", 16, seed) for seed in TEST_SEEDS]
    print(f"\nOn {len(unseen)} larger mazes that it has never seen:")
    for name, explorer in (
        ("untrained", explorer_from(np.zeros(len(FEATURES)))),
        ("learned", explorer_from(weights)),
        ("tremaux", "tremaux"),
        ("flood", "flood"),
    ):
        solved, moves = evaluate(explorer, unseen)
        print(f"  {name:10}{solved:5.0%} solved {moves:6.0f} moves")


if __name__ == "__main__":
    main()
