"""What every Robot must do. Each scenario begins with a fresh robot at the start of MAZE."""

from collections.abc import Callable, Sequence
from typing import Any

from tremaux.robot.compass import Heading, Side, Walls
from tremaux.robot.interface import Motion, Report, Robot
from tremaux.robot.mission import Mission
from tremaux.runtime.api import run
from tremaux.sim.formats import parse_maze
from tremaux.sim.maze import Maze

LEFT, AHEAD, RIGHT, BACK = Side

MAZE = parse_maze("""
    o---o---o---o
    |         G |
    o   o---o   o
    |       |   |
    o   o   o   o
    | S |       |
    o---o---o---o
""")


def check_robot(open_robot: Callable[[Maze], Robot]) -> None:
    """Check that a Robot senses, turns, moves and closes as a run expects.

    `open_robot(maze)` gives a robot at that maze's start, facing north. It is called for each
    scenario. The AssertionError lists every scenario that failed.
    """

    def attempt(scenario: Callable[[Robot], None]) -> None:
        with open_robot(MAZE) as robot:
            scenario(robot)

    run_scenarios(SCENARIOS, attempt, f"The robot fails {{}} scenarios in this maze:\n{MAZE}")


def run_scenarios(scenarios: Sequence[Any], attempt: Callable[[Any], None], heading: str) -> None:
    """Raise one AssertionError for all that fail. `heading` has {} where their count goes."""
    failures: dict[str, Exception] = {}
    for scenario in scenarios:
        try:
            attempt(scenario)
        except Exception as error:
            failures[scenario.__name__.replace("_", " ")] = error
    if failures:
        lines = [f"- {name}: {type(e).__name__}: {e}" for name, e in failures.items()]
        heading = heading.format(f"{len(failures)} of {len(scenarios)}")
        first = next(iter(failures.values()))
        raise AssertionError("\n".join([heading, *lines])) from first


def expect(holds: bool, otherwise: str) -> None:
    if not holds:
        raise AssertionError(otherwise)


def _expect_report(
    robot: Robot, report: Report, walls: str, steps: int = 0, blocked: bool = False
) -> None:
    """Each sensed side is right, and the others are right or unknown."""
    expect(isinstance(report, Report), f"it returned {report!r}, not a Report.")
    expect(
        (report.steps, report.blocked) == (steps, blocked),
        f"it reports steps={report.steps}, blocked={report.blocked}, not {steps=}, {blocked=}.",
    )
    expect((report.seconds or 0) >= 0, f"it reports {report.seconds} seconds.")
    for side, wall in zip(Side, Walls.parse(walls), strict=True):
        allowed = [wall] if side in robot.capabilities.sensors else [wall, None]
        expect(
            report.walls[side] in allowed,
            f"it reads {report.walls} to its left, ahead, right and back, not {walls}.",
        )


def sensing_moves_nothing(robot: Robot) -> None:
    for _ in range(2):
        _expect_report(robot, report := robot.sense(), "1011")
        expect(not report.goal, "it senses a goal marker at the start.")


def it_turns_in_place(robot: Robot) -> None:
    for side, walls in (RIGHT, "0111"), (BACK, "1101"), (LEFT, "1110"), (AHEAD, "1110"):
        _expect_report(robot, robot.turn(side), walls)


def a_move_turns_then_advances_and_reads_the_new_cell(robot: Robot) -> None:
    for side, walls in (AHEAD, "1000"), (RIGHT, "1100"), (BACK, "0100"), (LEFT, "1110"):
        _expect_report(robot, robot.move(Motion((side,))), walls, steps=1)


def one_motion_drives_several_cells_to_the_goal_marker(robot: Robot) -> None:
    report = robot.move(Motion((AHEAD, AHEAD, RIGHT, AHEAD), speed_mm_s=450))
    _expect_report(robot, report, "1100", steps=4)
    marker = robot.capabilities.marker
    expect(report.goal == marker, f"it reports goal={report.goal} there, with {marker=}.")


def a_wall_blocks_it_after_the_turn(robot: Robot) -> None:
    _expect_report(robot, robot.move(Motion((RIGHT,))), "0111", blocked=True)
    _expect_report(robot, robot.move(Motion((LEFT,))), "1000", steps=1)


def a_long_motion_ends_at_the_last_cell_before_a_wall(robot: Robot) -> None:
    _expect_report(robot, robot.move(Motion((AHEAD,) * 4)), "1100", steps=2, blocked=True)
    _expect_report(robot, robot.move(Motion((RIGHT,))), "1010", steps=1)


def it_goes_on_after_a_halt_at_rest(robot: Robot) -> None:
    robot.halt()
    _expect_report(robot, robot.move(Motion((AHEAD,))), "1000", steps=1)


def it_can_sense_ahead_and_pivot(robot: Robot) -> None:
    able = robot.capabilities
    expect(AHEAD in able.sensors and "pivot" in able.styles, f"it has only {able}.")


def closing_twice_and_halting_afterwards_are_harmless(robot: Robot) -> None:
    robot.close()
    robot.close()
    robot.halt()


def an_explorer_walks_the_same_path_as_on_the_grid(robot: Robot) -> None:
    mission = Mission(size=(3, 3), heading=Heading.NORTH, goal=(2, 0))
    result, path = run("stack", robot, mission), run("stack", MAZE, mission).path
    expect(result.outcome == "goal", result.message)
    expect(result.path == path, f"it walked {result.path}, not {path}.")


SCENARIOS = (
    sensing_moves_nothing,
    it_turns_in_place,
    a_move_turns_then_advances_and_reads_the_new_cell,
    one_motion_drives_several_cells_to_the_goal_marker,
    a_wall_blocks_it_after_the_turn,
    a_long_motion_ends_at_the_last_cell_before_a_wall,
    it_goes_on_after_a_halt_at_rest,
    it_can_sense_ahead_and_pivot,
    closing_twice_and_halting_afterwards_are_harmless,
    an_explorer_walks_the_same_path_as_on_the_grid,
)
