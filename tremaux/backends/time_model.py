"""A robot's time model, from its description."""

from tremaux.robot.description import RobotDescription
from tremaux.robot.motion import Capabilities
from tremaux.robot.planning.profile import Profile
from tremaux.robot.planning.shapes import profile_of


def time_model(robot: RobotDescription, capabilities: Capabilities | None = None) -> Profile:
    """In the best style that its firmware has announced."""
    return profile_of(robot, capabilities.styles[-1] if capabilities else "pivot")
