"""The public Python functions that make a run, or a robot for one."""

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from tremaux.files import StrPath
from tremaux.firmware_bridge.link.defaults import CONNECT_S, DEFAULT_BAUD, MOVE_S, SILENCE_S
from tremaux.log import read_log
from tremaux.log.plain import to_plain
from tremaux.programs.explorers import load_explorer, name_of
from tremaux.robot.errors import InputError
from tremaux.robot.events import Watcher
from tremaux.robot.guarded import guarded
from tremaux.robot.interface import Robot
from tremaux.robot.mission import Mission
from tremaux.robot.mouse import Explorer
from tremaux.robot.replay import ReplayRobot
from tremaux.robot.result import Result
from tremaux.runtime.execute import Job, execute
from tremaux.runtime.jobs import RulesName, job_for, load_rules, racing
from tremaux.runtime.session import LogFile, Output, Session
from tremaux.sim.grid import PrivateGridRobot
from tremaux.sim.maze import Maze


def run(
    explorer: Explorer | str,
    robot: Maze | Robot,
    mission: Mission | None = None,
    *,
    maze: Maze | None = None,
    log: StrPath | None = None,
    watchers: Iterable[Watcher] = (),
) -> Result:
    """Let an explorer drive a robot, and return a `Result`. A `Maze` stands for a grid robot in it,
    and `maze` is a real robot's layout. Each watcher is called with each event. A failing explorer
    or robot is an outcome, not an exception.

    The explorer may be given by name, and never sees `maze`. `log` is a new file to write. An
    event's class and fields are named as in the log. Ctrl-C brakes the robot, ends the log, and is
    raised again.
    """
    return call(job_of(explorer, robot, mission, maze), log, watchers)


def race(
    explorer: Explorer | str,
    robot: Maze | Robot,
    mission: Mission | None = None,
    *,
    rules: RulesName = "all-japan",
    seed: int = 0,
    maze: Maze | None = None,
    log: StrPath | None = None,
    watchers: Iterable[Watcher] = (),
) -> Result:
    """Run a whole contest. The result also has the keys of `race --json`.

    `rules` is a name, a file or a dict, and `seed` seeds `random` and `numpy.random`. Otherwise it
    is like `run`.
    """
    if not isinstance(seed, int):
        raise InputError(f"the seed must be a whole number, not {seed!r}.")
    job = job_of(explorer, robot, mission, maze)
    job.seed = seed
    return call(racing(job, *load_rules(rules, "rules")), log, watchers)


def simulate(
    program: Callable[..., object] | StrPath,
    maze: Maze,
    model: StrPath | Mapping[str, object] = "ukmarsbot",
    *,
    seconds: float | None = None,
    rules: RulesName | None = None,
    seed: int = 0,
    emulator: str = "native",
    libraries: StrPath | Iterable[StrPath] = (),
    constants: Mapping[str, float | str] | None = None,
    trace: str | Iterable[str] = (),
    actions: Iterable[Mapping[str, object]] = (),
    log: StrPath | None = None,
    watchers: Iterable[Watcher] = (),
) -> Result:
    """Run a program that drives the motors itself. The result has the keys of `sim --json`.

    `model` is a robot description's name, file or keys. A program that fails is an outcome, not an
    exception.
    """
    from tremaux.config import load_config
    from tremaux.config.node import Node, Source
    from tremaux.runtime.simulation import sim_job

    if not (callable(program) or isinstance(program, str | os.PathLike)):
        raise InputError(
            f"simulate needs a controller function or a program's name, not {program!r}."
        )
    if not isinstance(maze, Maze):
        raise InputError(f"simulate needs a Maze, not {maze!r:.60}. load_maze reads a file.")
    folders = [libraries] if isinstance(libraries, str | os.PathLike) else list(libraries)
    keys = {"seconds": seconds, "rules": rules, "emulator": emulator, "constants": constants}
    names = [trace] if isinstance(trace, str) else list(trace)
    given = {key: value for key, value in keys.items() if value is not None}
    sections = {
        "robot": {"kind": "physics", "model": model, "seed": seed},
        "sim": {**given, "libraries": folders, "trace": names, "actions": list(actions)},
    }
    nodes = {name: Node.of(to_plain(keys), Source("simulate")) for name, keys in sections.items()}
    return call(sim_job(load_config(nodes, maze=maze), program), log, watchers)  # type: ignore[arg-type]


@dataclass(frozen=True)
class Config:
    """A checked config."""

    _job: Job

    def run(self, *, log: StrPath | None = None, watchers: Iterable[Watcher] = ()) -> Result:
        """Do what `tremaux run` would."""
        return call(self._job, log, watchers)

    def __repr__(self) -> str:
        return f"<Config of {self._job.name}>"


def load_config(path: StrPath) -> Config:
    """Check a config, and return a `Config`.

    It is a file, or one that ships.
    """
    from tremaux.config import configure

    return Config(job_for(configure(os.fspath(path))))


def job_of(
    explorer: Explorer | str, robot: Maze | Robot, mission: Mission | None, maze: Maze | None
) -> Job:
    """The job for a Python call. The robot is the caller's, so it is left open."""
    if isinstance(robot, Maze):
        robot = PrivateGridRobot(robot)
    elif not isinstance(robot, Robot):
        raise InputError(f"a run needs a Maze or a Robot, not {robot!r}. load_maze reads a file.")
    if not (isinstance(explorer, str) or callable(explorer)):
        raise InputError(f"a run needs an explorer function or its name, not {explorer!r}.")
    if not (isinstance(mission, Mission | None) and isinstance(maze, Maze | None)):
        raise InputError("a run's mission must be a Mission, and its maze a Maze from load_maze.")
    name = explorer if isinstance(explorer, str) else name_of(explorer)
    return Job(
        name=name,
        load=partial(load_explorer, explorer) if isinstance(explorer, str) else lambda: explorer,
        open_robot=lambda: nullcontext(guarded(robot)),
        maze=maze,
        mission=mission,
        config={"explorer": {**getattr(explorer, "keywords", {}), "name": name}},
        is_simulated=not (robot.is_real or robot.known_brief),  # a replay may be of a real robot
    )


def call(
    job: Job,
    log: StrPath | None = None,
    watchers: Iterable[Watcher] = (),
    outputs: Iterable[Output] = (),
) -> Result:
    """Execute a job from Python. Ctrl-C ends the run cleanly, and is then raised again."""
    with Session(outputs if log is None else [LogFile(Path(log)), *outputs], watchers) as session:
        result = execute(job, session)
    if isinstance(result.error, KeyboardInterrupt):
        raise result.error
    return result


def connect(
    port: StrPath,
    baud: int = DEFAULT_BAUD,
    *,
    connect_timeout_s: float = CONNECT_S,
    reply_timeout_s: float = SILENCE_S,
    move_timeout_s: float = MOVE_S,
) -> Robot:
    """The robot on a serial device or pyserial URL. Any thread may call its `halt()`.

    That also fails the command in flight, or else the next one. While the robot is open, SIGTERM
    acts as Ctrl-C.

    The timeouts bound the wait for a board to boot, for any answer, and for each cell of a move.
    """
    from tremaux.firmware_bridge.link.serial_robot import SerialRobot

    return SerialRobot(os.fspath(port), baud, connect_timeout_s, reply_timeout_s, move_timeout_s)


def simulate_physics(
    maze: Maze, model: StrPath | Mapping[str, object] = "ukmarsbot", seed: int = 0
) -> Robot:
    """Our firmware on the physics model.

    `model` is a description's name, file or keys.
    """
    from tremaux.backends.described import PhysicsBackend
    from tremaux.config.fill import fill
    from tremaux.config.node import Node, Source

    given: Any = dict(model) if isinstance(model, Mapping) else os.fspath(model)
    keys = Node.of({"model": given, "seed": seed}, Source("simulate_physics"))
    return fill(PhysicsBackend, keys).open(maze)


def replay(log: StrPath) -> Robot:
    """A robot that answers as in a log.

    It faults at the first move that differs.
    """
    stored = read_log(log)
    return ReplayRobot(stored.events, stored.maze)
