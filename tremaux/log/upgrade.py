"""Every migration of stored logs. Each record is brought up to date before it is validated.

A robot description in the header's config is upgraded like any other, when it is loaded.
"""

from typing import Any

from tremaux.robot.errors import InputError

VERSION = 1


def upgrade_header(header: dict[str, Any]) -> None:
    if header.get("version") != VERSION:
        raise InputError(
            f"the log has format version {header.get('version')!r}, and this Tremaux reads "
            f"version {VERSION}. Upgrade Tremaux."
        )
    # Older logs tell a simulated run only by the kind of robot in the config.
    given = header["config"].get("robot")
    kind = given.get("kind") if isinstance(given, dict) else None
    header.setdefault("simulated", kind in ("grid", "physics"))
    robot = _physics_robot(header["config"])
    if robot.get("firmware") == "ukmarsbot":
        robot["firmware"] = "avr"


def upgrade_event(event: dict[str, Any], config: dict[str, Any]) -> None:
    # Older logs name the firmware only in the config, and only if the user chose it.
    if event["event"] == "started" and "sim" not in config:
        event.setdefault("firmware", _physics_robot(config).get("firmware"))


def _physics_robot(config: dict[str, Any]) -> dict[str, Any]:
    """Empty for any other robot: a user's class may have an option `firmware` of its own."""
    robot = config.get("robot")
    return robot if isinstance(robot, dict) and robot.get("kind") == "physics" else {}
