"""The steps that measure the wall sensors."""

from collections.abc import Callable
from math import sqrt

from tremaux.firmware_bridge.calibration.rig import NO_TARGET_MM, Measured, Operator, Raw, Rig
from tremaux.robot.errors import RobotFault

_FAINT, _SATURATED = 20, 900
_POLL_S, _MAX_POLLS = 0.01, 3000
_SIDES, _FRONTS = ("left_side", "right_side"), ("left_front", "right_front")


def sensors(rig: Rig, operator: Operator) -> Measured:
    """What each sensor reads of a wall, how that falls with distance, and the thresholds."""
    cell_mm, kinds = rig.settings["cell_mm"], rig.parts.sensors
    gap_mm = cell_mm - rig.settings["wall_mm"]
    lit_sides, lit_fronts = (
        [role for role in roles if kinds.get(role) == "brightness"] for roles in (_SIDES, _FRONTS)
    )
    if lit_sides:
        width_mm = operator.number("How many mm wide is the robot?", gap_mm // 2, 10, gap_mm - 20)
    operator.wait_for("Put it in a dead end, facing the wall, its axle over the cell's centre.")
    centred = back = rig.average(operator.pause)
    # Side beams that slant forward may land on the posts from the centre.
    if lit_sides or lit_fronts or rig.settings["side_reach_mm"] > gap_mm / 2 - 30:
        back, back_mm = _roll_back(rig, operator, centred)
    found = {role: getattr(back if role in _SIDES else centred, role) for role in kinds}
    for role, reading in found.items():
        _check_wall(rig, role, reading)
    found = {role: reading for role, reading in found.items() if kinds[role] != "switch"}
    if "right_front" not in kinds and "left_front" in found:
        found["right_front"] = found["left_front"]
    if lit_sides:
        far_side = lit_sides[-1]
        wall = "left" if far_side == "right_side" else "right"
        operator.wait_for(
            f"Slide it sideways, without turning it, until it touches the {wall} wall."
        )
        aside = rig.average(operator.pause)
    operator.wait_for("Put it on open floor, with nothing within half a metre.")
    clear = rig.average(operator.pause)
    for role, kind in kinds.items():
        if kind != "brightness":
            _check_clear(rig, role, getattr(clear, role))

    # A threshold must lie well short of the wall that stray light would pass for.
    if lit_sides:
        near, far = getattr(back, far_side), getattr(aside, far_side)
        range_mm = _range_mm(rig.parts.name(far_side), near, far, (gap_mm - width_mm) / 2)
        stray = max(getattr(clear, role) / getattr(back, role) for role in lit_sides)
        found["side_range_mm"] = range_mm
        found["side_wall_mm"] = min(cell_mm * 2 / 9, 0.4 * _gap_mm(range_mm, stray))
    if lit_fronts:
        near, far, stray = (
            sum(getattr(raw, role) for role in lit_fronts) for raw in (centred, back, clear)
        )
        found["front_range_mm"] = range_mm = _range_mm("front", near, far, back_mm)
        found["front_wall_mm"] = min(cell_mm * 17 / 18, 0.8 * _gap_mm(range_mm, stray / near))
    if (
        found.get("side_wall_mm", cell_mm) < cell_mm / 8
        or found.get("front_wall_mm", cell_mm) < cell_mm * 3 / 4
    ):
        readings = ", ".join(f"{getattr(clear, role):.0f}" for role in kinds)
        raise RobotFault(
            f"with no wall near, the sensors still read {readings}, from left to right.\n"
            "Light leaks from emitters to detectors, or off the floor. Sleeve them and aim higher."
        )
    return found


def beams(rig: Rig, operator: Operator) -> Measured:
    """How far ahead the side beams land, from where one of them slips off the end of a wall."""
    settings = rig.settings
    operator.wait_for(
        "Put it at the centre of a cell that has a wall on its left, facing an open cell "
        "that has none."
    )
    centre = rig.raw()

    def roll_until(request: str, done: Callable[[float], bool]) -> float:
        for poll in range(_MAX_POLLS):
            now = rig.raw()
            if done(now.left_side / settings["left_side"]):
                return rig.rolled_mm(centre, now)
            if not poll:
                operator.tell(request)
            operator.pause(_POLL_S)
        raise RobotFault("the left side sensor never saw the wall end. Calibrate `sensors` first.")

    roll_until("Roll it slowly back.", lambda share: share > 0.7)
    end_mm = roll_until("Roll it slowly straight forward.", lambda share: share < 0.4)
    operator.tell("That will do.")
    return {"side_reach_mm": (settings["cell_mm"] + settings["wall_mm"]) / 2 - end_mm}


def _roll_back(rig: Rig, operator: Operator, centred: Raw) -> tuple[Raw, float]:
    """The readings from further back, and how far that is."""
    cell_mm = rig.settings["cell_mm"]
    asked_mm, low, high = cell_mm // 40 * 10, cell_mm // 9, cell_mm // 2
    operator.wait_for(f"Roll it straight back by about {asked_mm} mm.")
    back = rig.average(operator.pause)
    if not rig.has_fine_encoders:
        return back, operator.number("How many mm did it go back?", asked_mm, low, high)
    back_mm = -rig.rolled_mm(centred, back)
    if not low < back_mm < high:
        raise RobotFault(
            f"by its encoders the robot went back {back_mm:.0f} mm.\n"
            "Roll it, do not lift it; and calibrate `wheels` first."
        )
    return back, back_mm


def _check_wall(rig: Rig, role: str, reading: float) -> None:
    sensor, kind = rig.parts.name(role), rig.parts.sensors[role]
    if kind == "brightness":
        _check_brightness(sensor, reading)
    elif reading >= NO_TARGET_MM:
        advice = "its range screw, and `active`" if kind == "switch" else "its aim, and its pins"
        raise RobotFault(
            f"the {sensor} sensor does not see its wall.\nCheck {advice} in the description."
        )
    elif kind == "distance" and abs(reading - rig.settings[role]) > rig.settings["cell_mm"] / 4:
        raise RobotFault(
            f"the {sensor} sensor reads {reading:.0f} mm, where {rig.settings[role]} was expected."
            "\nCheck cell_mm, and the sensor's at_mm and deg, in the description."
        )


def _check_clear(rig: Rig, role: str, reading_mm: float) -> None:
    settings = rig.settings
    is_side, is_switch = role in _SIDES, rig.parts.sensors[role] == "switch"
    sight_mm = settings[role] + (
        2 * settings["side_wall_mm"] if is_side else settings["front_wall_mm"]
    )
    if reading_mm < (NO_TARGET_MM if is_switch else 0.9 * sight_mm):
        raise RobotFault(
            f"with no wall near, the {rig.parts.name(role)} sensor still sees one.\n"
            "It may see the floor or a wire: aim it higher, and take any film off its window."
        )


def _check_brightness(sensor: str, reading: float) -> None:
    if reading < _FAINT:
        raise RobotFault(
            f"the {sensor} sensor reads only {reading:.0f} of 1023 from a wall.\n"
            "Check its emitter, its aim, and its pins in the description."
        )
    if reading > _SATURATED:
        raise RobotFault(
            f"the {sensor} sensor reads {reading:.0f} of 1023, and would be blinded any nearer.\n"
            "Give its detector a smaller resistor, or its emitter a larger one."
        )


def _range_mm(sensor: str, near: float, far: float, moved_mm: float) -> float:
    if not 0 < far < near / 1.2:
        raise RobotFault(
            f"the {sensor} reading went from {near:.0f} to {far:.0f} as the wall got further off.\n"
            "Check the order of the sensors' pins: calibrate `wires`."
        )
    return moved_mm / (sqrt(near / far) - 1)


def _gap_mm(range_mm: float, share: float) -> float:
    """How much further off a wall is when it reads that share of what it does from the centre."""
    return range_mm * (1 / sqrt(max(share, 1e-6)) - 1)
