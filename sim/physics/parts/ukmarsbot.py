"""The default robot, from the parts here. It is the same as configs/robots/ukmarsbot.yaml."""

from tremaux.robot.description import Encoder, Encoders, Motor, Motors, RobotDescription
from tremaux.sim.physics.parts.battery import Battery
from tremaux.sim.physics.parts.controls import Button, Dip
from tremaux.sim.physics.parts.infrared import Infrared

_DIP_LEVELS = (660, 647, 630, 614, 590, 570, 545, 522, 461, 429, 385, 343, 271, 212, 128, 44)

UKMARSBOT = RobotDescription(
    motors=Motors(left=Motor(pwm="9", dir="7"), right=Motor(pwm="10", dir="8", reversed=True)),
    encoders=Encoders(
        left=Encoder(a="2", b="4", xor=True, reversed=True), right=Encoder(a="3", b="5", xor=True)
    ),
    sensors={
        "left_side": Infrared(at_mm=(61, 25), deg=60, pin="A2", emitter="12"),
        "left_front": Infrared(at_mm=(54, 34), deg=10, pin="A3", emitter="11"),
        "right_front": Infrared(at_mm=(54, -34), deg=-10, pin="A0", emitter="11"),
        "right_side": Infrared(at_mm=(61, -25), deg=-60, pin="A1", emitter="12"),
        "button": Button(pin="A6", active="high"),
        "dip": Dip(pin="A6", levels=_DIP_LEVELS),
        "battery": Battery(pin="A7"),
    },
    spin_mm_s_v=523.0,
    spin_lag_s=0.21,
)
