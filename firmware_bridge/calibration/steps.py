"""The steps of calibration. Each measures something, and returns the settings that follow."""

from collections.abc import Callable, Iterable

from tremaux.firmware_bridge.calibration.motors import motors, straight
from tremaux.firmware_bridge.calibration.odometry import turns, wheels
from tremaux.firmware_bridge.calibration.rig import Operator, Rig
from tremaux.firmware_bridge.calibration.sensors import beams, sensors
from tremaux.firmware_bridge.calibration.wires import wires

STEPS = {step.__name__: step for step in (wires, wheels, motors, straight, turns, sensors, beams)}


def why_not(rig: Rig, step: str) -> str | None:
    """Why this robot has no use for that step, if it has none."""
    if step == "wheels" and not rig.parts.encoder_channels:
        return "it has no encoders"
    if step == "straight" and "mismatch_ppt" not in rig.settings:
        return "its firmware is too old to make up for unequal motors"
    if step == "beams" and rig.parts.sensors.get("left_side") != "brightness":
        return "it has no infrared sensor on its left side"
    if step == "beams" and not rig.has_fine_encoders:
        return "it has no encoders that are fine enough"
    return None


def run_steps(
    rig: Rig,
    operator: Operator,
    names: Iterable[str],
    on_saved: Callable[[dict[str, int]], None] = lambda changes: None,
) -> None:
    """Save after each step, so that a later one that fails loses nothing."""
    for name in names:
        if reason := why_not(rig, name):
            operator.tell(f"\n{name}: skipped, as {reason}.")
            continue
        operator.tell(f"\n{name}: {STEPS[name].__doc__}")
        before = dict(rig.settings)
        changes = rig.save_measured(STEPS[name](rig, operator))
        for key, value in changes.items():
            operator.tell(f"  saved {key} = {value} (was {before[key]})")
        on_saved(changes)
