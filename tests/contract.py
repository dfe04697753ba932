"""The shipped contract, with a test for each scenario. Subclass RobotContract, and give it an
`open_robot` fixture: a function from a maze to a robot at its start."""

import pytest

from tremaux.testing.contract import AHEAD, BACK, LEFT, MAZE, RIGHT, SCENARIOS

__all__ = ["AHEAD", "BACK", "LEFT", "MAZE", "RIGHT", "RobotContract"]


class RobotContract:
    @pytest.fixture
    def check(self, open_robot):
        """Runs a scenario on a fresh robot."""

        def run(scenario):
            with open_robot(MAZE) as robot:
                scenario(robot)

        return run

    @pytest.mark.parametrize("scenario", SCENARIOS)
    def test_contract(self, check, scenario):
        check(scenario)
