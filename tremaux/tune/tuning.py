"""A whole tuning: the search, and then the check."""

from dataclasses import dataclass

from tremaux.bench.progress import progress
from tremaux.bench.rows import Row
from tremaux.bench.vary import Values
from tremaux.bench.wording import count
from tremaux.tune.cases import Case, Cases
from tremaux.tune.check import Check
from tremaux.tune.problem import Problem
from tremaux.tune.runs import ORIGINAL, Runs
from tremaux.tune.search import Candidate, Search

_MIN_CHECK_RUNS, _MAX_CHECK_RUNS = 16, 40
_CHECK_PATIENCE_S = 60
"""Unless the user has set the time allowed. Else a robot that circles would run for ten minutes."""
_NEAR_END = 0.02


@dataclass(frozen=True)
class Tuning:
    problem: Problem
    cases: Cases
    trials: int
    generations: list[list[Candidate]]
    check: Check
    runs: int

    @property
    def headline(self) -> str:
        mazes = count(len(self.cases.searched), "maze")
        where = "generated mazes" if self.cases.are_generated else mazes
        return f"{self.problem.label}: {count(self.trials, 'trial')} on {where}"

    @property
    def checked_on(self) -> str:
        return f"Checked with {self.cases.describe_check(len(self.check.with_found))}."

    @property
    def failure(self) -> Row | None:
        """An example of what still goes wrong."""
        return next((row for row in self.check.after if not row.solved), None)

    def notes(self) -> list[str]:
        best = self.check.best
        return [
            f"{each.name} is at an end of its range, {each}. A wider one may do better."
            for each in self.problem.ranges
            if best and not _NEAR_END < each.share_of(float(best[each.name])) < 1 - _NEAR_END
        ]


def tune_program(problem: Problem, cases: Cases, runs: Runs, trials: int) -> Tuning:
    unseen = cases.for_check(min(max(trials, _MIN_CHECK_RUNS), _MAX_CHECK_RUNS))
    search = Search(problem, runs, cases.for_search(), trials)
    with progress(0, trials, "trials") as update:
        found = search.run(update).values
    check = _check(problem, runs, found, unseen, first=len(cases.for_check(_MIN_CHECK_RUNS)))
    return Tuning(problem, cases, trials, search.generations, check, runs.count)


def _check(problem: Problem, runs: Runs, found: Values, unseen: list[Case], first: int) -> Check:
    """An original that is far behind makes only the first runs, since failures take longest."""
    patience_s = None if problem.keys.seconds else _CHECK_PATIENCE_S
    began = runs.count
    with progress(0, len(unseen) * (2 if found else 1), "runs of the check") as update:

        def make(values: Values, cases: list[Case]) -> list[Row]:
            return runs.make([values], cases, patience_s, lambda: update(runs.count - began))[0]

        before = after = make(found, unseen)
        if found:
            before = make(ORIGINAL, unseen[:first])
            lead = sum(a.solved - b.solved for a, b in zip(after, before, strict=False))
            if lead < first / 2 and unseen[first:]:
                before += make(ORIGINAL, unseen[first:])
    return Check(found, before, after, bool(problem.batch.plan.contest))
