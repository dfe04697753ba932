"""The run on a feedback page: a failure, shrunk as `check_explorer` would, or the worst search."""

from contextlib import closing
from dataclasses import replace
from itertools import count

from tremaux.bench.rows import Row
from tremaux.grade.marks import Assignment, Example, Findings
from tremaux.grade.work import Work
from tremaux.log import Log
from tremaux.log.scene import Scene
from tremaux.robot.events import Event, Finished, Started, Watcher
from tremaux.robot.mission import Mission
from tremaux.robot.result import Result
from tremaux.runtime.api import run
from tremaux.sim.maze import Maze
from tremaux.testing.cases import build
from tremaux.testing.report import pasteable_test, walk_drawing
from tremaux.testing.trial import Trial, for_any_maze, smallest, with_mission
from tremaux.view.page import replay_page
from tremaux.view.timeline import Timeline

_MOST_TRIES = 400
_SHRINKING_S = 6
_HASTY_THINK_LIMIT_S = 0.4
_MOST_EVENTS = 20_000
_ONE_MOVE = build((1, 2), [], (0, 0), (0, 1))


def find_example(assignment: Assignment, work: Work, findings: Findings) -> Example | None:
    """It may replace the findings' traceback with that of the example."""
    plan, sources = assignment.batch.plan, {c.runs[0]: c.sources[0] for c in assignment.chunks}
    if failed := [row for row in findings.rows if not row.solved]:
        outcomes = [row.outcome for row in failed]
        row = min(failed, key=lambda r: (-outcomes.count(r.outcome), sources[r.run].cells))
    else:
        row = max(findings.rows, key=_detour)
    mission = work.mission(plan.mission) or Mission()
    maze = replace(sources[row.run].load(plan.reading), name="")

    def attempt(maze: Maze, mission: Mission, *watchers: Watcher) -> Result:
        with closing(plan.robot.reseeded(row.seed).open(maze)) as robot:
            result = run(work.explorer(row.seed), robot, mission, watchers=watchers)
        lost = work.lost
        return replace(result, outcome=lost.outcome, message=str(lost)) if lost else result

    mazes = [maze]
    if failed and work.can_shrink:
        maze, mission = with_mission(maze, mission), for_any_maze(mission)
        trial = Trial(attempt, mission, unsolvable=False)
        mazes = [_shrunk(trial, maze, work, hangs=row.outcome == "timeout"), maze]
    events: list[Event] = []
    for maze in mazes:  # the small one may fail only under a shorter limit
        events.clear()
        result = attempt(maze, mission, lambda e: events.append(e) if _fits(events, e) else None)
        if not result.solved:
            break
    if result.solved == bool(failed):
        findings.notes.append("It did not behave the same when a maze was run again.")
        return None
    findings.traceback = work.traceback or findings.traceback
    timeline = Timeline.of(Log({}, maze, _as_judged(events, findings.explorer, result)))
    replay = replay_page([timeline])
    if not failed:
        return Example("Its longest search, for the length of the route", result.message, replay)
    title = f"The smallest maze found in which it fails: {maze.width} x {maze.height}"
    function = findings.explorer.rpartition(":")[2]
    test = pasteable_test(function, maze, mission, []) if work.can_shrink else ""
    return Example(title, result.message, replay, walk_drawing(Scene(maze), result.path), test)


def _detour(row: Row) -> float:
    return (row.search_moves or 0) / (row.shortest_moves or 1)


def _shrunk(trial: Trial, maze: Maze, work: Work, hangs: bool) -> Maze:
    """A class is many students, so each gets fewer tries than `check_explorer` would give."""
    limit_s, until_s, tries = work.think_limit_s, work.spent_s + _SHRINKING_S, count()

    def may_go_on() -> bool:
        return next(tries) < _MOST_TRIES and work.spent_s < until_s

    # Each hang costs its whole limit, and most need no more than one move.
    work.think_limit_s = min(limit_s, _HASTY_THINK_LIMIT_S) if hangs else limit_s
    try:
        if hangs and (failure := trial.failure(_ONE_MOVE)) and failure.result.outcome == "timeout":
            return _ONE_MOVE
        failure = trial.failure(maze)
        return smallest(trial, failure, may_go_on)[0].maze if failure else maze
    finally:
        work.think_limit_s = limit_s


def _fits(events: list[Event], event: Event) -> bool:
    return len(events) < _MOST_EVENTS or isinstance(event, Finished)


def _as_judged(events: list[Event], name: str, result: Result) -> list[Event]:
    """With the student's name for the explorer, and the judge's word on how the run ended."""
    return [
        replace(event, explorer=name)
        if isinstance(event, Started)
        else replace(event, outcome=result.outcome, message=result.message)
        if isinstance(event, Finished)
        else event
        for event in events
    ]
