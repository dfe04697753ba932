import inspect
from unittest.mock import Mock

import pytest

import tremaux
from tremaux.robot.guarded import GuardedRobot
from tremaux.robot.interface import Capabilities, Robot, RobotWrapper

MEMBERS = [name for name in vars(Robot) if not name.startswith("_") and name != "shortcut"]


@pytest.mark.parametrize("name", MEMBERS)
def test_a_wrapper_passes_on_every_member(name):
    inner = Mock(spec=Robot)
    member = getattr(RobotWrapper(inner), name)
    if inspect.ismethod(member):
        arguments = list(inspect.signature(member).parameters)
        member(*arguments)
        getattr(inner, name).assert_called_once_with(*arguments)
    else:
        assert member is getattr(inner, name)


def test_a_wrapper_offers_no_shortcut_past_itself():
    assert RobotWrapper(Mock(spec=Robot)).shortcut(Mock()) is None


def test_a_users_attribute_called_firmware_is_not_taken_for_ours():
    assert GuardedRobot(Mock(spec=Robot, capabilities=Capabilities())).firmware is None


def test_a_physics_robot_names_the_firmware_that_the_default_chose():
    with tremaux.simulate_physics(tremaux.generate_maze("wilson", 3)) as robot:
        assert robot.firmware == "micropython"
