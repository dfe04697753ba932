"""What every Robot must do. Subclass RobotContract, and give it an `open_robot` fixture:
a function from a maze to a robot at its start."""

import pytest

import tremaux
from tremaux import Heading, Motion, Side

LEFT, AHEAD, RIGHT, BACK = Side

MAZE = tremaux.parse_maze("""
    o---o---o---o
    |         G |
    o   o---o   o
    |       |   |
    o   o   o   o
    | S |       |
    o---o---o---o
""")


def assert_reads(robot, report, walls):
    """Each sensed side is right, and the others are right or unknown."""
    for side, wall in zip(Side, tremaux.Walls.parse(walls), strict=True):
        allowed = [wall] if side in robot.capabilities.sensors else [wall, None]
        assert report.walls[side] in allowed, f"{side}: read {report.walls}, truly {walls}"


class RobotContract:
    @pytest.fixture
    def check(self, open_robot):
        """Runs a scenario on a fresh robot."""

        def run(scenario):
            with open_robot(MAZE) as robot:
                scenario(robot)

        return run

    def test_sensing_moves_nothing(self, check):
        def scenario(robot):
            for _ in range(2):
                report = robot.sense()
                assert (report.steps, report.blocked, report.goal) == (0, False, False)
                assert_reads(robot, report, "1011")

        check(scenario)

    def test_turns_in_place(self, check):
        def scenario(robot):
            for side, walls in (RIGHT, "0111"), (BACK, "1101"), (LEFT, "1110"), (AHEAD, "1110"):
                report = robot.turn(side)
                assert report.steps == 0
                assert_reads(robot, report, walls)

        check(scenario)

    def test_a_move_turns_then_advances_and_reads_the_new_cell(self, check):
        def scenario(robot):
            for side, walls in (AHEAD, "1000"), (RIGHT, "1100"), (BACK, "0100"), (LEFT, "1110"):
                report = robot.move(Motion((side,)))
                assert (report.steps, report.blocked) == (1, False)
                assert report.seconds is None or report.seconds >= 0
                assert_reads(robot, report, walls)

        check(scenario)

    def test_several_cells_in_one_motion_and_the_goal_marker(self, check):
        def scenario(robot):
            report = robot.move(Motion((AHEAD, AHEAD, RIGHT, AHEAD), speed_mm_s=450))
            assert (report.steps, report.blocked) == (4, False)
            assert report.goal == robot.capabilities.marker
            assert_reads(robot, report, "1100")

        check(scenario)

    def test_a_wall_blocks_it_after_the_turn(self, check):
        def scenario(robot):
            report = robot.move(Motion((RIGHT,)))
            assert (report.steps, report.blocked) == (0, True)
            assert_reads(robot, report, "0111")
            assert robot.move(Motion((LEFT,))).steps == 1

        check(scenario)

    def test_a_long_motion_ends_at_the_last_cell_before_a_wall(self, check):
        def scenario(robot):
            report = robot.move(Motion((AHEAD,) * 4))
            assert (report.steps, report.blocked) == (2, True)
            assert_reads(robot, report, "1100")
            assert_reads(robot, robot.move(Motion((RIGHT,))), "1010")

        check(scenario)

    def test_it_goes_on_after_a_halt_at_rest(self, check):
        def scenario(robot):
            robot.halt()
            assert robot.move(Motion((AHEAD,))).steps == 1

        check(scenario)

    def test_closing_twice_and_halting_afterwards_are_harmless(self, check):
        def scenario(robot):
            assert AHEAD in robot.capabilities.sensors and "pivot" in robot.capabilities.styles
            robot.close()
            robot.close()
            robot.halt()

        check(scenario)

    def test_an_explorer_walks_the_same_path_as_on_the_grid(self, check):
        mission = tremaux.Mission(size=(3, 3), heading=Heading.NORTH, goal=(2, 0))

        def scenario(robot):
            result = tremaux.run("stack", robot, mission)
            assert result.outcome == "goal"
            assert result.path == tremaux.run("stack", MAZE, mission).path

        check(scenario)
