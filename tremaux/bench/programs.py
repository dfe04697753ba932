"""Programs that drive the motors themselves, as entrants. Each run is one of `tremaux sim`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from tremaux.bench.entrant import Entrant, enter
from tremaux.programs.explorers import load_generator
from tremaux.programs.kinds import kind_of, open_program
from tremaux.programs.loading import split_name
from tremaux.robot.errors import InputError, ProgramError
from tremaux.robot.result import Result
from tremaux.runtime.session import Session
from tremaux.runtime.simulation import SimJob, configure_sim, execute_sim
from tremaux.sim.maze import Maze
from tremaux.sim.physics.model import Model


def sim_job(name: str, config: str | None, rules: str | None, settings: Sequence[str]) -> SimJob:
    """Its maze and seed are replaced for each run."""
    own = [setting for setting in settings if setting.lower().startswith(("robot", "sim"))]
    job = configure_sim(config, {"PROGRAM": name, "--rules": rules}, own)
    if kind_of(job.source) != "sketch":  # a sketch in the same batch may need these two
        job = replace(job, keys=replace(job.keys, emulator="native", libraries=()))
    return job


def enter_program(label: str, flags: str, job: SimJob) -> Entrant:
    """A controller is loaded, and a sketch is built. Raises InputError if that fails."""
    if (kind := kind_of(job.source)) == "controller":
        control = load_generator(*split_name(job.name), "controller")
        return replace(enter(label, flags, job.name, {}, control), seeded=False)
    if kind == "sketch":
        model = Model(job.maze, job.description, job.seed)
        try:
            open_program(job.source, model, job.keys.emulator, job.keys.folders).close()
        except ProgramError as error:
            raise InputError(f"{label}: {error}") from None
    return Entrant(label, flags, "")


def is_controller(job: SimJob) -> bool:
    return kind_of(job.source) == "controller"


def files_of(job: SimJob) -> list[Path]:
    """What a sketch or a MicroPython folder is made from. A controller's entrant has its own."""
    if is_controller(job):
        return []
    path = Path(job.name)
    found = [path] if path.suffix.lower() in (".elf", ".hex") else []
    folders = [] if found else [path if path.is_dir() else path.parent, *job.keys.folders]
    code = ".ino", ".pde", ".c", ".cpp", ".h", ".hpp", ".py"
    return found + [f for each in folders for f in sorted(each.rglob("*")) if f.suffix in code]


def run_program(job: SimJob, maze: Maze, seed: int, load: Callable[[], Any] | None) -> Result:
    """`load` gives a controller. It is called once the random generators have been seeded."""
    job = replace(job, maze=maze, seed=seed)
    if load:
        loaded = cache(load)
        job = replace(job, source=lambda robot: loaded()(robot))
    return execute_sim(job, Session())
