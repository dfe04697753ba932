"""Writes a changed description back to its owner's file."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import MISSING, fields, is_dataclass
from pathlib import Path
from typing import Any

import yaml

from tremaux.config.document import MAX_BYTES, parse_document
from tremaux.config.edit import KeyPath, entry_lines, set_key
from tremaux.config.fill import SHIPPED, fill
from tremaux.files import read_bytes, write_atomically
from tremaux.robot.description import RobotDescription
from tremaux.robot.description.ukmarsbot import StockSensors
from tremaux.robot.errors import InputError

_KEYS = [*(field.name for field in fields(RobotDescription)), "base", "version"]
_ROUNDS = 4


def is_shipped(path: Path) -> bool:
    return path.resolve().is_relative_to(SHIPPED.resolve())


def write_description(path: Path, wanted: RobotDescription) -> None:
    """Edit the file until it reads as `wanted`. If it cannot be made to, it is left as it was."""
    if is_shipped(path):
        raise InputError(f"{path} ships with Tremaux, and is never changed.")
    original = read_bytes(path, MAX_BYTES)
    data, now, values = original, _read(original, path), _plain(wanted)
    # One key can change the defaults of others, or be shared through an anchor, so read it again.
    with suppress(InputError, yaml.YAMLError, UnicodeError, IndexError):
        for _ in range(_ROUNDS):
            if not (changes := changed_keys(now, wanted)):
                break
            for keys, value in changes.items():
                data = set_key(data, keys, _with(values, keys, value), _KEYS)
            now = _read(data, path)
    if changed_keys(now, wanted):
        raise InputError(f"{path}: its layout is one that cannot be edited safely.")
    if data != original:
        write_atomically(path, data)


def changed_keys(was: RobotDescription, now: RobotDescription) -> dict[KeyPath, Any]:
    """Each value that differs. Sensors that follow from other keys are not values of their own."""
    changes = dict(_differences(was, now, ()))
    if isinstance(was.sensors, StockSensors) and isinstance(now.sensors, StockSensors):
        return {keys: value for keys, value in changes.items() if keys[0] != "sensors"}
    return changes


def yaml_lines(values: Mapping[str, Any]) -> list[str]:
    """Those keys of a description, as its file would have them."""
    return [line for name, value in values.items() for line in entry_lines(name, _plain(value))]


def _read(data: bytes, path: Path) -> RobotDescription:
    return fill(RobotDescription, parse_document(data, path, _KEYS, RobotDescription.VERSION))


def _differences(was: Any, now: Any, keys: KeyPath) -> Iterator[tuple[KeyPath, Any]]:
    if is_dataclass(was) and is_dataclass(now):
        was, now = vars(was), vars(now)
    if isinstance(was, dict) and isinstance(now, dict):
        for key in now:
            yield from _differences(was.get(key), now[key], (*keys, key))
    elif was != now:
        yield keys, _plain(now)


def _plain(value: Any) -> Any:
    """As YAML would give it. A part leaves out the keys that are at their defaults."""
    if isinstance(value, dict):
        return {key: _plain(part) for key, part in value.items()}
    if not is_dataclass(value):
        return value
    whole = isinstance(value, RobotDescription)
    return {
        field.name: _plain(getattr(value, field.name))
        for field in fields(value)
        if whole or field.default is MISSING or getattr(value, field.name) != field.default
    }


def _with(values: dict[str, Any], keys: KeyPath, value: Any) -> dict[str, Any]:
    """A key that has gone back to its default is needed even so."""
    inner = _with(values.get(keys[0]) or {}, keys[1:], value) if keys[1:] else value
    return values | {keys[0]: inner}
