import pickle
import warnings
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tremaux
from tests.contract import MAZE
from tests.strategies import mazes
from tremaux import GridRobot, InputError, Maze, Mission, Motion, Side

gymnasium = pytest.importorskip("gymnasium", reason="the rl extra is not installed")

from gymnasium.utils.env_checker import check_env  # noqa: E402

from tremaux.gym import as_explorer  # noqa: E402

ID = "tremaux/Maze-v0"
LEFT, AHEAD, RIGHT, BACK = Side

playable = (
    st.tuples(mazes(), st.booleans())
    .map(lambda m: replace(m[0], goals=(*m[0].goals, (0, 0))) if m[1] else m[0])
    .filter(lambda maze: maze.start not in maze.goals)
)


@pytest.mark.parametrize("mode", [None, "ansi", "rgb_array"])
def test_it_passes_gymnasiums_checks_with_no_warning(mode):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make(ID, render_mode=mode).unwrapped)


def test_an_episode_byte_for_byte():
    """Trained policies depend on these values."""
    env = gymnasium.make(ID, maze=MAZE)
    observation, info = env.reset()
    assert observation.tolist() == [1, 0, 1, 1, 0, 0, 0, 0, 0, 2, 2, 0]
    assert info["action_mask"].tolist() == [0, 1, 0, 0]
    steps = [env.step(action) for action in (RIGHT, AHEAD, AHEAD, RIGHT, AHEAD)]
    assert [step[0].tolist() for step in steps] == [
        [1, 0, 1, 1, 0, 0, 0, 0, 0, 2, 2, 0],
        [1, 0, 0, 0, 0, 0, 0, 1, 0, 1, 2, 0],
        [1, 1, 0, 0, 0, 0, 0, 1, 0, 0, 2, 0],
        [1, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0],
        [1, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0],
    ]
    assert [step[1:4] for step in steps] == [(-0.01, False, False)] * 4 + [(1, True, False)]
    assert [step[4]["blocked"] for step in steps] == [True, False, False, False, False]


def test_the_default_mazes_are_drawn_by_the_seed():
    env = gymnasium.make(ID)
    drawn = [env.reset(seed=seed)[1]["maze"] for seed in (1, 1, 2)]
    assert drawn[0] == drawn[1] != drawn[2]
    assert env.unwrapped.maze == tremaux.generate_maze("contest", 16, drawn[2])


@given(st.lists(playable, min_size=1, max_size=6), st.integers(0, 2**32))
def test_the_batch_equals_the_grid_robot_and_the_single_environment(pool, seed):
    count, limit, random = 5, 25, np.random.default_rng(seed)
    envs = gymnasium.make_vec(ID, count, maze=pool, max_moves=limit)
    singles = [gymnasium.make(ID, maze=pool, max_moves=limit) for _ in range(count)]
    robots, ended = [None] * count, [True] * count
    observations, infos = envs.reset(seed=seed)
    actions, outcomes = None, np.zeros((count, 3))
    for _ in range(60):
        for i, single in enumerate(singles):
            if ended[i]:
                robots[i] = GridRobot(pool[infos["maze"][i]])
                observation, info = single.reset(options={"maze": infos["maze"][i]})
                report, outcome = robots[i].sense(), [0, False, False]
            else:
                observation, *outcome, info = single.step(actions[i])
                report = robots[i].move(Motion((Side(actions[i]),)))
            assert report.blocked == infos["blocked"][i] == info["blocked"]
            if report.blocked:  # the grid robot is left facing the wall
                report = robots[i].turn(Side((2 - actions[i]) % 4))
            assert observations[i].tolist() == observation.tolist()
            assert (tuple(observation[:4]), outcome[1]) == (report.walls, report.goal)
            assert outcomes[i].tolist() == outcome
            assert infos["action_mask"][i].tolist() == info["action_mask"].tolist()
            ended[i] = any(outcome[1:])
        actions = random.integers(4, size=count)
        observations, *columns, infos = envs.step(actions)
        outcomes = np.column_stack(columns)


@pytest.mark.parametrize("mode", list(gymnasium.vector.AutoresetMode))
def test_it_resets_as_gymnasiums_own_vector_environment_does(mode):
    options = {"maze": MAZE, "max_episode_steps": 20, "render_mode": "ansi"}
    ours = gymnasium.make_vec(ID, 4, autoreset_mode=mode, **options)
    theirs = gymnasium.make_vec(ID, 4, "sync", {"autoreset_mode": mode}, **options)
    np.testing.assert_equal(ours.reset(seed=0), theirs.reset(seed=0))
    goals = 0
    for actions in np.random.default_rng(0).integers(4, size=(300, 4)):
        *mine, infos = ours.step(actions)
        *expected, expected_infos = theirs.step(actions)
        expected[3] &= ~expected[2]  # TimeLimit also truncates a goal on the last step
        np.testing.assert_equal(mine, expected)
        assert mine[0] in ours.observation_space
        assert infos.keys() == expected_infos.keys()
        for key in infos.keys() - {"final_info"}:
            np.testing.assert_equal(list(infos[key]), list(expected_infos[key]))
        goals += mine[2].sum()
        if mode.name == "DISABLED" and (ended := mine[2] | mine[3]).any():
            with pytest.raises(gymnasium.error.ResetNeeded):
                ours.step(actions)
            mine, expected = (env.reset(options={"reset_mask": ended})[0] for env in (ours, theirs))
            np.testing.assert_equal(mine, expected)
    assert goals and ours.render() == theirs.render()


def test_marks_and_distances_stop_at_127():
    corridor = replace(Maze.from_edges(*np.zeros((2, 1, 300))), goals=((0, 299),))
    env, envs = gymnasium.make(ID, maze=corridor), gymnasium.make_vec(ID, 1, maze=corridor)
    env.reset(), envs.reset()
    for action in [AHEAD] + [BACK] * 299:
        one, many = env.step(action)[0], envs.step([action])[0]
    assert one.tolist() == many[0].tolist() == [1, 1, 1, 0, 0, 0, 0, 127, 0, 0, 0, 127]


def test_each_robot_starts_in_a_different_maze_and_a_seed_repeats_the_run():
    envs = gymnasium.make_vec(ID, 1200, maze="backtracker", size=3, max_moves=4)
    runs = []
    for _ in range(2):
        assert len(set(envs.reset(seed=3)[1]["maze"])) == 1200
        runs.append([envs.step(np.full(1200, step % 4)) for step in range(20)])
    np.testing.assert_equal(*runs)


def test_gymnasiums_vector_wrappers_take_it():
    wrappers = gymnasium.wrappers.vector
    envs = wrappers.DictInfoToList(gymnasium.make_vec(ID, 2, maze=MAZE))
    assert envs.reset()[1][1]["action_mask"].tolist() == [0, 1, 0, 0]
    envs = wrappers.RecordEpisodeStatistics(envs.unwrapped)
    envs.reset()
    for action in AHEAD, AHEAD, RIGHT, AHEAD:
        infos = envs.step(np.array([action, LEFT]))[4]
    assert infos["episode"]["l"][0] == 4 and infos["_episode"].tolist() == [True, False]


def test_files_folders_globs_lists_and_functions(tmp_path):
    made = [tremaux.generate_maze("wilson", 4, seed) for seed in (5, 6)]
    for name, maze in zip(("a.txt", "b [1].txt"), made, strict=True):
        (tmp_path / name).write_text(str(maze))
    (tmp_path / "README.md").write_text("Two mazes")
    (tmp_path / ".DS_Store").write_bytes(b"\0")
    for options in (
        {"maze": tmp_path},
        {"maze": str(tmp_path / "*.txt")},
        {"maze": str(tmp_path / "**")},
        {"maze": [made[0], tmp_path / "b [1].txt"]},
        {"maze": "wilson", "size": 4, "seeds": [5, 6]},
        {"maze": lambda seed: made[seed % 2], "seeds": range(10**12)},
    ):
        env = gymnasium.make(ID, **options)
        for index, maze in enumerate(made):
            env.reset(options={"maze": index})
            assert env.unwrapped.maze == maze


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"maze": "contets"}, "Did you mean 'contest'"),
        ({"maze": "nowhere/*.txt"}, "no maze file was found"),
        ({"maze": "nowhere.txt"}, "nowhere.txt"),
        ({"maze": "wilson:8:10"}, "with size and seeds"),
        ({"maze": []}, "no maze"),
        ({"maze": ""}, "name is empty"),
        ({"maze": 7}, "must be a Maze"),
        ({"maze": lambda seed: None}, "must return a Maze"),
        ({"maze": replace(MAZE, goals=())}, "has no goal"),
        ({"maze": replace(MAZE, goals=((0, 0),))}, "starts on its goal"),
        ({"maze": MAZE, "size": 4}, "size applies only"),
        ({"maze": MAZE, "seeds": [1]}, "seeds applies only"),
        ({"seeds": 5}, "such as range"),
        ({"seeds": range(0)}, "such as range"),
        ({"size": 0}, "cells a side"),
        ({"max_moves": 0}, "from 1 up"),
    ],
)
def test_bad_arguments(make, options, message):
    with pytest.raises(InputError, match=message):
        make(ID, **options)


def test_a_pool_too_large_for_memory_is_refused_before_it_is_made():
    with pytest.raises(InputError, match="fewer seeds"):
        gymnasium.make_vec(ID, 2, seeds=range(10**9))


@pytest.mark.parametrize("action", [4, -1, 256, 1.5, "left", None])
def test_bad_actions_and_indices(action):
    env, envs = gymnasium.make(ID, maze=MAZE).unwrapped, gymnasium.make_vec(ID, 2, maze=MAZE)
    for each, given_action in (env, action), (envs, [0, action]):
        each.reset()
        with pytest.raises(InputError, match="action"):
            each.step(given_action)
        with pytest.raises(InputError, match="an index from 0 to 0"):
            each.reset(options={"maze": [0, action]})


def test_frames_show_the_robot_where_it_is(capsys):
    frames = {}
    for mode in "ansi", "rgb_array", "human":
        env = gymnasium.make(ID, maze=MAZE, render_mode=mode)
        env.reset()
        for action in AHEAD, AHEAD, RIGHT:
            env.step(action)
        frames[mode] = env.render()
    assert frames["ansi"].splitlines()[1][6] in "▶@"
    assert frames["ansi"] in capsys.readouterr().out
    picture = frames["rgb_array"]
    assert picture.shape == (512, 512, 3)
    robot, goal, start = picture[92, 256], picture[92, 420], picture[420, 92]
    assert [colour.argmax() for colour in (goal, start, robot)] == [0, 1, 2]


def fewest_marks(observation):
    walls, marks, goal = observation.reshape(3, 4).astype(float)
    return (goal > 0) / 2 - marks + 100 * walls  # it would love to hit a wall


@given(playable)
def test_a_policy_sees_the_same_as_an_explorer_and_in_the_environment(maze):
    seen = []
    explorer = as_explorer(
        lambda observation: seen.append(observation) or fewest_marks(observation)
    )
    result = tremaux.run(explorer, maze, Mission(max_moves=40))
    assert result.outcome in ("goal", "move_limit", "no_route")
    env = gymnasium.make(ID, maze=maze)
    observation, info = env.reset()
    for expected in seen:
        assert observation.tolist() == expected.tolist()
        action = np.where(info["action_mask"], fewest_marks(observation), -np.inf).argmax()
        observation, _, arrived, _, info = env.step(action)
    assert not seen or arrived or result.outcome != "goal"


@pytest.mark.parametrize("answer", [0, np.int64(2), np.array([3])])
def test_an_action_at_a_wall_gives_way_to_the_least_walked_exit(answer):
    result = tremaux.run(as_explorer(lambda _: answer), MAZE, Mission(max_moves=9))
    assert result.outcome in ("goal", "move_limit") and result.path[1] == (0, 1)


@pytest.mark.parametrize("answer", [None, 4, 0.5, [1, 2], [np.nan] * 4, (np.array(1), None), "x"])
def test_a_policys_bad_answer_is_an_explorer_error(answer):
    result = tremaux.run(as_explorer(lambda _: answer), MAZE)
    assert result.outcome == "explorer_error" and "four scores" in result.message


def test_a_wrapped_policy_can_be_pickled_and_needs_no_goal():
    explorer = pickle.loads(pickle.dumps(as_explorer(fewest_marks)))
    assert tremaux.run(explorer, MAZE, Mission(size=None, goal="marker")).outcome == "goal"
