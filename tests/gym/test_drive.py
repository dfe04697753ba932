"""`tremaux/Drive-v0`."""

from dataclasses import replace

import numpy as np
import pytest

import tremaux
from tests.sim.physics.robots import FLAWLESS, corridor

gymnasium = pytest.importorskip("gymnasium")
gym = pytest.importorskip("tremaux.gym")

DASH = corridor(3, goals=((0, 2),))
SCANNER = {"sensors": {"eye": {"kind": "vl53l0x", "servo": 3}, "near": {"kind": "switch"}}}


@pytest.mark.parametrize("model", ["ukmarsbot", "uno-sonar", "tof-gyro", SCANNER], ids=str)
def test_it_passes_gymnasiums_checks(model):
    from gymnasium.utils.env_checker import check_env

    check_env(gymnasium.make("tremaux/Drive-v0", model=model, size=6, seeds=range(3)).unwrapped)


def test_a_policy_sees_and_does_the_same_as_a_controller():
    model, seen = {"base": "tof-gyro", **FLAWLESS, "reflectance_spread": 0}, []

    def policy(observation):
        seen.append(observation)
        return [0.3, 0.3 + (observation[1] - observation[2]) / 1000]

    env = gymnasium.make("tremaux/Drive-v0", maze=DASH, model=model, ticks=4)
    assert env.unwrapped.observation_names[3:] == ("gyro", "left counts", "right counts")
    (observation, _), total, arrived = env.reset(seed=0), 0, False
    while not arrived:
        observation, reward, arrived, _, info = env.step(policy(observation))
        total += reward
    in_training, seen = seen, []
    result = tremaux.simulate(gym.as_controller(policy, ticks=4), DASH, model)
    assert (result.outcome, info["cell"]) == ("goal", (0, 2))
    assert np.array_equal(seen, in_training)
    assert total == pytest.approx(1 + 2 * 0.1 - 0.01 * result.seconds)


@pytest.mark.parametrize("mode", ["ansi", "rgb_array"])
def test_each_heading_looks_different(mode):
    frames = set()
    for heading in tremaux.Heading:
        env = gymnasium.make(
            "tremaux/Drive-v0", maze=replace(DASH, heading=heading), render_mode=mode
        )
        env.reset(seed=0)
        frames.add(np.array(env.render()).tobytes())
    assert len(frames) == 4


def test_a_touch_costs_and_time_runs_out():
    env = gymnasium.make("tremaux/Drive-v0", maze=DASH, seconds=1, ticks=100)
    env.reset(seed=0)
    _, reward, arrived, late, _ = env.step(np.array([-0.2, -0.2], np.float32))
    assert (reward, arrived, late) == (pytest.approx(-0.11), False, True)
    with pytest.raises(tremaux.InputError, match="2 numbers"):
        env.step([np.nan, 0])
