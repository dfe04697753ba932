"""Tools for your own tests of an explorer, a program, a robot or a part.
See docs/reference/explorers.md.

They need no test framework. pytest's fixtures are in `tremaux.testing.fixtures`.
"""

from tremaux.testing.checks import CheckFailed, check_explorer, check_replay
from tremaux.testing.contract import check_robot
from tremaux.testing.part_contract import check_part
from tremaux.testing.programs import check_program
from tremaux.testing.scripted import ScriptedRobot

__all__ = [
    "CheckFailed",
    "ScriptedRobot",
    "check_explorer",
    "check_part",
    "check_program",
    "check_replay",
    "check_robot",
]
