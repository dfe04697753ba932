"""The pages of a config's keys and a robot description's, from the classes that validate them."""

import dataclasses
import inspect

from tests.docs.markdown import bullets, class_summary, code_list, key_entries, keys
from tremaux.backends.kinds import KINDS, backend_of
from tremaux.config import SECTIONS
from tremaux.config.fill import SHIPPED
from tremaux.config.sections import GeneratedKeys, MissionKeys
from tremaux.config.sim import SimKeys
from tremaux.firmware_bridge.link.text.dialect import Forward, Sense, Stop, Turn
from tremaux.programs.actions import Action
from tremaux.robot.contest.rules import Rules
from tremaux.robot.description import Encoder, Flaws, Limits, Motors, RobotDescription
from tremaux.robot.description.measured import Measurement
from tremaux.robot.explorers import BUILT_IN
from tremaux.robot.planning import Profile
from tremaux.sim.formats import ReadOptions
from tremaux.sim.physics.worlds import WORLDS

DEFAULTS = "Parentheses hold a key's default, in bold, and its other choices."
TEXT_COMMANDS = {"sense": Sense, "forward": Forward, "left right back": Turn, "stop": Stop}


def config():
    yield "# Config keys"
    yield (
        "Every section of `tremaux.yaml` is optional, but a simulated robot needs a maze. Paths "
        f"start from the file's folder. {DEFAULTS}"
    )
    sections = {"maze": _maze, "explorer": _explorer, "robot": _robot}
    sections |= {"mission": _mission, "sim": _sim}
    for name in SECTIONS:
        if name != "version":
            yield f"## {name}"
            yield from sections[name]()


def _maze():
    yield (
        "`file` names a maze file, as `maze: maze.txt` does. Or `grid` holds a drawing, or rows of "
        "0 (floor) and 1 (wall), top row first. These keys say how to read either:"
    )
    yield keys(ReadOptions)
    yield "A generated maze has these keys instead:"
    yield keys(GeneratedKeys)


def _explorer():
    yield (
        "Name `file.py:function`, `module:function`, `mms:./solver`, or one of "
        f"{code_list(BUILT_IN, 'or')}. The default is `tremaux`. To pass keyword arguments, "
        "write `{name: stack, seed: 3}`. These explorers take some:"
    )
    options = {name: list(inspect.signature(e).parameters)[1:] for name, e in BUILT_IN.items()}
    yield bullets((f"`{name}`", f"{code_list(of)}.") for name, of in options.items() if of)


def _robot():
    yield (
        "`kind` is one of those below, or a subclass of [`Robot`](api.md#robots) as "
        "`file.py:Class`, whose arguments are the other keys. `robot: physics` sets just `kind`."
    )
    backends = {name: backend_of(name) for name in KINDS}
    for name, backend in backends.items():
        base = next((n for n, other in backends.items() if other in backend.__bases__), None)
        inherited = key_entries(backends[base]) if base else []
        yield f"### {name}"
        yield class_summary(backend) + (f" It also has the keys of `{base}`." if base else "")
        yield bullets(entry for entry in key_entries(backend) if entry not in inherited)
        if "sense" in (key.name for key in dataclasses.fields(backend)):
            yield from _text_commands()


def _text_commands():
    yield "Each command is a mapping, whose `send` is the text to send. Its other keys are:"
    users = {}
    for names, kind in TEXT_COMMANDS.items():
        for entry in key_entries(kind, without=["send"]):
            users.setdefault(entry, []).extend(names.split())
    yield bullets(
        (f"{label} of {code_list(names)}", meaning) for (label, meaning), names in users.items()
    )


def _mission():
    yield "Whatever is left out is as the maze says."
    yield keys(MissionKeys)
    yield "### mission.profile"
    yield f"{class_summary(Profile)} {_shipped(Profile)}"
    yield keys(Profile)


def _sim():
    yield "These keys are for a program that drives the motors itself."
    yield keys(SimKeys)
    yield "### sim.actions"
    yield class_summary(Action)
    yield keys(Action)
    yield "### sim.rules"
    yield f"{class_summary(Rules)} {_shipped(Rules)}"
    yield keys(Rules)


def _shipped_files(kind):
    return sorted((SHIPPED / kind.SHIPPED_IN).glob("*.yaml"), key=lambda file: file.stem)


def _shipped(kind):
    names = code_list((file.stem for file in _shipped_files(kind)), "or")
    return f"The key `base` starts from a file, {names}."


def description_keys():
    yield "# Keys of a robot description"
    yield (
        f"A description is a YAML file with `version: {RobotDescription.VERSION}`. Places are from "
        f"the middle of the axle: x forward, y to the left. {DEFAULTS}"
    )
    yield (
        f"`base` names a description to start from. {code_list(RobotDescription.REPLACED_WHOLE)} "
        "replace the base's sections whole. [Parts](parts.md) has the keys of sensors and of each "
        "motor."
    )
    yield "## Build"
    yield keys(RobotDescription, without=["world", "motors", "flaws", "limits"])
    yield "## motors"
    yield keys(Motors)
    yield "## encoders"
    yield "`left` and `right` each have these keys:"
    yield keys(Encoder)
    yield "## world"
    for name, world in WORLDS.items():
        default = ", the default" if name == RobotDescription().world.kind else ""
        yield f"{class_summary(world.KEYS)} Its `kind` is `{name}`{default}."
        yield keys(world.KEYS)
    for name, kind in {"measured": Measurement, "flaws": Flaws, "limits": Limits}.items():
        yield f"## {name}"
        yield class_summary(kind)
        yield keys(kind)
    yield "## Shipped robots"
    yield bullets(
        (f"`{file.stem}`", file.read_text("utf-8").splitlines()[0].removeprefix("# "))
        for file in _shipped_files(RobotDescription)
    )
