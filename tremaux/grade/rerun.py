"""The run on a feedback page, and the test that the page offers, which makes the same run."""

import json
import os
from contextlib import closing
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from tremaux.backends.backend import Backend
from tremaux.config.overrides import Sections, apply_setting
from tremaux.config.robots import read_robot
from tremaux.grade.entries import Files
from tremaux.grade.sandbox import open_sandbox
from tremaux.grade.scheme import Scheme
from tremaux.grade.submissions import one_submission
from tremaux.grade.work import Work
from tremaux.grade.workspace import open_work, without_scratch
from tremaux.log.scene import Scene
from tremaux.robot.errors import InputError
from tremaux.robot.events import Event, Finished
from tremaux.robot.mission import Mission
from tremaux.robot.result import Result
from tremaux.runtime.api import run
from tremaux.sim.maze import Maze
from tremaux.testing import CheckFailed
from tremaux.testing.report import walk_drawing
from tremaux.testing.trial import with_mission

__all__ = ["check_as_graded"]

_MAX_EVENTS = 20_000


class Rerun(NamedTuple):
    result: Result
    traceback: str
    events: list[Event]


def rerun(
    work: Work, robot: Backend, maze: Maze, mission: Mission, seed: int, watched: bool = True
) -> Rerun:
    events: list[Event] = []

    def keep(event: Event) -> None:
        if len(events) < _MAX_EVENTS or isinstance(event, Finished):
            events.append(event)

    with closing(robot.reseeded(seed).open(maze)) as opened:
        result = run(work.explorer(seed), opened, mission, watchers=[keep] * watched)
    work.raise_our_failure()
    if lost := work.lost:
        result = replace(result, outcome=lost.outcome, message=str(lost))
    return Rerun(result, work.traceback, events)


def check_as_graded(
    test_file: str | os.PathLike[str],
    explorer: str,
    maze: Maze,
    *,
    mission: Mission | None = None,
    seed: int = 0,
    robot: dict[str, Any] | None = None,
    **limits: Any,
) -> None:
    """Check that an explorer solves a maze when it is run as `tremaux grade` runs it.

    `explorer` is `path:function`, and `test_file` lies where that path begins, or beside the
    explorer. `robot` holds a config's robot keys, and `limits` a marking scheme's.
    Raises CheckFailed, with the message, the traceback and the walk.
    """
    __tracebackhide__ = True
    file, _, function = explorer.rpartition(":")
    root = _root(Path(test_file).resolve().parent, PurePosixPath(file))
    scheme = Scheme(explorer=f"{PurePosixPath(file).name}:{function}", **limits)
    mission = mission or Mission()
    sections: Sections = {}
    apply_setting(sections, f"robot={json.dumps(robot or {})}")
    backend = read_robot(sections["robot"])[1]
    with (
        open_sandbox(scheme) as sandbox,
        open_work(one_submission(root), Files(root), scheme, sandbox.unenforced(), []) as work,
    ):
        result, traceback, _ = rerun(work, backend, maze, mission, seed)
    if not result.solved:
        drawing = walk_drawing(Scene(with_mission(maze, mission)), result.path)
        words = result.message, traceback, drawing
        error = CheckFailed(without_scratch("\n\n".join(filter(None, words)), sandbox.scratch))
        error.maze, error.result = maze, result
        raise error


def _root(folder: Path, file: PurePosixPath) -> Path:
    """The top of what was handed in."""
    if (folder / file).is_file():
        return folder
    if not (folder / file.name).is_file():
        raise InputError(f"there is no {file.name} in {folder}. Save the test beside it.")
    for name in reversed(file.parts[:-1]):
        if folder.name != name:
            break
        folder = folder.parent
    return folder
