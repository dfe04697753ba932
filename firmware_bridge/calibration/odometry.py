"""The steps that measure how far the robot goes and turns."""

from math import copysign, radians

from tremaux.firmware_bridge.calibration.rig import Measured, Operator, Rig
from tremaux.robot.errors import RobotFault

_HALF_TURNS = 4
_ROUNDS, _CLOSE_DEG = 3, 30
_GYRO_READY_S = 0.6


def wheels(rig: Rig, operator: Operator) -> Measured:
    """Encoder polarity and counts per metre."""
    operator.wait_for("Put the robot on the floor, at the start of a ruler.")
    before = rig.raw()
    operator.wait_for("Roll it straight forward by hand for 500 mm or more, without skidding.")
    counts = rig.raw().counts_since(before)
    for side, count in counts.items():
        if abs(count) < 50:
            raise RobotFault(
                f"the {side} encoder counted {count:g} as the robot rolled.\n"
                "Check its power, each of its channels, and its pins in the description."
            )
    fewer, more = sorted(map(abs, counts.values()))
    if more > 1.15 * fewer:
        raise RobotFault(
            f"the encoders counted {counts['left']:g} and {counts['right']:g}, too unlike for a "
            "straight line.\nOne wheel skidded, or its encoder misses counts."
        )
    metres = operator.number("How many mm did it go?", 500, 100, 10000) / 1000
    if rig.parts.encoder_channels == 1:  # it cannot tell which way it is rolled
        counts = {side: copysign(counts[side], rig.settings[f"{side}_counts_m"]) for side in counts}
    return {f"{side}_counts_m": count / metres for side, count in counts.items()}


def turns(rig: Rig, operator: Operator) -> Measured:
    """How far a known turn really goes: the track, the gyro's scale, or the speed of a spin."""
    settings, asked_deg = rig.settings, 180 * _HALF_TURNS
    found: Measured = {}
    for _ in range(_ROUNDS):
        if found:
            rig.save_measured(found)
            operator.tell("That was far enough off to be worth another go.")
        operator.wait_for(
            "Line it up with a mark on open floor and let go. "
            "IT WILL TURN ROUND TWICE, to its left."
        )
        rig.command(f"SET track_um {settings['track_um']}")  # so it knows that it was picked up
        operator.pause(_GYRO_READY_S)
        before = rig.raw()
        for _ in range(_HALF_TURNS):
            rig.command("MOVE B 0 0")
        short_deg = operator.number(
            "How many degrees short of the mark did it stop? Negative if it went past.",
            0,
            -360,
            360,
        )
        share = (asked_deg - short_deg) / asked_deg
        if before.gyro_mdeg is not None:
            found = {"gyro_ppt": settings["gyro_ppt"] * share}
            if rig.has_fine_encoders:
                left_mm, right_mm = rig.wheels_mm(before, rig.raw())
                found["track_um"] = 1000 * (right_mm - left_mm) / radians(asked_deg * share)
            return found
        if rig.parts.encoder_channels:
            return {"track_um": settings["track_um"] / share}
        found = {
            "spin_mm_s_v": (settings["spin_mm_s_v"] or settings["motor_mm_s_v"]) * share,
            "spin_lag_ms": settings["spin_lag_ms"] or settings["motor_lag_ms"],
        }
        if abs(short_deg) < _CLOSE_DEG:
            break
    return found
