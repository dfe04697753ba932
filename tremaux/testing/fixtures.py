"""pytest's fixtures. To have them: `pytest_plugins = ["tremaux.testing.fixtures"]`.

They are not a plugin that loads itself, which would import NumPy into every pytest run.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack

import pytest

from tremaux.firmware_bridge.link.device import Device, RobotDevice
from tremaux.firmware_bridge.link.virtual import VirtualPort
from tremaux.robot.errors import InputError
from tremaux.robot.interface import Robot
from tremaux.runtime.api import connect
from tremaux.sim.grid import GridRobot
from tremaux.sim.maze import Maze

__all__ = ["virtual_port", "virtual_robot"]

_PATIENCE_S = 30.0  # a busy CI machine must not look like a dead robot


@pytest.fixture
def virtual_port() -> Iterator[Callable[..., str]]:
    """`virtual_port(maze, firmware=None)` serves a robot until the test ends, and gives its port.

    The robot is ideal, or else that firmware on the physics model, in real time.
    """
    with ExitStack() as stack:

        def serve(maze: Maze, firmware: str | None = None) -> str:
            return stack.enter_context(VirtualPort(_device(maze, firmware))).url

        yield serve


@pytest.fixture
def virtual_robot(virtual_port: Callable[..., str]) -> Iterator[Callable[..., Robot]]:
    """`virtual_robot(maze, firmware=None)` gives a robot connected through a virtual port."""
    with ExitStack() as stack:

        def open_robot(maze: Maze, firmware: str | None = None) -> Robot:
            port = virtual_port(maze, firmware)
            robot = connect(port, connect_timeout_s=_PATIENCE_S, reply_timeout_s=_PATIENCE_S)
            return stack.enter_context(robot)

        yield open_robot


def _device(maze: Maze, firmware: str | None) -> Device:
    if not isinstance(maze, Maze):
        raise InputError(f"a virtual robot needs a Maze, not {maze!r:.60}. load_maze reads a file.")
    if firmware is not None:
        from tremaux.backends.physics import firmware_device

        return firmware_device(firmware, maze)
    robot = GridRobot(maze)
    return RobotDevice(robot, lambda: robot.place(maze.start, maze.heading))
