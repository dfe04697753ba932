"""The job of `tremaux sim` and `tremaux.simulate`: a program drives the motors itself."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from tremaux.backends.described import PhysicsBackend
from tremaux.config import Config, load_config, read_sections
from tremaux.config.node import Node, Source
from tremaux.config.overrides import Sections, set_flags, set_value
from tremaux.config.sim import SimKeys
from tremaux.log.plain import to_plain
from tremaux.programs import kinds
from tremaux.programs.driver import Driver, RunContext
from tremaux.programs.explorers import name_of
from tremaux.programs.loading import is_file, split_name
from tremaux.robot.contest.scorecard import Scorecard
from tremaux.robot.errors import InputError, ProgramError, RobotFault
from tremaux.robot.events import Diagnosis
from tremaux.robot.interface import Capabilities, Robot
from tremaux.robot.result import Result
from tremaux.runtime.execute import Job
from tremaux.runtime.referee import Referee, diagnosed, sim_result
from tremaux.runtime.timekeeper import Timekeeper
from tremaux.sim.mission import brief_in, with_mission
from tremaux.sim.physics.model import Model

if TYPE_CHECKING:
    from tremaux.emulators.native.debugger import Debugger

_FLAGS = {
    "PROGRAM": "sim.program",
    "--model": "robot.model",
    "--seed": "robot.seed",
    "--seconds": "sim.seconds",
    "--rules": "sim.rules",
    "--emulator": "sim.emulator",
    "--trace": "sim.trace",
    "--libraries": "sim.libraries",
}


class AutonomousRobot(Robot):
    """The physics model with a user's program on board. It takes no commands from the host."""

    is_real = False

    def __init__(
        self,
        name: str,
        model: Model,
        source: kinds.Source,
        keys: SimKeys,
        debugger: "Debugger | None" = None,
    ) -> None:
        self.capabilities, self.model = Capabilities(name=name), model
        self.program = (
            debugger.open(Path(str(source)), model, keys.folders, keys.constants, keys.trace)
            if debugger
            else kinds.open_program(
                source,
                model,
                keys.emulator,
                keys.folders,
                constants=keys.constants,
                trace=keys.trace,
            )
        )
        self.emulator = kinds.emulator_of(source, keys.emulator)

    def _refuse(self, *arguments: object) -> NoReturn:
        raise RobotFault("this robot is driven by its own program, and takes no commands.")

    sense = turn = move = _refuse  # type: ignore[assignment]

    def close(self) -> None:
        self.program.close()


@dataclass(frozen=True)
class SimDriver(Driver):
    """Lets an AutonomousRobot run, under the referee."""

    name: str
    keys: SimKeys
    rules_name: str

    start_failure = ProgramError, "explorer_error"  # as when a sketch does not compile
    reports_moves = False

    def drive(self, run: RunContext) -> Result:
        robot, keys = run.robot, self.keys
        assert isinstance(robot, AutonomousRobot)
        limits = keys.seconds, keys.rules, keys.actions
        names = self.name, self.rules_name
        referee = Referee(
            robot.model, robot.program, *limits, run.watchers, *names, keys.patience_s
        )
        return replace(referee.run(), emulator=robot.emulator)

    def result(self, **fields: Any) -> Result:
        rules = self.keys.rules
        keeper = Timekeeper(Scorecard(rules), self.rules_name) if rules else None
        never_started = Diagnosis("idle", 0.0, None, "standing still")
        return diagnosed(sim_result(keeper, **fields, seconds=0.0), never_started)


def configure_sim(
    file: str | None,
    flags: Mapping[str, object],
    settings: Iterable[str] = (),
    reading: Mapping[str, object] = {},
) -> Config:
    """From a config file or none, with flags such as `--model` and each `--set` laid over it."""
    sections = on_physics(read_sections(file) if file else {})
    set_flags(sections, flags, _FLAGS)
    maze = {"--maze": flags.get("--maze")}
    return load_config(sections, maze, settings, demo=True, reading=reading)


def on_physics(sections: Sections) -> Sections:
    """Select the physics robot. If the config names another, only its description is kept."""
    physics = Node("physics", Source("tremaux sim"))
    robot = sections.get("robot")
    if robot and robot.mapping().keys() <= {"seed", "model"}:
        sections["robot"] = Node(robot.mapping() | {"kind": physics}, robot.source, key="robot")
    set_value(sections, "robot.kind", physics)
    return sections


def sim_job(
    config: Config, source: kinds.Source | None = None, debugger: "Debugger | None" = None
) -> Job:
    """`source` takes the place of the config's `sim.program`."""
    keys, robot = config.sim or SimKeys(), config.robot
    source = source or keys.program
    if source is None:
        raise InputError("name the program to run: tremaux sim PROGRAM, or the key sim.program.")
    if not isinstance(robot, PhysicsBackend):
        raise InputError("a program that drives the motors runs on the physics robot alone.")
    assert config.maze
    brief = brief_in(config.maze, config.mission, Capabilities(marker=True))
    maze = with_mission(config.maze, brief)
    if keys.rules and (not maze.goals or maze.start in maze.goals):
        raise InputError("a contest needs a goal, away from the start.")
    listed = (
        config.sections["sim"].mapping(SimKeys.__dataclass_fields__)["actions"].items()
        if keys.actions
        else []
    )
    for action, node in zip(keys.actions, listed, strict=True):
        with node.blamed():
            action.check(robot.model)
    name = name_of(source) if callable(source) else os.fspath(source)
    code = split_name(name)[0]
    robot_name = _given_name(config.sections["robot"], "model") or "ukmarsbot"
    return Job(
        name=name,
        load=partial(SimDriver, name, keys, rules_name_of(config)),
        open_robot=lambda: AutonomousRobot(
            robot_name, Model(maze, robot.model, robot.seed), source, keys, debugger
        ),
        maze=maze,
        brief=lambda _: brief,
        seed=robot.seed,
        config={
            "maze": config.resolved["maze"],
            "robot": config.resolved["robot"],
            "sim": {**to_plain(keys), "program": name},
        },
        inputs=[*config.files, code if is_file(code) else name],
        is_simulated=True,
    )


def rules_name_of(config: Config) -> str:
    return _given_name(config.sections.get("sim"), "rules") or "custom"


def _given_name(section: Node | None, key: str) -> str | None:
    """The stem of the file that a key names, itself or as its `base`."""
    node = section.mapping().get(key) if section else None
    if node and isinstance(node.value, dict):
        return _given_name(node, "base") or ("custom" if not node.partial else None)
    return Path(node.text()).stem if node and node.word() else None
