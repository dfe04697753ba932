"""A worker process as its coordinator sees it: started on demand, watched, and replaced.

Workers are fresh interpreters on every platform, never forks.
"""

import os
import pickle
import threading
from contextlib import suppress
from dataclasses import replace
from time import perf_counter
from typing import Any

from tremaux.bench.batch import Chunk, Plan
from tremaux.bench.mazes import MazeFile
from tremaux.bench.rows import Rows
from tremaux.process.heartbeat import BEAT, NO_RUN, RUN, open_heartbeat, remove_heartbeat_file
from tremaux.process.tree import ProcessTree, describe_exit, python_command
from tremaux.robot.errors import InputError, RobotFault
from tremaux.robot.events import Outcome

_THREADS = "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"
_TICK_S = 0.05
_GRACE_S = 1.0
_IDLE_S = 60
_TRIES = 3


class _Died(Exception):
    def __init__(self, run: int, run_to_blame: bool, outcome: Outcome, why: str) -> None:
        self.run, self.run_to_blame, self.outcome, self.why = run, run_to_blame, outcome, why


class Worker:
    """Runs chunks, one at a time. An explorer that kills its process costs one row."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._process: _Process | None = None
        self._lock = threading.Lock()
        self._closed = False

    def run(self, chunk: Chunk) -> Rows:
        done = Rows([], [], [], 0)
        pieces, lost = [chunk.runs], dict(chunk.lost)
        deaths: dict[int, int] = {}
        while pieces:
            runs, began = pieces.pop(), perf_counter()
            try:
                part: Rows = self._alive().ask(replace(chunk, runs=runs, lost=lost))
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
                else:  # even with no explorer, so the maze is to blame
                    place = run // self._plan.runs_per_maze - chunk.first_maze
                    fault = InputError(f"it could not be loaded. {death.why}")
                    chunk.sources[place] = MazeFile(chunk.sources[place].name, "", fault)
                    pieces.append(runs)
            else:
                done = done.then(part)
        return done

    def _alive(self) -> "_Process":
        with self._lock:
            if self._closed:
                raise RobotFault("the batch was stopped.")
            if self._process and not self._process.ended.is_set():
                return self._process
            process = self._process = _Process(self._plan)
        if problem := process.ask(self._plan):
            process.end()
            raise InputError(f"a worker cannot load the explorers: {problem}")
        return process

    def close(self) -> None:
        with self._lock:
            self._closed = True
        if self._process:
            self._process.end()


class _Process:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._asking = False
        self._overdue: _Died | None = None
        self._ending = threading.Lock()
        self.ended = threading.Event()
        self._heartbeat, self._heartbeat_path = open_heartbeat()
        command = [*python_command("tremaux.bench.runner", "serve"), self._heartbeat_path]
        # A fixed hash seed gives every worker the same order in a set of strings.
        env = {"PYTHONHASHSEED": "0", **dict.fromkeys(_THREADS, "1"), **os.environ}
        try:
            self._tree = ProcessTree(command, bufsize=-1, stderr=None, env=env)
        except OSError as error:
            raise RobotFault(f"a worker cannot be started: {error}. Try fewer --jobs.") from None
        threading.Thread(target=self._watch, daemon=True).start()

    def ask(self, order: Plan | Chunk) -> Any:
        orders, answers = self._tree.process.stdin, self._tree.process.stdout
        assert orders and answers
        self._heartbeat[RUN], self._asking = NO_RUN, True
        try:
            pickle.dump(order, orders)
            orders.flush()
            return pickle.load(answers)
        except (OSError, ValueError, EOFError, pickle.UnpicklingError):
            raise self._cause_of_death(self.end(_GRACE_S)) from None
        finally:
            self._asking = False

    def _cause_of_death(self, exit_code: int | None) -> _Died:
        run, how = self._heartbeat[RUN], describe_exit(exit_code)
        if self._overdue:
            return self._overdue
        if self._heartbeat[BEAT] % 2:
            return _Died(run, True, "explorer_error", f"The explorer's process {how}.")
        return _Died(run, False, "robot_fault", f"The worker's process {how}.")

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
            if self._overdue or self._tree.process.poll() is not None or idle_s > _IDLE_S:
                self.end()

    def end(self, grace_s: float = 0) -> int | None:
        with self._ending:
            exit_code = self._tree.end(grace_s)
            self.ended.set()
            remove_heartbeat_file(self._heartbeat_path)
            return exit_code

    def __del__(self) -> None:
        with suppress(AttributeError, OSError, ValueError):
            self._heartbeat.release()
            remove_heartbeat_file(self._heartbeat_path)
            self._tree.__exit__()
