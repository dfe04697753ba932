"""An unwatched ideal robot takes a shortcut. A watcher turns that off, and must change nothing."""

import pytest

import tremaux
from tremaux import Mission, Side
from tremaux.sim.grid import PrivateGridRobot


def mixed(mouse):
    """Plain steps among other kinds of choice, until it drives at a wall."""
    for count in range(40):
        yield [mouse.exits[0]] if count % 5 == 0 else mouse.exits[0]
    yield next(side for side in Side if side not in mouse.exits)


def stops(mouse):
    yield mouse.exits[0]


def raises(mouse):
    yield mouse.exits[0]
    raise ValueError("mine")


MAZE = tremaux.generate_maze("braided", 6, seed=3)
MISSIONS = {
    "default": None,
    "whole maze": Mission(goal=None),
    "move limit": Mission(max_moves=7),
    "other ends": Mission(start=(5, 2), goal=[(0, 5)]),
    "marker": Mission(goal="marker"),
    "too small": Mission(size=(4, 4), goal=[(3, 3)]),
}


@pytest.mark.parametrize("mission", MISSIONS.values(), ids=MISSIONS)
@pytest.mark.parametrize("name", ["tremaux", "stack", "flood", mixed, stops, raises])
def test_the_shortcut_changes_nothing(name, mission):
    explorer = tremaux.load_explorer(name) if isinstance(name, str) else name

    def run(watchers):
        robot, seen = PrivateGridRobot(MAZE), []

        def spied(mouse):
            for choice in explorer(mouse):
                yield choice
                assert robot.true_pose() == (mouse.cell, mouse.heading)
                seen.append((mouse.cell, mouse.walls, mouse.reached_goal, [*mouse.map.visited]))

        return tremaux.run(spied, robot, mission, watchers=watchers), seen, robot.true_pose()

    assert run([]) == run([lambda event: None])


def test_only_a_robot_that_no_user_holds_takes_the_shortcut(monkeypatch):
    motions, move = [], tremaux.GridRobot.move
    monkeypatch.setattr(tremaux.GridRobot, "move", lambda *m: motions.append(m) or move(*m))
    assert tremaux.run("tremaux", MAZE).solved and not motions
    assert tremaux.run("tremaux", tremaux.GridRobot(MAZE)).moves == len(motions)
