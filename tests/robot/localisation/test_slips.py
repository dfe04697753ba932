"""A real robot with no layout: a goal is claimed only if every contradiction was settled."""

from dataclasses import replace

import pytest

import tremaux
from tests.programs.mms.helpers import mouse, quoted
from tests.robot.slipping import SLIPS, Slipping
from tremaux import Heading, Mission, Side, Walls
from tremaux.robot.compass import inside, passage_between
from tremaux.robot.events import Scored
from tremaux.runtime.operator import TerminalOperator
from tremaux.view.timeline import Timeline

MAZES = [tremaux.generate_maze("contest", 8, seed) for seed in range(20)]
BLIND = Mission(size=(8, 8), stop_at_goal=True)
RECKONED = "rests on dead reckoning alone"


class Witness:
    """Notes whether a run's readings contradict each other, its own moves or the outer wall."""

    def __init__(self):
        self.cell, self.walls, self.contradicted = (0, 0), {}, False

    def __call__(self, event):
        for cell in getattr(event, "cells", ()):
            self.note(self.cell, cell, False)
            self.cell = cell
        if isinstance(getattr(event, "walls", None), Walls):
            for side, wall in zip(Side, event.walls, strict=True):
                if wall is not None:
                    self.note(self.cell, event.heading.turn(side).step(self.cell), wall)

    def note(self, cell, beyond, wall):
        known = self.walls.setdefault(passage_between(cell, beyond), wall)
        self.contradicted |= known != wall or not (wall or inside(beyond, (8, 8)))


@pytest.mark.slow
@pytest.mark.parametrize("rear_sensor", [True, False])
@pytest.mark.parametrize("kind", SLIPS)
def test_a_false_goal_has_no_contradiction_behind_it_and_says_what_it_rests_on(kind, rear_sensor):
    lost = 0
    for number, maze in enumerate(MAZES):
        for explorer in "flood", "tremaux", "stack", "fastest":
            robot = Slipping(maze, 2 + number % 9, kind=kind, rear_sensor=rear_sensor)
            result = tremaux.run(explorer, robot, BLIND, watchers=[witness := Witness()])
            lost += "is lost" in result.message
            if result.outcome == "goal":
                assert not witness.contradicted
                assert result.dead_reckoning and RECKONED in result.message
    assert lost > 30


def test_the_slip_is_named(cli, tmp_path):
    (tmp_path / "mine.py").write_text(
        "import tremaux\nfrom tests.robot.slipping import Slipping\n"
        "class Mine(Slipping):\n    def __init__(self, at=0):\n"
        "        super().__init__(tremaux.generate_maze('contest', 8, 19), at)\n"
    )
    run = "run", "--robot", "mine.py:Mine", "--set", "mission.size=8", "--explorer", "flood"
    slipped = cli(*run, "--set", "robot.at=2", "--json")
    assert (slipped.code, slipped.json["outcome"]) == (3, "robot_fault")
    assert "fell a cell short" in slipped.json["message"]
    assert (slipped.json["moves_to_goal"], slipped.json["dead_reckoning"]) == (None, False)
    sound = cli(*run, "--json", "--log", "run.jsonl")
    assert (sound.code, sound.json["dead_reckoning"]) == (0, True)
    assert RECKONED in " ".join(cli(*run).out.split())
    assert cli("run", "--replay", "run.jsonl", "--json").json["dead_reckoning"]


@pytest.mark.slow
@pytest.mark.parametrize("rear_sensor", [True, False])
@pytest.mark.parametrize("noise", [0.005, 0.02])
def test_a_robot_that_only_misreads_keeps_its_goals(noise, rear_sensor):
    outcomes = [
        tremaux.run(name, Slipping(maze, None, noise, seed, rear_sensor=rear_sensor), BLIND).outcome
        for seed, maze in enumerate(MAZES[:12])
        for name in ("flood", "tremaux", "prove")
    ]
    assert outcomes.count("goal") >= len(outcomes) - 1


class Marked(Slipping):
    def __init__(self, maze, slip_at=None):
        super().__init__(maze, slip_at)
        self.capabilities = replace(self.capabilities, marker=True)

    def move(self, motion):
        return replace(super().move(motion), goal=self.cell in self.grid.maze.goals)


@pytest.mark.parametrize(
    ("robot", "mission", "layout"),
    [
        (Slipping, None, MAZES[0]),
        (Marked, BLIND, None),
        (Marked, Mission(goal="marker"), None),
        (tremaux.GridRobot, None, None),
        (lambda maze: tremaux.GridRobot(maze, rear_sensor=False), None, None),
    ],
)
def test_a_layout_a_marker_or_a_simulator_confirms_the_goal(robot, mission, layout):
    result = tremaux.run("flood", robot(MAZES[0]), mission, maze=layout)
    assert (result.outcome, result.dead_reckoning) == ("goal", False)
    assert RECKONED not in result.message


def test_an_entrance_behind_the_start_is_no_contradiction():
    class Entering(Slipping):
        def sense(self):
            walls = super().sense().walls
            at_start = self.grid.true_pose() == ((0, 0), Heading.NORTH)
            return tremaux.Report(walls._replace(back=False) if at_start else walls)

    assert {tremaux.run("flood", Entering(maze), BLIND).outcome for maze in MAZES} == {"goal"}


def test_a_robot_that_is_put_down_facing_the_wrong_way_claims_no_goal():
    for maze in MAZES:
        robot = Slipping(maze)
        robot.grid.place((0, 0), Heading.EAST)
        assert tremaux.run("flood", robot, BLIND).outcome != "goal"


@pytest.fixture
def race(monkeypatch):
    """Gives the result, and the cell in which each run that scored truly ended."""
    monkeypatch.setattr("tremaux.runtime.race.sleep", lambda seconds: None)

    def with_an_operator(robot, mission, **options):
        def put_back(operator, brief, why):
            robot.grid.place(brief.start, brief.heading)
            return True

        def note_scores(event):
            if isinstance(event, Scored):
                ended_in[event.run] = robot.cell

        ended_in = {}
        monkeypatch.setattr(TerminalOperator, "has_put_back", put_back)
        page = Timeline(None)
        result = tremaux.race("flood", robot, mission, watchers=[note_scores, page], **options)
        assert [run.scored for run in page.attempts.all] == [bool(r["score"]) for r in result.runs]
        assert page.attempts.best_score == result.score
        return result, ended_in

    return with_an_operator


def test_a_score_that_a_marker_confirmed_stands(race):
    for number, maze in enumerate(MAZES[:8]):
        result, ended_in = race(Marked(maze, 3 + number), Mission(size=(8, 8), goal="marker"))
        on_a_marker = [run for run, cell in ended_in.items() if cell in maze.goals]
        assert on_a_marker and all(result.runs[run - 1]["score"] for run in on_a_marker)
        assert not any(result.runs[run - 1]["score"] for run in ended_in.keys() - on_a_marker)


@pytest.mark.parametrize("kind", SLIPS)
def test_a_race_keeps_no_score_for_a_run_that_ended_elsewhere(kind, race):
    voided = 0
    for number, maze in enumerate(MAZES[:8]):
        result, ended_in = race(Slipping(maze, 3 + number, kind=kind), Mission(size=(8, 8)))
        for run, cell in ended_in.items():
            assert cell in maze.goals or result.runs[run - 1]["score"] is None
            voided += cell not in maze.goals
        assert result.outcome == "goal" and result.score is not None
    assert voided


class Overturns(Slipping):
    """Its second turn in place goes on by another quarter."""

    turns = 0

    def turn(self, side):
        self.turns += 1
        if self.turns == 2:
            super().turn(side)
        return super().turn(side)


@pytest.mark.parametrize("flaw", [*SLIPS, "turn in place"])
@pytest.mark.parametrize("with_layout", [False, True])
def test_an_mms_program_is_held_to_the_same(flaw, with_layout):
    maze = MAZES[0]  # a wall follower goes round and round in it
    robot = Slipping(maze, 20, kind=flaw, rear_sensor=False) if flaw in SLIPS else Overturns(maze)
    program = f"mms:{quoted(mouse('wander'))}"
    result = tremaux.run(program, robot, BLIND, maze=maze if with_layout else None)
    assert (result.outcome, result.moves_to_goal) == ("robot_fault", None)
    assert "is lost" in result.message


def test_an_mms_programs_goal_says_what_it_rests_on():
    robot = Slipping(tremaux.generate_maze("backtracker", 8, 3))
    result = tremaux.run(f"mms:{quoted(mouse('wander'))}", robot, BLIND)
    assert (result.outcome, result.dead_reckoning) == ("goal", True) and RECKONED in result.message
