"""The steps that measure the motors: by the encoders if they can, else by a wall or a ruler."""

from collections.abc import Callable
from math import copysign, cos
from statistics import fmean

from tremaux.firmware_bridge.calibration.response import Response, Trial, fit_response
from tremaux.firmware_bridge.calibration.rig import NO_TARGET_MM, Measured, Operator, Rig
from tremaux.robot.errors import RobotFault

Gauge = Callable[[float, float], Trial]
"""Drives at some volts for some seconds, and says how far that went."""

_MAX_V, _SLOW_V, _SPAN_V, _TWITCH_V = 6.0, 1.2, 1.2, 2.4
_SHORT_S, _LONG_S, _REST_S = 0.15, 0.5, 1.0
_STILL_S, _MAX_COAST_S = 0.1, 5.0
_MOVED_MM, _HALVINGS = 4, 4
_LATENCY_S = 0.004
"""The motors start about this long after the time that a pulse is measured from."""
_DASH_MM, _LINE_MM, _ROUNDS, _STRAIGHT_MM = 150, 500, 3, 25


def motors(rig: Rig, operator: Operator) -> Measured:
    """Speed per volt, lag, friction and the dead band."""
    settings, by_encoders = rig.settings, rig.has_fine_encoders
    found: Measured = {}
    if by_encoders:
        operator.wait_for("Put it on open floor and let go. IT WILL TWITCH, THEN SPIN.")
        left, right = _polarity(rig, operator, "left"), _polarity(rig, operator, "right")
        found = {"left_motor": left * settings["left_motor"]}
        found["right_motor"] = right * settings["right_motor"]
        gauge = _spinning(rig, operator, left, right)
    else:
        left = right = 1
        operator.wait_for(
            "Put it on open floor, square on to a wall about 100 mm ahead, and let go. "
            "IT WILL BACK OFF AND RETURN, many times."
        )
        gauge = _shuttling(rig, operator)
    still_v, start_v = _dead_band(gauge)
    slow_v, fast_v = pulse_volts(start_v)
    plan = [(slow_v, _LONG_S), (fast_v, _LONG_S), (fast_v, _SHORT_S), (slow_v, 2 * _SHORT_S)]
    if not by_encoders:  # from rest to rest, only a very short pulse tells much of the lag
        plan[-1] = fast_v, _SHORT_S / 2
    fit = fit_response([gauge(*pulse) for pulse in plan], to_rest=not by_encoders)
    sticks = still_v > fit.friction_v + _MOVED_MM / (fit.mm_s_v * fit.run_up_s(_LONG_S)) + 0.03
    found["friction_mv"] = 1000 * fit.friction_v
    found["start_mv"] = 1000 * (still_v + start_v) / 2 if sticks else 0
    return found | _scaled(rig, fit, by_encoders) | _gyro_sign(rig, operator, left, right, slow_v)


def straight(rig: Rig, operator: Operator) -> Measured:
    """How much stronger one motor is, and with encoders the speed and lag going forward."""
    return (_by_encoders if rig.has_fine_encoders else _by_a_line)(rig, operator)


def pulse_volts(start_v: float) -> tuple[float, float]:
    """The two voltages that a motor is measured at, both well clear of its dead band."""
    slow_v = min(max(_SLOW_V, 1.2 * start_v + 0.1), _MAX_V - _SPAN_V)
    return slow_v, slow_v + _SPAN_V


def _come_to_rest(rig: Rig, operator: Operator) -> None:
    """A robot that coasts may roll on for seconds, and a flying start passes for a short lag."""
    operator.pause(_REST_S)
    for _ in range(round(_MAX_COAST_S / _STILL_S) if rig.has_fine_encoders else 0):
        before = rig.raw()
        operator.pause(_STILL_S)
        if not any(rig.raw().counts_since(before).values()):
            return


def _polarity(rig: Rig, operator: Operator, side: str) -> int:
    """1 if the motor, as it is now set, drives its wheel forward; -1 if back."""
    is_left = side == "left"
    for volts in _TWITCH_V, 2 * _TWITCH_V:
        pulse = rig.pulse(volts * is_left, volts * (not is_left), _SHORT_S)
        _come_to_rest(rig, operator)
        own_mm, other_mm = (pulse.left_mm, pulse.right_mm)[:: 1 if is_left else -1]
        if abs(other_mm) > max(abs(own_mm), 2):
            raise RobotFault(
                f"the {side} motor turned the other wheel's encoder.\n"
                "Calibrate `wires`, which finds whether the motors or the encoders are swapped."
            )
        if abs(own_mm) >= 2:
            return 1 if own_mm > 0 else -1
    raise RobotFault(f"the {side} wheel did not turn.\nCheck its motor's wires and pins.")


def _spinning(rig: Rig, operator: Operator, left: int, right: int) -> Gauge:
    def gauge(volts: float, seconds: float) -> Trial:
        pulse = rig.pulse(-left * volts, right * volts, seconds)
        _come_to_rest(rig, operator)
        return Trial(volts, pulse.seconds - _LATENCY_S, (pulse.right_mm - pulse.left_mm) / 2)

    return gauge


def _shuttling(rig: Rig, operator: Operator) -> Gauge:
    """Backs off and returns. The front sensor measures that or, out of its range, the owner."""

    def wall_mm() -> float | None:
        if rig.parts.sensors["left_front"] != "distance":
            return None
        mm = rig.average(operator.pause).left_front
        return mm if mm < NO_TARGET_MM else None

    def gauge(volts: float, seconds: float) -> Trial:
        # One short hop would be lost in the sensor's noise and the gears' play.
        hops = round(_LONG_S / seconds) * (2 if seconds < _SHORT_S else 1)
        near_mm = wall_mm()
        taken_s = _hop(rig, operator, -volts, seconds, hops)
        far_mm = wall_mm()
        if near_mm is None or far_mm is None:
            mm = operator.number("How many mm did it go back? It will then return.", 0, 0, 2000)
        elif (mm := far_mm - near_mm) < -2 * _MOVED_MM:
            raise RobotFault(
                "it went toward the wall, when it was to back off.\nCalibrate `wires` first."
            )
        _hop(rig, operator, volts, seconds, hops)
        return Trial(volts, taken_s, mm / hops)

    return gauge


def _hop(rig: Rig, operator: Operator, volts: float, seconds: float, hops: int) -> float:
    """Pulse both motors that many times, each from rest. Returns the mean length of a pulse."""
    taken_s = []
    for _ in range(hops):
        taken_s.append(rig.pulse(volts, volts, seconds).seconds)
        operator.pause(seconds)
    return fmean(taken_s)


def _dead_band(gauge: Gauge) -> tuple[float, float]:
    """Volts that leave it still, and a little more that move it. It works up from below."""

    def moves(volts: float) -> bool:
        return gauge(volts, _LONG_S).mm > _MOVED_MM

    still_v, moving_v = 0.0, 0.8
    while not moves(moving_v):
        still_v, moving_v = moving_v, moving_v + 0.8
        if moving_v > _MAX_V - _SPAN_V + 0.01:
            raise RobotFault(
                f"it did not move at {still_v:.1f} V.\n"
                "Check the battery, and that nothing rubs; and calibrate `wires` first."
            )
    for _ in range(_HALVINGS):
        middle_v = (still_v + moving_v) / 2
        still_v, moving_v = (still_v, middle_v) if moves(middle_v) else (middle_v, moving_v)
    return still_v, moving_v


def _scaled(rig: Rig, fit: Response, spun: bool) -> Measured:
    """The fit as settings. Only spinning or driving was measured; the other is scaled alike."""
    settings = rig.settings
    forward, spin = ("motor_mm_s_v", "motor_lag_ms"), ("spin_mm_s_v", "spin_lag_ms")
    values = fit.mm_s_v, 1000 * fit.lag_s
    if not all(settings.get(name) for name in spin):
        return dict(zip(forward, values, strict=True))
    found: Measured = {}
    measured, others = (spin, forward) if spun else (forward, spin)
    for name, other, value in zip(measured, others, values, strict=True):
        found |= {name: value, other: settings[other] * value / settings[name]}
    return found | {name: max(found[name], 20) for name in ("motor_lag_ms", "spin_lag_ms")}


def _gyro_sign(rig: Rig, operator: Operator, left: int, right: int, volts: float) -> Measured:
    if rig.raw().gyro_mdeg is None:
        return {}
    _come_to_rest(rig, operator)
    turned_deg = rig.pulse(-left * volts, right * volts, 2 * _SHORT_S).gyro_deg or 0
    _come_to_rest(rig, operator)
    if abs(turned_deg) < 3:
        raise RobotFault(
            f"the gyro felt {turned_deg:.1f} degrees as the robot spun.\n"
            "It must lie flat, either way up, and be fixed to the body."
        )
    return {"gyro_ppt": rig.settings["gyro_ppt"] * copysign(1, turned_deg)}


def _response(rig: Rig, spinning: bool) -> Response:
    settings = rig.settings
    own = spinning and settings["spin_mm_s_v"] and settings["spin_lag_ms"]
    name = "spin" if own else "motor"
    lag_s, friction_v = settings[f"{name}_lag_ms"] / 1000, settings["friction_mv"] / 1000
    return Response(settings[f"{name}_mm_s_v"], lag_s, friction_v)


def _cruising_v(rig: Rig, mm_s: float) -> float:
    forward = _response(rig, spinning=False)
    volts = forward.friction_v + mm_s / forward.mm_s_v
    return min(max(volts, 1.4 * rig.settings["start_mv"] / 1000), _MAX_V)


def _by_encoders(rig: Rig, operator: Operator) -> Measured:
    operator.wait_for(
        "Put it on open floor, with half a metre clear ahead, and let go. "
        "IT WILL DASH FORWARD AND BACK."
    )
    spin = _response(rig, spinning=True)
    volts = _cruising_v(rig, _DASH_MM / _LONG_S)
    trials, mismatches = [], []
    for seconds in _LONG_S, _SHORT_S:
        for sign in 1, -1:
            pulse = rig.pulse(sign * volts, sign * volts, seconds)
            _come_to_rest(rig, operator)
            ahead_mm = sign * (pulse.left_mm + pulse.right_mm) / 2
            trials.append(Trial(volts, pulse.seconds - _LATENCY_S, ahead_mm))
            if seconds == _LONG_S:
                full_mm = volts * spin.mm_s_v * spin.run_up_s(pulse.seconds)
                mismatches.append(sign * (pulse.left_mm - pulse.right_mm) / full_mm)
    forward = fit_response(trials, friction_v=spin.friction_v)
    return {
        "motor_mm_s_v": forward.mm_s_v,
        "motor_lag_ms": 1000 * forward.lag_s,
        "spin_mm_s_v": spin.mm_s_v,
        "spin_lag_ms": 1000 * spin.lag_s,
        "mismatch_ppt": rig.settings["mismatch_ppt"] + 1000 * fmean(mismatches),
    }


def _by_a_line(rig: Rig, operator: Operator) -> Measured:
    """Unequal motors drive an arc. It is measured again until little is left of that."""
    settings = rig.settings
    forward, spin = _response(rig, spinning=False), _response(rig, spinning=True)
    volts = _cruising_v(rig, settings["search_mm_s"])
    hop_mm = forward.mm_s_v * max(volts - forward.friction_v, 0.1) * _LONG_S
    hops = min(max(round(_LINE_MM / hop_mm), 1), 20)
    # The turn that a mismatch of 1 would make.
    full_rad = volts * spin.mm_s_v * hops * _LONG_S / (settings["track_um"] / 1000)
    found: Measured = {}
    for _ in range(_ROUNDS):
        if found:
            rig.save_measured(found)
            operator.tell("That was far enough off to be worth another go.")
        operator.wait_for(
            "Put it on open floor, facing along a straight line, its axle's middle on the line. "
            f"IT WILL HOP FORWARD, about {round(hops * hop_mm, -2):.0f} mm, and may veer."
        )
        _hop(rig, operator, volts, _LONG_S, hops)
        left_mm = operator.number(
            "How many mm to the left of the line is its axle's middle? Negative if to the right.",
            0,
            -_LINE_MM,
            _LINE_MM,
        )
        turn_rad = _arc_rad(left_mm / (hops * hop_mm))
        found = {"mismatch_ppt": settings["mismatch_ppt"] - 1000 * turn_rad / full_rad}
        if abs(left_mm) < _STRAIGHT_MM:
            break
    return found


def _arc_rad(aside: float) -> float:
    """The turn of an arc that ends this share of its length to the left of where it was aimed."""
    angles = (step / 500 for step in range(1, 1100))
    return copysign(min(angles, key=lambda rad: abs((1 - cos(rad)) / rad - abs(aside))), aside)
