"""A worker as its coordinator sees it: processes that are started on demand, and replaced.

Each user's explorer has a process to itself, so that nothing it changes, such as the recursion
limit, can help or harm another. Processes are fresh interpreters on every platform, never forks.
"""

import threading
from dataclasses import replace
from time import perf_counter
from typing import Any

from tremaux.bench.batch import Chunk, Plan
from tremaux.bench.mazes import MazeFile
from tremaux.bench.rows import Rows
from tremaux.process.heartbeat import BEAT, NO_RUN, RUN, open_heartbeat, remove_heartbeat_file
from tremaux.process.service import Service, ServiceDied
from tremaux.robot.errors import InputError, RobotFault
from tremaux.robot.events import Outcome

MAX_PROCESSES = 8
"""What one worker keeps alive. With more explorers than this, some start anew for each chunk."""

_TICK_S = 0.05
_IDLE_S = 60
_TRIES = 3


class _Died(Exception):
    def __init__(self, run: int, run_to_blame: bool, outcome: Outcome, why: str) -> None:
        self.run, self.run_to_blame, self.outcome, self.why = run, run_to_blame, outcome, why


class Worker:
    """Runs chunks, one at a time. An explorer that kills its process costs one row."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._processes: dict[tuple[int, ...], _Process] = {}
        self._lock = threading.Lock()
        self._closed = False

    def run(self, chunk: Chunk) -> Rows:
        done, entrants = Rows([], [], [], 0), len(self._plan.entrants)
        wanted = {run % entrants for run in chunk.runs[:entrants]}
        for places in self._plan.groups:
            if wanted.intersection(places):
                done = done.then(self._run_group(places, chunk))
        done.rows.sort(key=lambda row: row.run)
        return done

    def _run_group(self, places: tuple[int, ...], chunk: Chunk) -> Rows:
        done = Rows([], [], [], 0)
        pieces, lost = [chunk.runs], dict(chunk.lost)
        deaths: dict[int, int] = {}
        while pieces:
            runs, began = pieces.pop(), perf_counter()
            try:
                part: Rows = self._process(places).ask(replace(chunk, runs=runs, lost=lost))
            except _Died as death:
                run, done = death.run, done.then(Rows([], [], [], perf_counter() - began))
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
            else:
                done = done.then(part)
        return done

    def _process(self, places: tuple[int, ...]) -> "_Process":
        with self._lock:
            if self._closed:
                raise RobotFault("the batch was stopped.")
            if (process := self._processes.get(places)) and not process.ended.is_set():
                return process
            if not process and len(self._processes) == MAX_PROCESSES:
                self._processes.popitem()[1].end()  # the newest, which is next needed last
            process = self._processes[places] = _Process(self._plan)
        if problem := process.ask((self._plan, places)):
            process.end()
            raise InputError(f"a worker cannot load the explorers: {problem}")
        return process

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for process in self._processes.values():
            process.end()


class _Process(Service):
    """runner.py in a process that is ended if its heartbeat stops."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._asking = False
        self._overdue: _Died | None = None
        self._heartbeat, self._heartbeat_path = open_heartbeat()
        super().__init__("tremaux.bench.runner", "main", self._heartbeat_path)
        threading.Thread(target=self._watch, daemon=True).start()

    def ask(self, request: object) -> Any:
        self._heartbeat[RUN], self._asking = NO_RUN, True
        try:
            return super().ask(request)
        except ServiceDied as how:
            run = self._heartbeat[RUN]
            died = _Died(run, False, "robot_fault", f"The worker's process {how}.")
            if self._heartbeat[BEAT] % 2:
                died = _Died(run, True, "explorer_error", f"The explorer's process {how}.")
            raise self._overdue or died from None
        finally:
            self._asking = False

    def _watch(self) -> None:
        """Counts ticks instead of reading a clock, so that time spent suspended does not count."""
        plan = self._plan
        last_run = last_beat = None
        run_s = beat_s = idle_s = 0.0
        while not self.ended.wait(_TICK_S):
            run, beat = self._heartbeat[RUN], self._heartbeat[BEAT]
            running = self._asking and run != NO_RUN
            run_s = run_s + _TICK_S if running and run == last_run else 0
            beat_s = beat_s + _TICK_S if beat % 2 and beat == last_beat else 0
            idle_s = 0 if self._asking or run != last_run else idle_s + _TICK_S
            last_run, last_beat = run, beat
            if 0 < plan.think_limit_s < beat_s:
                why = f"The explorer went {plan.think_limit_s:g} s without yielding a move."
                self._overdue = _Died(run, True, "timeout", why)
            elif 0 < plan.timeout_s < run_s:
                why = f"The run took over {plan.timeout_s:g} s. --timeout sets this limit."
                self._overdue = _Died(run, True, "timeout", why)
            # An idle worker is ended because, on a cluster, its coordinator may have gone.
            if self._overdue or self.has_exited() or idle_s > _IDLE_S:
                self.end()

    def __del__(self) -> None:
        super().__del__()
        self._heartbeat.release()
        remove_heartbeat_file(self._heartbeat_path)
