"""The steps of calibration. Each measures something, and returns the settings that follow."""

from collections.abc import Callable, Iterable
from math import exp, sqrt

from tremaux.firmware_bridge.calibration.rig import Operator, Raw, Rig, check_settings
from tremaux.robot.errors import InputError, RobotFault

Measured = dict[str, float]

_SLOW_V, _FAST_V = 1.2, 2.4
_SHORT_S, _LONG_S, _REST_S = 0.15, 0.5, 1.0
_HALF_TURNS = 4
_FAINT, _SATURATED = 20, 900
_POLL_S, _MAX_POLLS = 0.01, 3000


def wheels(rig: Rig, operator: Operator) -> Measured:
    """Encoder polarity and counts per metre."""
    operator.wait_for("Put the robot on the floor, at the start of a ruler.")
    before = rig.raw()
    operator.wait_for("Roll it straight forward by hand for 500 mm or more, without skidding.")
    after = rig.raw()
    counts = {
        "left": after.left_count - before.left_count,
        "right": after.right_count - before.right_count,
    }
    for side, count in counts.items():
        if abs(count) < 50:
            raise RobotFault(
                f"the {side} encoder counted {count:g} as the robot rolled.\n"
                "Check its power, both of its channels, and its pins in the config file."
            )
    fewer, more = sorted(map(abs, counts.values()))
    if more > 1.15 * fewer:
        raise RobotFault(
            f"the encoders counted {counts['left']:g} and {counts['right']:g}, too unlike for a "
            "straight line.\nOne wheel skidded, or its encoder misses counts."
        )
    metres = operator.number("How many mm did it go?", 500, 100, 10000) / 1000
    return {f"{side}_counts_m": count / metres for side, count in counts.items()}


def motors(rig: Rig, operator: Operator) -> Measured:
    """Motor polarity, speed per volt, lag and friction."""
    operator.wait_for("Put it on open floor and let go. IT WILL TWITCH, THEN SPIN.")
    left, right = _polarity(rig, operator, "left"), _polarity(rig, operator, "right")

    def spin(volts: float, seconds: float) -> tuple[float, float]:
        left_mm, right_mm, seconds = rig.pulse(-left * volts, right * volts, seconds)
        operator.pause(_REST_S)
        return (right_mm - left_mm) / 2, seconds

    (slow_mm, slow_s), (fast_mm, long_s) = spin(_SLOW_V, _LONG_S), spin(_FAST_V, _LONG_S)
    short_mm, short_s = spin(_FAST_V, _SHORT_S)
    if not 1 < slow_mm < fast_mm / 1.2:
        raise RobotFault(
            f"the wheels turned {slow_mm:.0f} mm at {_SLOW_V} V and {fast_mm:.0f} mm at "
            f"{_FAST_V} V, which fits no free-running motor.\nCheck that nothing rubs."
        )
    # From rest, a first-order motor covers speed * _run_up_s(). Two lengths of pulse give its lag.
    lag_s = min(
        (milliseconds / 1000 for milliseconds in range(20, 2000)),
        key=lambda lag: abs(_run_up_s(short_s, lag) / _run_up_s(long_s, lag) - short_mm / fast_mm),
    )
    slow_mm_s, fast_mm_s = slow_mm / _run_up_s(slow_s, lag_s), fast_mm / _run_up_s(long_s, lag_s)
    mm_s_v = (fast_mm_s - slow_mm_s) / (_FAST_V - _SLOW_V)
    return {
        "left_motor": left * rig.settings["left_motor"],
        "right_motor": right * rig.settings["right_motor"],
        "motor_mm_s_v": mm_s_v,
        "motor_lag_ms": 1000 * lag_s,
        "friction_mv": max(0, 1000 * (_SLOW_V - slow_mm_s / mm_s_v)),
    }


def turns(rig: Rig, operator: Operator) -> Measured:
    """The track, from how far a known turn really goes."""
    operator.wait_for(
        "Line it up with a mark on open floor and let go. IT WILL TURN ROUND TWICE, to its left."
    )
    rig.command(f"SET track_um {rig.settings['track_um']}")  # so it knows that it was picked up
    for _ in range(_HALF_TURNS):
        rig.command("MOVE B 0 0")
    short = operator.number(
        "How many degrees short of the mark did it stop? Negative if it went past.", 0, -360, 360
    )
    asked = 180 * _HALF_TURNS
    return {"track_um": rig.settings["track_um"] * asked / (asked - short)}


def sensors(rig: Rig, operator: Operator) -> Measured:
    """What each sensor reads of a wall, how that falls with distance, and the thresholds."""
    cell_mm = rig.settings["cell_mm"]
    gap_mm = cell_mm - rig.settings["wall_mm"]
    width_mm = operator.number("How many mm wide is the robot?", gap_mm // 2, 10, gap_mm - 20)
    operator.wait_for("Put it in a dead end, facing the wall, its axle over the cell's centre.")
    centred = rig.average()
    operator.wait_for(f"Roll it straight back by about {cell_mm // 40 * 10} mm.")
    back = rig.average()
    back_mm = -rig.rolled_mm(centred, back)
    if not cell_mm / 9 < back_mm < cell_mm / 2:
        raise RobotFault(
            f"by its encoders the robot went back {back_mm:.0f} mm.\n"
            "Roll it, do not lift it; and calibrate `wheels` first."
        )
    # The side beams may land on the posts from the centre, so they are read from further back.
    walls = {
        "left_side": back.left_side,
        "left_front": centred.left_front,
        "right_front": centred.right_front,
        "right_side": back.right_side,
    }
    for name, reading in walls.items():
        _check_brightness(name.replace("_", " "), reading)
    operator.wait_for("Slide it sideways, without turning it, until it touches the left wall.")
    aside = rig.average()
    operator.wait_for("Put it on open floor, with nothing within half a metre.")
    clear = rig.average()

    side_range = _range_mm("right side", back.right_side, aside.right_side, (gap_mm - width_mm) / 2)
    front_range = _range_mm("front", _front(centred), _front(back), back_mm)
    # A threshold must lie well short of the wall that stray light would pass for.
    stray = max(clear.left_side / back.left_side, clear.right_side / back.right_side)
    side_wall = min(cell_mm * 2 / 9, 0.4 * _gap_mm(side_range, stray))
    front_wall = min(cell_mm * 17 / 18, 0.8 * _gap_mm(front_range, _front(clear) / _front(centred)))
    if side_wall < cell_mm / 8 or front_wall < cell_mm * 3 / 4:
        raise RobotFault(
            f"with no wall near, the sensors still read {clear.left_side:.0f}, "
            f"{clear.left_front:.0f}, {clear.right_front:.0f} and {clear.right_side:.0f}.\n"
            "Light leaks from emitters to detectors, or off the floor. Sleeve them and aim higher."
        )
    return walls | {
        "side_range_mm": side_range,
        "side_wall_mm": side_wall,
        "front_range_mm": front_range,
        "front_wall_mm": front_wall,
    }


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


STEPS = {step.__name__: step for step in (wheels, motors, turns, sensors, beams)}


def run_steps(rig: Rig, operator: Operator, names: Iterable[str]) -> None:
    """Save after each step, so that a later one that fails loses nothing."""
    for name in names:
        operator.tell(f"\n{name}: {STEPS[name].__doc__}")
        before = dict(rig.settings)
        changes = {key: round(value) for key, value in STEPS[name](rig, operator).items()}
        try:
            check_settings(changes)
        except InputError as error:
            raise RobotFault(f"that measurement cannot be right: {error}") from None
        rig.save(changes)
        for key, value in changes.items():
            operator.tell(f"  saved {key} = {value} (was {before[key]})")


def _polarity(rig: Rig, operator: Operator, side: str) -> int:
    """1 if the motor, as it is now set, drives its wheel forward; -1 if back."""
    is_left = side == "left"
    left_mm, right_mm, _ = rig.pulse(_FAST_V * is_left, _FAST_V * (not is_left), _SHORT_S)
    operator.pause(_REST_S)
    own_mm, other_mm = (left_mm, right_mm) if is_left else (right_mm, left_mm)
    if abs(other_mm) > max(abs(own_mm), 2):
        raise RobotFault(
            f"the {side} motor turned the other wheel's encoder.\n"
            "Swap the motors' pins, or the encoders', in the config file."
        )
    if abs(own_mm) < 2:
        raise RobotFault(f"the {side} wheel did not turn.\nCheck its motor's wires and pins.")
    return 1 if own_mm > 0 else -1


def _run_up_s(seconds: float, lag_s: float) -> float:
    return seconds - lag_s * (1 - exp(-seconds / lag_s))


def _check_brightness(sensor: str, reading: float) -> None:
    if reading < _FAINT:
        raise RobotFault(
            f"the {sensor} sensor reads only {reading:.0f} of 1023 from a wall.\n"
            "Check its emitter, its aim, and its pins in the config file."
        )
    if reading > _SATURATED:
        raise RobotFault(
            f"the {sensor} sensor reads {reading:.0f} of 1023, and would be blinded any nearer.\n"
            "Give its detector a smaller resistor, or its emitter a larger one."
        )


def _front(raw: Raw) -> float:
    return raw.left_front + raw.right_front


def _range_mm(sensor: str, near: float, far: float, moved_mm: float) -> float:
    if not 0 < far < near / 1.2:
        raise RobotFault(
            f"the {sensor} reading went from {near:.0f} to {far:.0f} as the wall got further off.\n"
            "Check the order of the sensors' pins in the config file."
        )
    return moved_mm / (sqrt(near / far) - 1)


def _gap_mm(range_mm: float, share: float) -> float:
    """How much further off a wall is when it reads that share of what it does from the centre."""
    return range_mm * (1 / sqrt(max(share, 1e-6)) - 1)
