"""Sets the assignment, and shares the students out among judges."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from queue import Empty, SimpleQueue
from random import Random

from tremaux.bench.batch import Batch
from tremaux.bench.entrant import Supply
from tremaux.bench.runner import Runner
from tremaux.grade.marks import Assignment, Findings
from tremaux.grade.sandbox import Sandbox
from tremaux.grade.scheme import Scheme
from tremaux.grade.submissions import Submission
from tremaux.process.service import Service
from tremaux.process.supervisor import ChildEnded
from tremaux.robot.errors import InputError, RobotFault

_MAX_RUNS = 100_000


def set_assignment(
    batch: Batch, scheme: Scheme, with_examples: bool, warn: Callable[[str], None]
) -> Assignment:
    """Runs the batch's one entrant, the reference, which also finds any maze that is unusable."""
    if batch.size > _MAX_RUNS:
        raise InputError(f"{batch.size:,} runs a student are too many. The most is {_MAX_RUNS:,}.")
    batch = replace(batch, plan=replace(batch.plan, times_routes=False))
    runner = Runner(batch.plan, {0: Supply(batch.plan.entrants[0])})
    chunks, references, unusable = [], [], []
    for run in range(batch.size):
        done = runner.run(chunk := batch.chunk(range(run, run + 1)))
        unusable += [f"{maze.maze}: {maze.why}" for maze in done.unusable]
        for warning in done.warnings:
            warn(f"warning: {warning}")
        for row in done.rows:
            if batch.plan.has_goal and row.shortest_moves is None:
                warn(f"warning: {row.maze} has no route to its goal, and is left out.")
            else:
                chunks.append(chunk)
                references.append(row)
    if unusable:
        raise InputError("\n".join(["nobody was graded: some mazes cannot be used.", *unusable]))
    if not chunks:
        raise InputError("no maze has a route to its goal, so there is nothing to grade on.")
    Random(0).shuffle(chunks)  # a student who runs out of time has then met every kind of maze
    return Assignment(batch, scheme, chunks, references, with_examples)


def examine_all(
    assignment: Assignment,
    sandbox: Sandbox,
    submissions: Sequence[Submission],
    jobs: int,
    keep: Callable[[Findings], None],
) -> None:
    """Gives each student's findings to `keep` as they arrive."""
    judges, threads = _Judges(assignment, sandbox), ThreadPoolExecutor(jobs)
    done: SimpleQueue[Future[Findings]] = SimpleQueue()
    try:
        for submission in submissions:
            threads.submit(judges.examine, submission).add_done_callback(done.put)
        for _ in submissions:
            keep(_next(done).result())
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        judges.close()
        threads.shutdown()


def _next(done: "SimpleQueue[Future[Findings]]") -> "Future[Findings]":
    while True:
        with suppress(Empty):
            return done.get(timeout=0.25)  # a plain wait misses Ctrl-C on Windows


class _Judges:
    """A judge process for each thread that calls `examine`."""

    def __init__(self, assignment: Assignment, sandbox: Sandbox) -> None:
        self._setting = assignment, sandbox
        self._services: dict[int, Service] = {}
        self._lock = threading.Lock()
        self._closed = False

    def examine(self, submission: Submission) -> Findings:
        with suppress(ChildEnded):  # it may have been killed from outside, so try once more
            return self._ask(submission)
        try:
            return self._ask(submission)
        except ChildEnded as how:
            return Findings(submission.student, failure=f"twice, the judge's process {how}")

    def _ask(self, submission: Submission) -> Findings:
        thread = threading.get_ident()
        with self._lock:
            if self._closed:
                raise RobotFault("grading was stopped.")
            judge = self._services.get(thread)
            if is_new := not judge or judge.ending is not None:
                judge = Service("tremaux.grade.judge")
                self._services[thread] = judge
        assert judge
        if is_new:
            try:
                judge.ask(self._setting)
            except ChildEnded as how:
                raise RobotFault(f"a judge cannot be started: its process {how}.") from None
        findings: Findings = judge.ask(submission)
        return findings

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for judge in self._services.values():
            judge.kill()
