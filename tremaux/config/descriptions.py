"""A robot description from the ways in which Python and flags name one."""

import os
from collections.abc import Mapping
from typing import Any

from tremaux.config.fill import fill
from tremaux.config.node import Node, Source
from tremaux.robot.description import RobotDescription

ModelName = RobotDescription | str | os.PathLike[str] | Mapping[str, object]
"""One that ships, a file, or its keys."""


def load_description(model: ModelName, origin: str) -> RobotDescription:
    """`origin` is the flag or argument to blame for an error."""
    if isinstance(model, RobotDescription):
        return model
    given: Any = os.fspath(model) if isinstance(model, os.PathLike) else model
    keys = dict(given) if isinstance(given, Mapping) else given
    return fill(RobotDescription, Node.of(keys, Source(origin)))
