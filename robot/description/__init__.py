"""A robot, described once: its body, motors, sensors, wiring and flaws."""

from tremaux.robot.description.boards import BOARDS, Pin, Pinout
from tremaux.robot.description.description import UKMARSBOT, RobotDescription
from tremaux.robot.description.motors import Encoder, Encoders, Motor, Motors
from tremaux.robot.description.sensors import Point, Sensor, Spec
from tremaux.robot.description.wiring import I2c, Wire

__all__ = [
    "BOARDS",
    "UKMARSBOT",
    "Encoder",
    "Encoders",
    "I2c",
    "Motor",
    "Motors",
    "Pin",
    "Pinout",
    "Point",
    "RobotDescription",
    "Sensor",
    "Spec",
    "Wire",
]
