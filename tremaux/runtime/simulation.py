"""A run of a program that drives the motors itself: `tremaux sim` and `tremaux.simulate`."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from tremaux.backends.described import PhysicsBackend
from tremaux.config import Config, load_config, read_sections
from tremaux.config.node import Node, Source
from tremaux.config.overrides import Sections, set_flags, set_value
from tremaux.config.sim import SimKeys
from tremaux.log.plain import to_plain
from tremaux.programs import kinds
from tremaux.programs.explorers import name_of, short_name
from tremaux.programs.loading import is_file, split_name
from tremaux.robot.description import RobotDescription
from tremaux.robot.errors import InputError, ProgramError
from tremaux.robot.events import Watcher
from tremaux.robot.interface import Capabilities
from tremaux.runtime.execute import mission_section
from tremaux.runtime.referee import Referee, SimResult, Unstarted
from tremaux.runtime.seeding import seeded
from tremaux.runtime.session import Header, Output, Session
from tremaux.sim.maze import Maze
from tremaux.sim.mission import brief_in, posed
from tremaux.sim.physics.model import Model

_FLAGS = {
    "PROGRAM": "sim.program",
    "--model": "robot.model",
    "--seed": "robot.seed",
    "--seconds": "sim.seconds",
    "--rules": "sim.rules",
    "--emulator": "sim.emulator",
    "--libraries": "sim.libraries",
}


@dataclass(frozen=True, kw_only=True)
class SimJob:
    """What to simulate. Nothing is loaded or built yet."""

    source: kinds.Source
    maze: Maze
    """With the mission's start and goal."""
    description: RobotDescription
    seed: int
    keys: SimKeys
    model_name: str
    rules_name: str
    config: dict[str, Any]
    """The settings for the log."""
    inputs: Sequence[str]

    @property
    def name(self) -> str:
        return name_of(self.source) if callable(self.source) else os.fspath(self.source)

    @property
    def title(self) -> str:
        title = f"{short_name(self.name) or Path(self.name).resolve().name} on {self.model_name}"
        return f"{title} in {self.maze.name}" if self.maze.name else title


def configure_sim(
    file: str | None,
    flags: Mapping[str, object],
    settings: Iterable[str] = (),
    reading: Mapping[str, object] = {},
) -> SimJob:
    """From a config file or none, with flags such as `--model` and each `--set` laid over it."""
    sections = on_physics(read_sections(file) if file else {})
    set_flags(sections, flags, _FLAGS)
    maze = {"--maze": flags.get("--maze")}
    return _job(load_config(sections, maze, settings, demo=True, reading=reading), None)


def execute_sim(job: SimJob, session: Session) -> SimResult:
    """A program that fails, even to compile, and Ctrl-C are outcomes. Bad input is raised."""
    session.check(job.inputs)
    keys, model = job.keys, Model(job.maze, job.description, job.seed)
    with ExitStack() as stack:
        stack.enter_context(seeded(job.seed))
        try:
            program = kinds.open_program(job.source, model, keys.emulator, keys.folders)
            stack.enter_context(closing(program))
        except (ProgramError, KeyboardInterrupt) as error:
            program, watchers = Unstarted(error), []
        else:
            watchers = session.attach(partial(Header, job.title, job.config, job.maze), stack)
        result = Referee(
            model,
            program,
            keys.seconds,
            keys.rules,
            keys.actions,
            watchers,
            job.name,
            job.rules_name,
        ).run()
    session.finish()
    return result


def call_sim(
    source: kinds.Source,
    maze: Maze,
    model: object,
    seed: object,
    keys: Mapping[str, object],
    outputs: Iterable[Output],
    watchers: Iterable[Watcher],
) -> SimResult:
    """As Python calls it. `keys` are those of the `sim` section."""
    if not (callable(source) or isinstance(source, str | os.PathLike)):
        raise InputError(
            f"simulate needs a controller function or a program's name, not {source!r}."
        )
    if not isinstance(maze, Maze):
        raise InputError(f"simulate needs a Maze, not {maze!r:.60}. load_maze reads a file.")
    origin, given = Source("simulate"), {k: v for k, v in keys.items() if v is not None}
    model = to_plain(dict(model) if isinstance(model, Mapping) else model)
    sections = {
        "robot": Node.of({"kind": "physics", "model": model, "seed": seed}, origin),
        "sim": Node.of(to_plain(given), origin),
    }
    with Session(outputs, watchers) as session:
        result = execute_sim(_job(load_config(sections, maze=maze), source), session)
    if isinstance(result.error, KeyboardInterrupt):
        raise result.error
    return result


def on_physics(sections: Sections) -> Sections:
    """A config that is shared with `run` may name another robot. That one's keys are dropped."""
    physics = Node("physics", Source("tremaux sim"))
    robot = sections.get("robot")
    if robot and robot.mapping().keys() <= {"seed", "model"}:
        sections["robot"] = Node(robot.mapping() | {"kind": physics}, robot.source, key="robot")
    set_value(sections, "robot.kind", physics)
    return sections


def _job(config: Config, source: kinds.Source | None) -> SimJob:
    keys, robot = config.sim or SimKeys(), config.robot
    source = source or keys.program
    if source is None:
        raise InputError("name the program to run: tremaux sim PROGRAM, or the key sim.program.")
    if not isinstance(robot, PhysicsBackend):
        raise InputError("a program that drives the motors runs on the physics robot alone.")
    assert config.maze
    brief = brief_in(config.maze, config.mission, Capabilities(marker=True))
    maze = posed(config.maze, brief)
    if keys.rules and (not maze.goals or maze.start in maze.goals):
        raise InputError("a contest needs a goal, away from the start.")
    for index, action in enumerate(keys.actions):
        with (
            config.sections["sim"]
            .mapping(SimKeys.__dataclass_fields__)["actions"]
            .items()[index]
            .blamed()
        ):
            action.check(robot.model)
    name = name_of(source) if callable(source) else os.fspath(source)
    code = split_name(name)[0]
    return SimJob(
        source=source,
        maze=maze,
        description=robot.model,
        seed=robot.seed,
        keys=keys,
        model_name=_given_name(config.sections["robot"], "model") or "ukmarsbot",
        rules_name=_given_name(config.sections.get("sim"), "rules") or "custom",
        config={
            "maze": config.resolved["maze"],
            "robot": config.resolved["robot"],
            "mission": mission_section(brief),
            "sim": {**to_plain(keys), "program": name},
        },
        inputs=[*config.files, code if is_file(code) else name],
    )


def _given_name(section: Node | None, key: str) -> str | None:
    """The name of the file that a key names, or starts from."""
    node = section.mapping().get(key) if section else None
    if node and isinstance(node.value, dict):
        return _given_name(node, "base") or ("custom" if not node.partial else None)
    return Path(node.text()).stem if node and node.word() else None
