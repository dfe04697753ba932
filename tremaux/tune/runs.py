"""Makes a search's runs on bench's workers, or takes them from the CSV file of an earlier try."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace

from tremaux.bench.batch import Chunk, Plan
from tremaux.bench.pool import Pool, wait_for
from tremaux.bench.rows import Row
from tremaux.bench.store import AFRESH, ResultFile
from tremaux.bench.vary import Values
from tremaux.robot.errors import InputError
from tremaux.tune.cases import Case
from tremaux.tune.problem import Problem

ORIGINAL: Values = {}
"""The program as it is."""


class Runs:
    def __init__(self, problem: Problem, pool: Pool, file: ResultFile | None) -> None:
        self._problem, self._pool, self._file = problem, pool, file
        self._stored = list(file.earlier_rows(sys.maxsize)) if file else []
        self._plans: dict[str, Plan] = {}
        self.kept = len(self._stored)
        self.count = 0

    def make(
        self,
        candidates: Sequence[Values],
        cases: Sequence[Case],
        patience_s: float | None,
        on_run: Callable[[], None] = lambda: None,
    ) -> list[list[Row]]:
        """For each candidate, its row in each case. The user's own patience, if any, stands."""
        problem, limits = self._problem, {}
        if patience_s and not (problem.keys.patience_s or problem.batch.plan.contest):
            limits = {"sim.patience_s": f"{patience_s:g}"}
        wanted = [(values, case) for values in candidates for case in cases]
        rows = [self._stored_row(*run) for run in wanted[: max(0, self.kept - self.count)]]
        tasks = [
            self._pool.submit(self._chunk(number, values, limits, case))
            for number, (values, case) in enumerate(wanted[len(rows) :], self.count)
        ]
        for task in tasks:
            done = wait_for(self._pool, task)
            problem.batch.check_unedited()
            for maze in done.unusable:
                raise InputError(f"{maze.maze}: {maze.why}")
            if self._file:
                self._file.write(done.rows)
            rows += done.rows
            self.count += 1
            on_run()
        return [rows[start : start + len(cases)] for start in range(0, len(rows), len(cases))]

    def _cells(self, values: Values) -> Values:
        """The original's are empty."""
        return {each.name: values.get(each.name, "") for each in self._problem.ranges}

    def _chunk(self, number: int, values: Values, limits: Values, case: Case) -> Chunk:
        if (key := repr(values | limits)) not in self._plans:
            self._plans[key] = self._problem.batch.vary(values | limits)
        seeds = range(case.seed, case.seed + 1)
        plan = replace(self._plans[key], seeds=seeds, values=self._cells(values))
        return Chunk(range(number, number + 1), [case.source], number, 1, variant=plan)

    def _stored_row(self, values: Values, case: Case) -> Row:
        assert self._file
        row, cells = self._stored[self.count], tuple(self._cells(values).values())
        if (row.run, row.seed, row.values) != (self.count, case.seed, cells):
            raise InputError(
                f"cannot resume {self._file.path}: run {self.count} is not the one that the search "
                f"now chooses. It was edited, or begun by another release. {AFRESH}"
            )
        self.count += 1
        return row
