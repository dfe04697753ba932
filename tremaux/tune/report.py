"""A tuning's result: in the terminal, as JSON, and as a page."""

from collections.abc import Sequence

from tremaux.bench import wording
from tremaux.bench.report import mark
from tremaux.bench.rows import Row
from tremaux.bench.summary import means
from tremaux.bench.table import print_aligned
from tremaux.reports import plots, render
from tremaux.terminal.console import say
from tremaux.terminal.shell import command
from tremaux.tune.check import Check
from tremaux.tune.tuning import Tuning


def print_tuning(tuning: Tuning) -> None:
    problem, check = tuning.problem, tuning.check
    say(f"{tuning.headline}\n")
    print_aligned(rows := _values_table(tuning), "<".ljust(len(rows[0]), ">"))
    say(f"\n{tuning.checked_on}")
    print_aligned(rows := _results_table(check), "<".ljust(len(rows[0]), ">"))
    say("\n".join(["", check.verdict().text, *tuning.notes()]))
    if row := tuning.failure:
        say(f"\nA run that {'still ' * check.is_better}fails:")
        say(f"  {wording.one_line(row.message)}\n  {row.rerun}")
    if lines := _lines(tuning):
        say("\nPut these lines in your program:")
        for place, line in lines:
            say(f"  {wording.one_line(place)}\n    {line.strip()}")
    if settings := problem.settings_to_make(check.best):
        say(f"\nSet these in your config, or pass: {_flags(settings)}")


def summary(tuning: Tuning) -> dict[str, object]:
    """The keys are in docs/reference/bench.md."""
    problem, check = tuning.problem, tuning.check

    def results(rows: Sequence[Row]) -> dict[str, object]:
        standing = check.standing(rows)
        rate = {"solved": standing.share, "interval": check.interval(rows), "runs": standing.runs}
        return rate | means(standing)

    return {
        "best": problem.numbers(check.best),
        "original": problem.original,
        "before": results(check.before),
        "after": results(check.after),
        "changed": check.is_better,
        "within_chance": check.is_within_chance,
        "unseen_mazes": tuning.cases.has_unseen_mazes,
        "verdict": check.verdict().text,
        "lines": [{"where": place, "text": line} for place, line in _lines(tuning)],
        "trials": tuning.trials,
        "runs": tuning.runs,
    }


def page(tuning: Tuning, fingerprint: str) -> str:
    return render(
        "tune.html",
        signature=mark(fingerprint),
        tuning=tuning,
        values=_values_table(tuning),
        results=_results_table(tuning.check),
        lines=_lines(tuning),
        flags=_flags(tuning.problem.settings_to_make(tuning.check.best)),
        tried=[candidate for generation in tuning.generations for candidate in generation],
        plots=plots,
    )


def _lines(tuning: Tuning) -> list[tuple[str, str]]:
    return tuning.problem.lines_to_paste(tuning.check.best) if tuning.check.is_better else []


def _flags(settings: Sequence[str]) -> str:
    return command(*(word for setting in settings for word in ("--set", setting)))


def _found_title(check: Check) -> str:
    return "after" if check.is_better else "found"


def _values_table(tuning: Tuning) -> list[list[str]]:
    problem, found = tuning.problem, tuning.check.found
    rows = [["name", "range", "before", _found_title(tuning.check)]]
    for each in problem.ranges:
        before = problem.original[each.name]
        before = wording.NOTHING if before is None else str(before)
        rows.append([each.name, str(each), before, found.get(each.name, "")])
    return rows if found else [row[:-1] for row in rows]


def _results_table(check: Check) -> list[list[str]]:
    table = [["", "runs", "solved", "95% interval", *(column.title for column in check.columns)]]
    for title, rows in ("before", check.before), (_found_title(check), check.with_found):
        standing = check.standing(rows)
        rate = (
            str(len(rows)),
            wording.percent(standing.share),
            wording.percents(check.interval(rows)),
        )
        table.append([title, *rate, *(wording.mean_text(standing, c) for c in check.columns)])
    return table if check.found else table[:-1]
