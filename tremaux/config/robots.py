"""The `robot` section."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any

from tremaux.backends.backend import Backend
from tremaux.backends.kinds import KINDS, backend_of
from tremaux.config.fill import fill
from tremaux.config.node import Node, plain_key
from tremaux.config.upgrade import upgrade_physics
from tremaux.programs.loading import OptionError, locate_code

if TYPE_CHECKING:
    from tremaux.backends.custom import CustomBackend

_IMPLIED_BY_KEY = {
    "sense": "text",
    "port": "serial",
    "baud": "serial",
    "log": "replay",
    "model": "physics",
}
ENTRY_POINTS = "tremaux.robots"
ON_A_PORT = ("serial", "text")


def kind_of(entries: dict[str, Node]) -> str:
    """One of KINDS, or else a user's robot as they named it."""
    if "kind" not in entries:
        return next((kind for key, kind in _IMPLIED_BY_KEY.items() if key in entries), "grid")
    name = entries["kind"].text().strip()
    return plain_key(name) if plain_key(name) in KINDS else name


def read_robot(node: Node) -> tuple[str, Backend]:
    """The kind as a log records it, and its backend."""
    if (kind := kind_of(node.mapping())) not in KINDS:
        return _read_custom(kind, node)
    entries = node.mapping(["kind", *(key.name for key in fields(backend_of(kind)))])  # type: ignore[arg-type]
    entries.pop("kind", None)
    if kind in ON_A_PORT and "port" not in entries:
        raise node.error(f"a {kind} robot needs a port. Add the key `port`, or pass --port.")
    return kind, fill(backend_of(kind), replace(node, value=upgrade_physics(entries)))


def part_kinds(robot: Mapping[str, Any]) -> list[str]:
    """Those of a robot section as a log records it. A user's part has its code for a kind."""
    model = robot.get("model")
    sensors = model.get("sensors") if isinstance(model, dict) else None
    parts = sensors.values() if isinstance(sensors, dict) else ()
    return [str(part.get("kind")) for part in parts if isinstance(part, dict)]


def is_real(node: Node) -> bool:
    """Whether the section names a real robot, though it may lack its port so far."""
    kind = kind_of(node.mapping())
    return kind in ON_A_PORT or (kind not in KINDS and _custom_backend(kind, node)[1].is_real)


def _read_custom(kind: str, node: Node) -> tuple[str, Backend]:
    kind, backend = _custom_backend(kind, node)
    entries = node.mapping()
    with entries["kind"].blamed():
        try:
            backend.check()
        except OptionError as error:
            raise entries.get(error.option, node).error(str(error)) from None
    return kind, backend


def _custom_backend(kind: str, node: Node) -> tuple[str, "CustomBackend"]:
    from tremaux.backends.custom import CustomBackend

    entries = node.mapping()
    label = entries.pop("kind")
    with label.blamed():
        kind, name = locate_code(kind, label.path, label.source.folder, ENTRY_POINTS, KINDS)
    return kind, CustomBackend(name, {key: entry.plain() for key, entry in entries.items()})
