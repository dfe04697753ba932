"""Every migration of stored configs and descriptions. No other code knows their earlier keys.

In versions 1 and 2 of a description, the flaws and limits stood among the other keys. With no
`sensors`, seven keys described a UKMARSBOT's, whose wiring came too unless another was given.
"""

from dataclasses import replace
from functools import reduce
from math import radians, sin
from pathlib import Path
from typing import Any

from tremaux import configs
from tremaux.config.node import Node, Source, overlay, plain_key

_Entries = dict[str, Node]

_FLAWS = """wheel_mismatch wheel_error track_error motor_mismatch slip sensor_noise sensor_error
    dark_noise ambient_reading backlash_mm battery_fall battery_fall_s wall_reflectance lost_echoes
    reflectance_spread echo_limit_deg gyro_bias_deg_s gyro_drift_deg_s gyro_noise_deg_s gyro_error
    start_error_mm start_error_deg"""
_LIMITS = "search_mm_s top_mm_s accel_mm_s2 turn_deg_s turn_deg_s2 roll_on flat_v"
MOVED_KEYS = dict.fromkeys(_FLAWS.split(), "flaws") | dict.fromkeys(_LIMITS.split(), "limits")
"""The section that each now belongs in."""

SENSOR_KEYS: dict[str, Any] = {
    "side_sensor_mm": (61, 25),
    "side_sensor_deg": 60,
    "front_sensor_mm": (54, 34),
    "front_sensor_deg": 10,
    "beam_deg": 3,
    "side_reading": None,
    "front_reading": None,
}
_PLACING_KEYS = [key for key in SENSOR_KEYS if "reading" not in key]
"""Those that do nothing once the sensors are listed."""
_VERSION_1 = {
    "side_sensor_mm": (38, 25),
    "side_sensor_deg": 72,
    "front_sensor_mm": (56, 24),
    "front_sensor_deg": 0,
    "counts_per_mm": 3.845,
}
"""A file with no base that gives any of these keys has these values for the others."""
_STOCK_FILES = {
    "ukmarsbot.yaml": {},
    "three-sensors.yaml": {"side_sensor_mm": (50, 12), "front_sensor_mm": (56, 0)},
}
"""Those that ship with a UKMARSBOT's sensors, and the keys by which they gave them."""

_FIRST_GEMINI = {"track_mm": 78, "counts_per_mm": 8.4, "motor_mm_s_v": 250, "motor_lag_s": 0.09}
_FIRST_GEMINI |= {"friction_v": 0.35, "battery_v": 8}
_FIRST_RACER = {
    "motors": {"left": {"pwm": "PA8"}, "right": {"pwm": "PA9"}},
    "sensors": {
        "right_front": {"pin": "PA2"},
        "right_side": {"pin": "PA3"},
        "button": {"pin": "PB8"},
    },
}

_STOCK = Source("a UKMARSBOT's parts")
_MOTORS = [{"pwm": "9", "dir": "7"}, {"pwm": "10", "dir": "8"}]
_WIRING = {
    "motors": {"left": _MOTORS[0], "right": _MOTORS[1] | {"reversed": "true"}},
    "encoders": {
        "left": {"a": 2, "b": 4, "xor": True, "reversed": True},
        "right": {"a": 3, "b": 5, "xor": True},
    },
}
_SPIN = {"spin_mm_s_v": 523, "spin_lag_s": 0.21}
_DIP_LEVELS = (660, 647, 630, 614, 590, 570, 545, 522, 461, 429, 385, 343, 271, 212, 128, 44)
_MAIN_BOARD = {
    "button": {"kind": "button", "pin": "A6", "active": "high"},
    "dip": {"kind": "dip", "pin": "A6", "levels": _DIP_LEVELS},
    "battery": {"kind": "battery", "pin": "A7"},
}
# Each sensor's pin and emitter, on the boards with two front sensors and with one.
_FOUR = {"left_side": "A2 12", "left_front": "A3 11", "right_front": "A0 11", "right_side": "A1 12"}
_THREE = {"left_side": "A2 12", "front": "A1 12", "right_side": "A0 12"}

_KINDS = "ultrasonic infrared sharp switch vl53l0x vl6180x mpu6050 button dip battery"
_SHARED = {"active": "low", "address": 104, "part": "gp2y0a21", "full_scale_v": 10}
_SHARED |= {"reversed": False, "levels": []}
"""Every one of those kinds took every key at its default, and a log gave them so."""


def upgrade_physics(robot: _Entries) -> _Entries:
    """A file may call the firmware `avr` by its earlier name. A flag, with no line, may not."""
    firmware = robot.get("firmware")
    if firmware and firmware.line and firmware.word() == "ukmarsbot":
        return robot | {"firmware": replace(firmware, value="avr")}
    return robot


def upgrade_description(layers: list[Node], whole: tuple[str, ...]) -> Node:
    """A description and its bases, the furthest first, as one of version 3."""
    root, layers = layers[0], [_regrouped(layer) for layer in layers]
    earlier = {k: v for layer in layers if _is_earlier(layer) for k, v in layer.mapping().items()}
    if _is_earlier(root) and not root.partial and _VERSION_1.keys() & root.mapping():
        layers.insert(0, Node.of(_VERSION_1, root.source))
    layers[1:1] = _base_as_it_was(root, layers[1:])
    merged = reduce(lambda under, over: overlay(under, over, whole), layers)
    entries = merged.mapping()
    given = [s for layer in layers if (s := layer.mapping().get("sensors"))]
    listed = next((sensors for sensors in reversed(given) if not sensors.partial), None)
    stock = _stock_keys(listed, root)
    if stock is not None and (earlier or entries.keys() & SENSOR_KEYS or not listed):
        defaults = Node.of(SENSOR_KEYS | stock, _STOCK).mapping()
        entries |= _stock_parts(defaults | entries, earlier)
        if given and given[-1].partial:
            entries["sensors"] = overlay(entries["sensors"], given[-1])
    elif "sensors" in entries:
        entries["sensors"] = _with_readings(entries["sensors"], entries)
        for key, node in entries.items():
            if key in _PLACING_KEYS and node.source.name == "--set":
                raise node.error("this robot lists its sensors. Set a key of one of `sensors`.")
    return replace(merged, value={k: v for k, v in entries.items() if k not in SENSOR_KEYS})


def path_in_file(root: Node, keys: tuple[str, ...]) -> tuple[str, ...]:
    """Where a key of version 3 is to be written in this description, which keeps its version."""
    spelt = {plain_key(key) for key in root.mapping()}
    is_flat = keys[-1] in spelt or (_is_earlier(root) and keys[0] not in spelt)
    return keys[1:] if is_flat and MOVED_KEYS.get(keys[-1]) == keys[0] else keys


def superseded_keys(root: Node) -> list[str]:
    """Those that do nothing once a description lists its sensors."""
    spelt = {plain_key(key) for key in root.mapping()}
    return [key for key in _PLACING_KEYS if key in spelt] if "sensors" in spelt else []


def _is_earlier(layer: Node) -> bool:
    versions = (node for key, node in layer.mapping().items() if plain_key(key) == "version")
    return all(version.integer() < 3 for version in versions)


def _regrouped(layer: Node) -> Node:
    """Flaws and limits go to their sections from any version, since `--set` has no version."""
    entries = layer.mapping()
    for key, node in layer.mapping().items():
        if key in SENSOR_KEYS and not _is_earlier(layer) and node.source == layer.source:
            raise node.error("this key is of version 2. In version 3, list each of the `sensors`.")
        if name := MOVED_KEYS.get(key):
            section = entries.get(name, Node({}, layer.source, key=name))
            twin = next((n for k, n in section.mapping().items() if plain_key(k) == key), None)
            if twin and twin.source == node.source:
                raise node.error(f"this key is also under `{name}`. Keep one.")
            moved = replace(section, value={key: entries.pop(key)})
            flag_wins = twin and twin.source != layer.source
            entries[name] = section if flag_wins else overlay(section, moved)
    for name in entries.keys() & MOVED_KEYS.values():
        for key, node in entries[name].mapping().items():
            if (home := MOVED_KEYS.get(plain_key(key), name)) != name:
                raise node.error(f"unknown key here. It belongs under `{home}`.")
    if _is_earlier(layer) and (sensors := entries.get("sensors")):
        own = {name: _own_keys(sensor) for name, sensor in sensors.mapping().items()}
        entries["sensors"] = replace(sensors, value=own)
    return replace(layer, value=entries)


def _own_keys(sensor: Node) -> Node:
    entries = {plain_key(key): node for key, node in sensor.mapping().items()}
    if "kind" not in entries or entries["kind"].word() not in _KINDS.split():
        return sensor
    kept = {k: n for k, n in entries.items() if n.optional() and n.plain() != _SHARED.get(k)}
    return replace(sensor, value=kept)


def _shipped_name(node: Node) -> str:
    """That of its file, if that is a description that ships."""
    file, folder = Path(node.source.name), Path(configs.__file__).with_name("robots")
    return file.name if file.parent.resolve() == folder.resolve() else ""


def _stock_keys(listed: Node | None, root: Node) -> dict[str, Any] | None:
    """How its sensors differ from the default robot's, or None if they are not a UKMARSBOT's."""
    if listed:
        return _STOCK_FILES.get(_shipped_name(listed))
    return {} if _is_earlier(root) else None


def _base_as_it_was(base: Node, layers: list[Node]) -> list[Node]:
    """Two that ship have since been corrected. A file that builds on them keeps what it had."""
    name = _shipped_name(base)
    keys = {
        key
        for layer in layers
        if _is_earlier(layer) and not layer.partial
        for key in layer.mapping()
    }
    if name == "gemini.yaml" and "version" in keys:
        return [Node.of(_FIRST_GEMINI, base.source)]
    if name == "racer.yaml" and keys & {"motors", "encoders", "sensors"}:
        pins = Node.of(_FIRST_RACER, base.source).mapping()
        return [Node({key: replace(node, partial=True) for key, node in pins.items()}, base.source)]
    return []


def _stock_parts(entries: _Entries, earlier: _Entries) -> _Entries:
    """A UKMARSBOT's sensors and spin, and its wiring if the board and motors may be its own."""
    motors = earlier["motors"].mapping(("left", "right", "standby")) if "motors" in earlier else {}
    pins = [_pins(motors[side]) for side in ("left", "right") if side in motors]
    is_nano = "board" not in earlier or earlier["board"].word() == "nano"
    wired = is_nano and (pins in (_MOTORS, _MOTORS[::-1]) or not any(map(_pins, motors.values())))
    parts = {
        key: value
        for key, value in (_SPIN | (_WIRING if wired else {})).items()
        if key not in entries or (key in earlier and _is_blank(entries[key]))
    }
    sensors = _wall_sensors(entries, wired) | (
        Node.of(_MAIN_BOARD, _STOCK).mapping() if wired else {}
    )
    return Node.of(parts, _STOCK).mapping() | {"sensors": Node(sensors, _STOCK, key="sensors")}


def _pins(motor: Node) -> dict[str, str | None]:
    entries = motor.mapping() if isinstance(motor.value, dict) else {"pin": motor}
    pins = {plain_key(key): node.word() for key, node in entries.items() if node.optional()}
    return {key: pin for key, pin in pins.items() if key != "reversed"}


def _is_blank(node: Node) -> bool:
    return node.plain() in (0, {}, {"left": {}, "right": {}})


def _wall_sensors(entries: _Entries, wired: bool) -> _Entries:
    """The keys describe the left ones, and those on the right mirror them."""
    sensors, single = {}, not _place(entries["front_sensor_mm"])[1]
    for name, pins in (_THREE if single else _FOUR).items():
        which, sign = name.rpartition("_")[2], -1 if name.startswith("right") else 1
        x, y = _place(entries[f"{which}_sensor_mm"])
        deg = 0.0 if name == "front" else entries[f"{which}_sensor_deg"].number() * sign + 0.0
        keys = {"kind": "infrared", "at_mm": (x, y * sign), "deg": deg}
        keys |= dict(zip(("pin", "emitter"), pins.split(), strict=True)) if wired else {}
        sensor = Node.of(keys, _STOCK, f"sensors.{name}")
        shared = {"beam_deg": entries["beam_deg"], "reading": entries[f"{which}_reading"]}
        sensors[name] = replace(sensor, value=sensor.mapping() | shared)
    return sensors


def _place(node: Node) -> tuple[float, float]:
    place = [item.number() for item in node.items()]
    if len(place) != 2 or min(place) < 0:
        raise node.error("give the left sensor's place: mm forward, and mm to the left.")
    return place[0], place[1]


def _with_readings(sensors: Node, entries: _Entries) -> Node:
    """Two keys gave the `reading` of each listed infrared sensor that had none."""
    listed = sensors.mapping()
    for name, sensor in sensors.mapping().items():
        keys = sensor.mapping()
        if "kind" in keys and keys["kind"].word() == "infrared" and "reading" not in keys:
            sideways = "deg" in keys and abs(sin(radians(keys["deg"].number()))) > 0.499
            if reading := entries.get("side_reading" if sideways else "front_reading"):
                listed[name] = replace(sensor, value=keys | {"reading": reading})
    return replace(sensors, value=listed)
