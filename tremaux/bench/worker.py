"""Has chunks run by worker processes, and finds which run is to blame when one of them dies.

Each user's explorer has a process to itself, so that nothing it changes, such as the recursion
limit, can help or harm another. Processes are fresh interpreters on every platform, never forks.
"""

import weakref
from dataclasses import replace
from functools import partial
from time import perf_counter
from typing import Any

from tremaux.bench.batch import Chunk, Plan
from tremaux.bench.heartbeat import BEAT, NO_RUN, RUN, open_heartbeat, remove_heartbeat_file
from tremaux.bench.mazes import MazeFile
from tremaux.bench.rows import Rows
from tremaux.bench.runner import start_runner
from tremaux.process.limits import TimeLimit
from tremaux.process.service import Service, Services
from tremaux.process.supervisor import ChildEnded
from tremaux.robot.errors import InputError, RobotFault
from tremaux.robot.events import Outcome

MAX_PROCESSES = 8
"""What one thread keeps alive. With more explorers than this, some start anew for each chunk."""

_IDLE_S = 60
_TRIES = 3


class _Died(Exception):
    def __init__(self, run: int, run_to_blame: bool, outcome: Outcome, why: str) -> None:
        self.run, self.run_to_blame, self.outcome, self.why = run, run_to_blame, outcome, why


class Workers(Services):
    """Any number of threads may `run` at once. An explorer that kills its process costs one row."""

    def __init__(self, plan: Plan) -> None:
        super().__init__(MAX_PROCESSES)
        self._plan = plan

    def run(self, chunk: Chunk) -> Rows:
        done, entrants = Rows(), len(self._plan.entrants)
        wanted = {run % entrants for run in chunk.runs[:entrants]}
        for places in self._plan.groups:
            if wanted.intersection(places):
                self._run_group(places, chunk, done)
        done.rows.sort(key=lambda row: row.run)
        return done

    def _run_group(self, places: tuple[int, ...], chunk: Chunk, done: Rows) -> None:
        pieces, lost = [chunk.runs], dict(chunk.lost)
        deaths: dict[int, int] = {}
        while pieces:
            runs, began = pieces.pop(), perf_counter()
            try:
                process = self.get(places, partial(_Process, self._plan, places))
                done.extend(process.ask(replace(chunk, runs=runs, lost=lost)))
            except _Died as death:
                run = death.run
                done.busy_s += perf_counter() - began
                deaths[run] = deaths.get(run, 0) + 1
                if not death.run_to_blame and deaths[run] < _TRIES:
                    pieces.append(runs)  # it may have been killed from outside
                elif run == NO_RUN:
                    raise RobotFault(f"a worker cannot be started. {death.why}") from None
                elif run not in lost:
                    lost[run] = death.outcome, death.why
                    pieces += filter(None, [range(run + 1, runs.stop), range(runs[0], run + 1)])
                else:  # it died with no explorer running, so the maze is to blame
                    place = run // self._plan.runs_per_maze - chunk.first_maze
                    fault = InputError(f"it could not be loaded. {death.why}")
                    chunk.sources[place] = MazeFile(chunk.sources[place].name, "", fault)
                    pieces.append(runs)


class _Process(Service):
    """runner.py in a process that is ended if its heartbeat stops."""

    def __init__(self, plan: Plan, places: tuple[int, ...]) -> None:
        self._asking, self._requests = False, 0
        self._heartbeat, path = open_heartbeat()
        weakref.finalize(self, remove_heartbeat_file, path)
        weakref.finalize(self, self._heartbeat.release)
        think_s, run_s = plan.think_limit_s, plan.timeout_s
        self._timeouts = [
            TimeLimit(
                think_s, f"The explorer went {think_s:g} s without yielding a move.", self._move
            ),
            TimeLimit(
                run_s, f"The run took over {run_s:g} s. --timeout sets this limit.", self._run
            ),
        ]
        # On a cluster, the coordinator may have gone.
        idle = TimeLimit(_IDLE_S, "was idle", lambda: None if self._asking else self._requests)
        super().__init__(partial(start_runner, plan, places, path), [*self._timeouts, idle])

    def ask(self, request: object) -> Any:
        self._heartbeat[RUN], self._asking = NO_RUN, True
        self._requests += 1
        try:
            return super().ask(request)
        except ChildEnded as ended:
            run = self._heartbeat[RUN]
            if ended.ending.limit in self._timeouts:
                raise _Died(run, run != NO_RUN, "timeout", str(ended)) from None
            if self._move():
                raise _Died(
                    run, True, "explorer_error", f"The explorer's process {ended}."
                ) from None
            raise _Died(run, False, "robot_fault", f"The worker's process {ended}.") from None
        finally:
            self._asking = False

    def _move(self) -> int | None:
        """Which call of the user's code is in progress, if one is."""
        return beat if (beat := self._heartbeat[BEAT]) % 2 else None

    def _run(self) -> int | None:
        return run if self._asking and (run := self._heartbeat[RUN]) != NO_RUN else None
