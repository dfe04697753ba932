"""Stable-Baselines3 needs torch, so it is faked here. benchmarks/sb3.py runs the real one."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest

import tremaux
from tests.contract import AHEAD, MAZE, RIGHT

gymnasium = pytest.importorskip("gymnasium", reason="the rl extra is not installed")

from tremaux.gym import as_explorer, make_sb3_vec  # noqa: E402

ID = "tremaux/Maze-v0"
NOISE = {"false_wall": 0.1, "missed_wall": 0.3}


def readings_at_the_start(vector, seed):
    """The robot pushes at a wall, so the truth stays 1011."""
    if vector:
        envs = gymnasium.make_vec(ID, num_envs=3000, maze=MAZE, **NOISE)
        envs.reset(seed=seed)
        seen, *_, infos = envs.step(np.full(3000, RIGHT))
        assert (envs.action_masks() == infos["action_mask"]).all()
        return seen, infos["action_mask"], infos["blocked"]
    env = gymnasium.make(ID, maze=MAZE, max_moves=9999, **NOISE)
    env.reset(seed=seed)
    steps = [env.step(RIGHT) for _ in range(3000)]
    assert (env.get_wrapper_attr("action_masks")() == steps[-1][4]["action_mask"]).all()
    return map(
        np.array, zip(*((s[0], s[4]["action_mask"], s[4]["blocked"]) for s in steps), strict=True)
    )


@pytest.mark.parametrize("vector", [False, True])
def test_noise_has_its_rates_follows_the_seed_and_opens_no_wall(vector):
    seen, masks, blocked = readings_at_the_start(vector, 1)
    walls = seen[:, :4]
    assert walls.mean(0) == pytest.approx([0.7, 0.1, 0.7, 0.7], abs=0.03)
    assert blocked.all() and (seen[:, 4:] == [0, 0, 0, 0, 0, 2, 2, 0]).all()
    walled_in = walls.all(1)
    assert walled_in.any() and masks[walled_in].all()
    assert (masks[~walled_in] == 1 - walls[~walled_in]).all()
    again, other = (next(iter(readings_at_the_start(vector, seed))) for seed in (1, 2))
    assert (again == seen).all() and (other != seen).any()


def test_a_rate_is_a_share():
    with pytest.raises(tremaux.InputError, match="false_wall is a share"):
        gymnasium.make(ID, false_wall=5)


def test_a_model_predicts_deterministically_and_with_masks_if_it_takes_them():
    class Plain:
        def predict(self, observation, state=None, deterministic=False):
            assert deterministic
            return np.array(AHEAD), None

    class Masked:
        def predict(self, observation, deterministic=False, action_masks=None):
            assert deterministic
            return action_masks.argmax(), None

    assert tremaux.run(as_explorer(Plain()), MAZE).outcome == "goal"
    assert tremaux.run(as_explorer(Masked()), MAZE).path == tremaux.run("left-hand", MAZE).path


class VecEnv:
    def __init__(self, num_envs, observation_space, action_space):
        self.num_envs, self._seeds, self._options = num_envs, [0] * num_envs, [{}] * num_envs
        self._reset_seeds = self._reset_options = lambda: None

    def _get_indices(self, indices):
        return range(self.num_envs)


def test_the_vec_env_resets_at_once_and_tells_how_each_episode_ended(monkeypatch, request):
    library = SimpleNamespace(VecEnv=VecEnv, VecMonitor=lambda envs: envs)
    monkeypatch.setitem(sys.modules, "stable_baselines3.common.vec_env", library)
    request.addfinalizer(lambda: sys.modules.pop("tremaux.gym.sb3"))
    envs = make_sb3_vec(2, maze=MAZE, max_moves=4)
    start = envs.reset()
    assert np.stack(envs.env_method("action_masks")).tolist() == [[False, True, False, False]] * 2
    for side in AHEAD, AHEAD, RIGHT, AHEAD:
        envs.step_async(np.array([side, RIGHT]))
        seen, rewards, ended, infos = envs.step_wait()
    assert (seen == start).all() and ended.all() and rewards == pytest.approx([1, -0.01])
    assert [(i["is_success"], i["TimeLimit.truncated"]) for i in infos] == [(1, 0), (0, 1)]
    assert infos[0]["terminal_observation"].tolist() == [1, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0]
