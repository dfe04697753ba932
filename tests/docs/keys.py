"""The pages of a config's keys and a robot description's, from the classes that validate them."""

import dataclasses
import inspect

from tests.docs.markdown import bullets, class_summary, code_list, key_entries, keys, summary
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
        "A config such as `tremaux.yaml` has the sections below, and may state `version: 1`. "
        f"Only a simulated robot's maze is required. Paths start from the file's folder. {DEFAULTS}"
    )
    sections = {"maze": _maze, "explorer": _explorer, "robot": _robot}
    sections |= {"mission": _mission, "sim": _sim}
    for name in SECTIONS:
        if name != "version":
            yield f"## {name}"
            yield from sections[name]()


def _maze():
    yield (
        "Give `file`, `grid` or `generate`. `maze: maze.txt` is short for `{file: maze.txt}`. A "
        "`grid` is a drawing, or rows of 0 (floor) and 1 (wall), top row first. These keys say how "
        "to read a file or grid:"
    )
    yield keys(ReadOptions)
    yield "A generated maze has these keys:"
    yield keys(GeneratedKeys)


def _explorer():
    yield (
        "Name a built-in explorer, your own as `file.py:function` or `module:function`, or an mms "
        "program as `mms:./solver`. In `{name: stack, order: [east, south, west, north]}`, the "
        "other keys are keyword arguments. The default is `tremaux`."
    )
    yield bullets(
        (f"`{name}`{_options(explorer)}", summary(inspect.getmodule(explorer).__doc__))
        for name, explorer in BUILT_IN.items()
    )


def _options(explorer):
    options = list(inspect.signature(explorer).parameters)[1:]
    return f" (takes {code_list(options)})" if options else ""


def _robot():
    yield (
        "`kind` is one of those below, or your own subclass of [`Robot`](api.md#robots) as "
        "`file.py:Class`, whose keyword arguments are the other keys. `robot: physics` is short "
        "for `{kind: physics}`."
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
    yield "These keys are for a program that drives the motors itself, as under `tremaux sim`."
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
    return f"`base` starts from a file, {code_list((f.stem for f in _shipped_files(kind)), 'or')}."


def description_keys():
    yield "# Keys of a robot description"
    yield (
        f"A description is a YAML file with `version: {RobotDescription.VERSION}`, which `--model` "
        "or `robot.model` names. Lengths are from the middle of the axle: x forward, y to the "
        f"left. {DEFAULTS}"
    )
    yield (
        "`base` names another description to start from. The sections "
        f"{code_list(RobotDescription.REPLACED_WHOLE)} replace the base's whole, and the "
        "others change only the keys that they give. The [`sensors`](parts.md) have their own page."
    )
    yield "## Build"
    yield keys(RobotDescription, without=["world", "motors", "flaws", "limits"])
    yield "## motors"
    yield "A motor's own keys depend on its [driver](parts.md#motor-drivers)."
    yield keys(Motors)
    yield "## encoders"
    yield "`left` and `right` each have these keys:"
    yield keys(Encoder)
    yield "## world"
    for name, world in WORLDS.items():
        yield f"`kind: {name}`: {class_summary(world.KEYS)}"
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
