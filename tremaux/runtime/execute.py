"""A run, race or sim from end to end: seed, load, open the robot, attach outputs, drive, write."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from tremaux.log.plain import to_plain
from tremaux.programs.driver import Driver, ExplorerDriver, RunContext
from tremaux.programs.explorers import short_name
from tremaux.robot.errors import UNCONFIRMED_STOP
from tremaux.robot.events import Event, Finished, Outcome, Watcher
from tremaux.robot.interface import Robot
from tremaux.robot.mission import Brief, Mission
from tremaux.robot.mouse import Explorer
from tremaux.robot.result import Result
from tremaux.runtime.seeding import seeded
from tremaux.runtime.session import Header, Session
from tremaux.sim.maze import Maze
from tremaux.sim.mission import brief_for, shortest_for

_DEFAULT_MISSION = Mission()


@dataclass(kw_only=True, slots=True)
class Job:
    """What to run, from `job_for`, `racing` or `sim_job`. Nothing is loaded or opened yet."""

    name: str
    load: Callable[[], Explorer | Driver]
    open_robot: Callable[[], AbstractContextManager[Robot]]
    maze: Maze | None = None
    mission: Mission | None = None
    brief: Callable[[Robot], Brief] | None = None
    """Makes the brief, if that is not to come from `mission` and `maze`."""
    seed: int | None = None
    """For the global random generators. None leaves them as the caller has them."""
    config: dict[str, Any] = field(default_factory=dict)
    """The settings for the log's header, to which `execute` adds the mission."""
    inputs: Sequence[Path | str | None] = ()
    """Files that no output may replace."""
    address: str = ""
    """A real robot's port, for the title."""
    is_simulated: bool = False
    """Nothing in the run comes from a real robot, even by way of a log."""


def execute(job: Job, session: Session) -> Result:
    """A robot that fails or cannot be reached, and Ctrl-C, are outcomes. Bad input is raised."""
    session.check(job.inputs, job.is_simulated)
    with ExitStack() as stack:
        if job.seed is not None:
            stack.enter_context(seeded(job.seed))
        loaded = job.load()
        driver = loaded if isinstance(loaded, Driver) else ExplorerDriver(loaded, job.name)
        failure, outcome = driver.start_failure
        try:
            driver = stack.enter_context(driver.started())
            run = _prepare(job, driver, session, stack)
        except failure as error:
            return _never_started(job, driver, outcome, error)
        except KeyboardInterrupt as interrupt:
            return _never_started(job, driver, "interrupted", interrupt)
        try:
            result = driver.drive(run)
        except Exception as error:
            from tremaux.sim.physics.parts.blame import blame_part  # slow to import

            blame_part(error)
            raise
    session.finish()
    if run.robot.stop_confirmed is False:
        result = replace(result, message=f"{result.message}\n{UNCONFIRMED_STOP}")
    # These are set in place, since copying a result costs as much as several moves.
    object.__setattr__(result, "firmware", run.robot.firmware)
    if run.maze:
        object.__setattr__(result, "_shortest", partial(shortest_for, run.maze, run.brief))
    return result


def _prepare(job: Job, driver: Driver, session: Session, stack: ExitStack) -> RunContext:
    robot, operator = stack.enter_context(job.open_robot()), session.operator
    maze = job.maze or robot.known_maze
    brief = job.brief(robot) if job.brief else brief_for(job.mission, robot, maze)
    brief = driver.adapt(brief, job.mission or _DEFAULT_MISSION, robot, operator)
    if not (brief.has_goal or maze or job.mission):
        operator.tell(
            "No goal is set, so all of the maze will be explored. For a classic maze,\n"
            "add --set mission.size=16x16; or pass --maze with the layout."
        )
    robot.start_run(brief)
    watchers = session.attach(partial(_header, job, driver, robot, maze, brief), stack)
    if watchers and robot.is_real:
        for watcher in watchers:
            if follow := getattr(watcher, "follow", None):  # a live page
                robot = follow(robot)
        watchers = [partial(_tell_with_stop_warning, robot, watcher) for watcher in watchers]
    return RunContext(robot, brief, maze, watchers, operator)


def _tell_with_stop_warning(robot: Robot, watcher: Watcher, event: Event) -> None:
    if isinstance(event, Finished) and robot.stop_confirmed is False:
        event = replace(event, message=f"{event.message}\n{UNCONFIRMED_STOP}")
    watcher(event)


def _header(job: Job, driver: Driver, robot: Robot, maze: Maze | None, brief: Brief) -> Header:
    title = f"{short_name(job.name) or Path(job.name).resolve().name} on {robot.capabilities.name}"
    title += f" at {job.address}" if job.address else ""
    title += f" in {maze.name}" if maze and maze.name else ""
    config = {**job.config, "mission": _mission_section(brief)}
    is_simulated = job.is_simulated and not robot.is_real
    return Header(title, config, maze, robot, driver.reports_moves, is_simulated)


def _mission_section(brief: Brief) -> Any:
    """The brief as the `mission` section of a config."""
    keys = ("start", "heading", "max_moves", "stop_at_goal", "profile", "time_limit_s")
    goal = "marker" if brief.marker else brief.goals or "none"
    given = {key: getattr(brief, key) for key in keys}
    return to_plain({"size": brief.size or "unknown", "goal": goal, **given})


def _never_started(job: Job, driver: Driver, outcome: Outcome, error: BaseException) -> Result:
    maze = job.maze
    return driver.result(
        outcome=outcome,
        message=str(error) or "Interrupted before the robot started.",
        moves=0,
        moves_to_goal=None,
        turns=0,
        path=[maze.start if maze else (0, 0)],
        route=None,
        error=error,
        _shortest=partial(shortest_for, maze, maze._brief) if maze else None,
    )
