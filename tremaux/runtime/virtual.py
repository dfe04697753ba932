"""A config's simulated robot as a device to serve on a port."""

from functools import partial

from tremaux.config import Config
from tremaux.firmware_bridge.device import Device, RobotDevice
from tremaux.robot.errors import InputError
from tremaux.sim.mission import posed


def virtual_device(config: Config, firmware: bool, cell_s: float) -> Device:
    """With `firmware` the host talks to the firmware itself, and not to a stand-in for it."""
    if not (config.robot.simulates and config.maze):
        raise InputError("a virtual robot is simulated: --robot is grid or physics.")
    robot = config.robot.open(config.maze)
    brief = config.brief(robot)
    if firmware:
        robot.close()
        return config.robot.firmware_device(posed(config.maze, brief))
    robot.start_run(brief)
    return RobotDevice(robot, partial(robot.was_put_back, brief), cell_s)
