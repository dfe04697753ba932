"""What calibration found, as changes to a description, so that the simulator becomes that robot."""

from collections.abc import Mapping
from dataclasses import replace
from statistics import harmonic_mean
from typing import Any

from tremaux.firmware_bridge.calibration.motors import pulse_volts
from tremaux.firmware_bridge.calibration.rig import Rig
from tremaux.firmware_bridge.export.configure import wall_sensors
from tremaux.robot.description import RobotDescription
from tremaux.robot.errors import InputError

Keys = dict[str, Any]

_SIDES = ("left", "right")
_RESPONSE = {
    "motor_mm_s_v": "motor_mm_s_v",
    "motor_lag_ms": "motor_lag_s",
    "spin_mm_s_v": "spin_mm_s_v",
    "spin_lag_ms": "spin_lag_s",
}
_MAX_COUNTS_APART = 0.05
_SAME_NAME = (
    "cell_mm",
    "wall_mm",
    "search_mm_s",
    "top_mm_s",
    "accel_mm_s2",
    "turn_deg_s",
    "turn_deg_s2",
)
_IN_VOLTS = {
    "flat_mv": "flat_v",
    "drop_mv": "driver_drop_v",
    "battery_mv": "battery_v",
    "friction_mv": "friction_v",
    "start_mv": "start_v",
}
_READINGS = {"counts": "brightness", "": "switch"}
"""What the firmware calls a wall sensor, by its unit."""


def why_not_described(d: RobotDescription, rig: Rig) -> str | None:
    """How the robot on the rig differs from the description, if it is plainly another."""
    if d.has_encoders != bool(rig.parts.encoder_channels):
        return f"its firmware has {'no ' * d.has_encoders}encoders"
    names = wall_sensors(d)
    for role in "left_side", "left_front", "right_side":
        kind = _READINGS.get(d.sensors[names[role]].unit, "distance") if role in names else None
        if kind != rig.parts.sensors.get(role):
            return f"its firmware has another kind of {rig.parts.name(role)} sensor"
    return None


def fitted(
    d: RobotDescription, rig: Rig, step: str | None, saved: Mapping[str, int]
) -> RobotDescription:
    """The description after a step has saved those settings. With no step they were set by hand."""
    d = d.changed(**_directions(d, saved), **_limits(saved))
    if step == "wires":
        return d
    if saved.keys() & {"left_counts_m", "right_counts_m"}:
        d = d.changed(**_wheels(rig))
    if "track_um" in saved:
        d = d.changed(**_track(d, rig))
    if step == "motors":
        if rig.parts.reads_battery:
            d = replace(d, battery_v=round(rig.raw().battery_mv / 1000, 2))
        d = d.changed(**_dead_band(d, rig))
    d = d.changed(**_response(d, rig, saved))
    if "mismatch_ppt" in saved:
        d = d.changed(**_mismatch(d, rig))
    return d.changed(**_readings(d, saved))


def rewired(d: RobotDescription, moves: Mapping[str, str]) -> RobotDescription:
    """The description with each of those parts on the pins that it is really wired to."""
    keys: Keys = {}
    for section in "motors", "encoders":
        if f"{section}.left" in moves:
            pair = getattr(d, section)
            keys[section] = replace(pair, left=pair.right, right=pair.left)
    names = {f"sensors.{role}": name for role, name in wall_sensors(d).items()}
    for part in moves.keys() & names.keys():
        name, other = names[part], names.get(moves[part], names[part])
        if d.sensors[name].kind != d.sensors[other].kind or name == other:
            raise InputError(f"sensors.{name} cannot use the pins of another kind of sensor.")
        pins = {key: getattr(d.sensors[other], key) for key in d.sensors[other].pin_uses}
        keys.setdefault("sensors", dict(d.sensors))[name] = replace(d.sensors[name], **pins)
    return replace(d, **keys)


def _with_keys(d: RobotDescription, changes: Mapping[str, Keys]) -> Keys:
    return {
        "sensors": d.sensors | {n: replace(d.sensors[n], **keys) for n, keys in changes.items()}
    }


def _directions(d: RobotDescription, saved: Mapping[str, int]) -> Keys:
    keys: Keys = {}
    for section, setting in ("motors", "motor"), ("encoders", "counts_m"):
        pair = getattr(d, section)
        for side in _SIDES:
            if pair and (sign := saved.get(f"{side}_{setting}")) and getattr(pair, side).pins:
                turned = replace(getattr(pair, side), reversed=sign < 0)
                pair = keys[section] = replace(pair, **{side: turned})
    gyro = next(iter(d.sensing("turning")), None)
    if gyro and "gyro_ppt" in saved:
        keys |= _with_keys(d, {gyro: {"reversed": saved["gyro_ppt"] < 0}})
    return keys


def _limits(saved: Mapping[str, int]) -> Keys:
    keys: Keys = {name: saved[name] for name in _SAME_NAME if name in saved}
    keys |= {key: saved[name] / 1000 for name, key in _IN_VOLTS.items() if name in saved}
    return keys | ({"roll_on": bool(saved["roll_on"])} if "roll_on" in saved else {})


def _counts_per_mm(rig: Rig) -> list[float]:
    return [abs(rig.settings[f"{side}_counts_m"]) / 1000 for side in _SIDES]


def _wheels(rig: Rig) -> Keys:
    left, right = _counts_per_mm(rig)
    mean = harmonic_mean([left, right])
    mismatch = round(mean / left - mean / right, 4)
    return {
        "counts_per_mm": float(f"{mean:.5g}"),
        "wheel_error": 0,
        "wheel_mismatch": mismatch,
        "wheel_trim": mismatch,
    }


def _described_mm(d: RobotDescription, rig: Rig) -> float:
    """The description's mm for one of the firmware's. It is 1 once `wheels` has been written."""
    counts = harmonic_mean(_counts_per_mm(rig)) if rig.has_fine_encoders else d.counts_per_mm
    if abs(counts / d.counts_per_mm - 1) > _MAX_COUNTS_APART:
        raise InputError(
            f"its counts_per_mm is {d.counts_per_mm:g} and the robot's {counts:.4g}, so their mm "
            "differ. Calibrate `wheels` first."
        )
    return counts / d.counts_per_mm


def _track(d: RobotDescription, rig: Rig) -> Keys:
    track_mm = rig.settings["track_um"] / 1000 * _described_mm(d, rig)
    return {"track_mm": round(track_mm, 2), "track_error": 0}


def _motor_v(d: RobotDescription, rig: Rig, asked_v: float) -> float:
    """The volts that the described motors get when the firmware asks for `asked_v`.

    Firmware that cannot read its battery knows nothing of sag, which the simulator adds itself.
    """
    settings, reads = rig.settings, rig.parts.reads_battery
    believed_v = d.battery_v if reads else settings.get("battery_mv", 8000) / 1000
    duty = asked_v / max(believed_v - settings.get("drop_mv", 0) / 1000, 1)
    return duty * (d.battery_v * (1 - (0 if reads else d.battery_sag * duty)) - d.driver_drop_v)


def _dead_band(d: RobotDescription, rig: Rig) -> Keys:
    """The dead band, and `speed_trim`: the error in the volts that the firmware applies."""
    settings = rig.settings
    friction_v, start_v = settings["friction_mv"] / 1000, settings.get("start_mv", 0) / 1000
    slow_v, fast_v = pulse_volts(start_v or friction_v)
    slope = (_motor_v(d, rig, fast_v) - _motor_v(d, rig, slow_v)) / (fast_v - slow_v)
    friction_v = _motor_v(d, rig, slow_v) - slope * (slow_v - friction_v)
    keys: Keys = {"speed_trim": round(slope - 1, 3), "friction_v": max(round(friction_v, 2), 0)}
    if "start_mv" in settings:
        keys["start_v"] = round(_motor_v(d, rig, start_v), 2)
    if not d.has_encoders:  # these cannot be told from the motors' speed, which includes them
        keys |= {"wheel_error": 0, "track_error": 0}
    return keys


def _response(d: RobotDescription, rig: Rig, saved: Mapping[str, int]) -> Keys:
    keys = {key: saved[name] for name, key in _RESPONSE.items() if saved.get(name)}
    scale = _described_mm(d, rig) / (1 + d.speed_trim) if keys else 1
    values = {key: n / 1000 if "lag" in key else n * scale for key, n in keys.items()}
    if not (rig.settings.get("spin_mm_s_v") and rig.settings.get("spin_lag_ms")):
        # The firmware has one figure for both. The way that was not measured keeps its proportion.
        for forward, spin in ("motor_mm_s_v", "spin_mm_s_v"), ("motor_lag_s", "spin_lag_s"):
            if forward in values:
                share = values[forward] / getattr(d, spin if rig.has_fine_encoders else forward)
                values |= {key: share * getattr(d, key) for key in (forward, spin)}
    return {
        key: max(round(n, 3), 0.02) if "lag" in key else round(n, 1) for key, n in values.items()
    }


def _mismatch(d: RobotDescription, rig: Rig) -> Keys:
    """On the floor a larger wheel looks like a stronger motor, so its share is taken out."""
    trim = rig.settings["mismatch_ppt"] / 1000
    if not d.has_encoders:
        return {"motor_trim": trim, "motor_mismatch": trim, "wheel_mismatch": 0}
    net_v = d.limits.search_mm_s / d.motor_mm_s_v
    by_wheels = d.flaws.wheel_mismatch * net_v / (net_v + d.friction_v)
    return {"motor_trim": trim, "motor_mismatch": round(trim - by_wheels, 3)}


def _readings(d: RobotDescription, saved: Mapping[str, int]) -> Keys:
    """The infrared readings. They are of the owner's own walls, so reflectance becomes 1."""
    readings = {
        name: {"reading": min(max(saved[role], 10), 1000)}
        for role, name in wall_sensors(d).items()
        if role in saved and d.sensors[name].reads_brightness
    }
    return {"wall_reflectance": 1, **_with_keys(d, readings)} if readings else {}
