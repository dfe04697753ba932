"""Everything that users' programs can name, a line each.

`python -m tests.promises.surface > tests/promises/surface.txt` pins what has been added.
"""

import dataclasses
import enum
import importlib
import inspect
import re
from importlib.util import find_spec
from pathlib import Path

from typer.main import get_command

import tremaux
from tremaux.backends.kinds import KINDS, backend_of
from tremaux.cli import build
from tremaux.config import SECTIONS
from tremaux.config.fill import SHIPPED, file_keys
from tremaux.config.sections import MAZE_SOURCES
from tremaux.config.sim import SimKeys
from tremaux.firmware_bridge.link.text import dialect
from tremaux.programs.actions import Action
from tremaux.robot.bitboard import Costs
from tremaux.robot.description import (
    Encoder,
    Flaws,
    Limits,
    Motor,
    Motors,
    RobotDescription,
    WorldKeys,
)
from tremaux.robot.events import Event
from tremaux.robot.explorers import BUILT_IN
from tremaux.robot.map import Map
from tremaux.runtime.api import Config
from tremaux.sim import generators
from tremaux.sim.formats import WRITERS, ReadOptions
from tremaux.sim.physics.parts import shipped_parts
from tremaux.sim.physics.parts.registers import RegisterPart

MODULES = [
    "tremaux",
    "tremaux.parts",
    "tremaux.testing",
    "tremaux.testing.fixtures",
    "tremaux.view",
]
if find_spec("gymnasium"):
    MODULES.append("tremaux.gym")
_DOCS = Path(__file__).parents[2] / "docs" / "reference"
# Users are handed these, and never build them.
_HANDED_OUT = {"Config", "Costs", "Map", "Maze", "Mouse", "Result", "View", "CheckFailed"}
_HANDED_OUT |= {"PinHistory", "Wiring"}


def _parameters(function):
    """Positional ones keep their order, so they are pinned with their place."""
    for place, p in enumerate(inspect.signature(function).parameters.values()):
        yield p.name if p.kind in (p.KEYWORD_ONLY, p.VAR_KEYWORD) else f"{p.name} at {place}"


def _members(name, kind):
    """Of a class, what the manual names is public."""
    manual = "".join(
        (_DOCS / page).read_text("utf-8") for page in ("api.md", "config.md", "parts.md")
    )
    documented = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`]+)`", manual))))
    defined = (vars(RegisterPart) if RegisterPart in kind.__bases__ else {}) | vars(kind)
    own = {*defined, *getattr(kind, "__dataclass_fields__", ())}
    for member in sorted(own & documented - {"brief"}):
        if not member.startswith("_"):
            yield f"{name}.{member}"
            if inspect.isfunction(method := defined.get(member)):
                yield from (
                    f"{name}.{member}({p})" for p in _parameters(method) if p[:5] != "self "
                )
    built = kind.__name__ not in _HANDED_OUT and not issubclass(kind, Exception | enum.Enum)
    if built:
        yield from (f"{name}({p})" for p in _parameters(kind) if not p.startswith("telemetry"))


def python_names():
    for module in map(importlib.import_module, MODULES):
        for short in module.__all__:
            name, thing = f"{module.__name__}.{short}", getattr(module, short)
            yield name
            if inspect.isclass(thing) and thing is not str:
                yield from _members(name, thing)
            elif inspect.isfunction(thing) and "fixtures" not in name:
                yield from (f"{name}({p})" for p in _parameters(thing))
    yield from _members("tremaux.Mouse.map", Map)
    yield from _members("tremaux.Mouse.map.flood()", Costs)
    yield from _members("tremaux.load_config()", Config)


def flags(command, name):
    yield name
    for parameter in command.params:
        yield from (f"{name} {flag}" for flag in parameter.opts if flag.startswith("-"))
    for word, subcommand in getattr(command, "commands", {}).items():
        yield from flags(subcommand, f"{name} {word}")


def config_keys():
    yield from SECTIONS
    yield from (f"maze.{key}" for key in (*MAZE_SOURCES, "size", "seed"))
    yield from (f"maze.generate: {kind}" for kind in generators.KINDS)
    for name, explorer in BUILT_IN.items():
        options = list(inspect.signature(explorer).parameters)[1:]
        yield from (f"explorer: {name} {option}".strip() for option in ["", *options])
    kinds = {
        f"robot ({name})": kind for name, kind in zip(KINDS, map(backend_of, KINDS), strict=True)
    } | {
        "maze": ReadOptions,
        "mission": tremaux.Mission,
        "mission.profile": tremaux.Profile,
        "robot.model.flaws": Flaws,
        "robot.model.limits": Limits,
        "robot.model.world": WorldKeys,
        "robot.model.motors": Motors,
        "robot.model.motors.left": Motor,
        "robot.model.encoders.left": Encoder,
        "robot (text).sense": dialect.Sense,
        "robot (text).forward": dialect.Forward,
        "robot (text).left": dialect.Turn,
        "robot (text).stop": dialect.Stop,
        "sim": SimKeys,
        "sim.actions": Action,
    }
    yield from (f"robot.model.{key}" for key in file_keys(RobotDescription))
    for name, part in shipped_parts().items():
        yield f"robot.model.sensors.NAME.kind: {name}"
        yield from (f"robot.model.sensors.NAME.{key.name}" for key in dataclasses.fields(part))
    for section, kind in kinds.items():
        yield from (f"{section}.{field.name}" for field in dataclasses.fields(kind))


def surface():
    shipped = (path for path in SHIPPED.rglob("*.yaml") if "starter" not in path.parts)
    events = (
        (kind, field) for kind in Event.__subclasses__() for field in dataclasses.fields(kind)
    )
    return {
        *(f"python   {name}" for name in python_names()),
        *(f"command  {flag}" for flag in flags(get_command(build()), "tremaux")),
        *(f"config   {key}" for key in config_keys()),
        *(f"shipped  {path.relative_to(SHIPPED).as_posix()}" for path in shipped),
        *(f"writes   {name}" for name in WRITERS),
        *(f"event    {kind.__name__}.{field.name}" for kind, field in events),
    }


if __name__ == "__main__":
    assert "tremaux.gym" in MODULES, "install the rl extra, or its names would be unpinned"
    print("\n".join(sorted(surface())))
