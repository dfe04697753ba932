"""The arguments of the commands that need a real robot, and no maze or explorer."""

from tremaux.backends.backend import Backend
from tremaux.cli import options
from tremaux.config import configure
from tremaux.config.honoured import HONOURED
from tremaux.config.overrides import refuse_unused
from tremaux.robot.errors import InputError


def _real_robot(
    config_file: options.ConfigFile = None,
    port: options.PortUrl = None,
    baud: options.PortBaud = None,
    settings: options.Settings = None,
) -> Backend:
    robot = configure(config_file, {"--port": port, "--baud": baud}, settings or ()).robot
    refuse_unused(settings or (), HONOURED["robot"], "robot")
    if not robot.is_real:
        raise InputError("this needs a real robot. Pass --port, or a config that names one.")
    return robot


with_real_robot = options.with_flags("backend", _real_robot)
