"""The leaderboard, a student's feedback page, and the same feedback as Gradescope reads it."""

import json
from collections.abc import Iterator, Sequence
from html import escape
from urllib.parse import quote

from tremaux.bench.page import page, ranking_table, rate_bar, text
from tremaux.bench.wording import NOTHING, Column, count, mean_text, percent
from tremaux.grade.marks import Assignment, Example, Mark, unpack
from tremaux.terminal.console import safe

COLUMNS = (
    Column("search", "moves", 1),
    Column("ratio", "moves/shortest", 2),
    Column("route_ratio", "route/shortest", 2),
)
MARK = '<meta name="generator" content="Tremaux grade">'
_MEANS = (
    "Moves are those made before reaching the goal, and the route is the one that was found. "
    "Both are means over the mazes that were solved."
)


def headline(assignment: Assignment, marks: Sequence[Mark]) -> str:
    runs = count(len(assignment.references), assignment.unit)
    return f"{count(len(marks), 'student')} on {runs}"


def leaderboard(assignment: Assignment, marks: Sequence[Mark], linked: bool) -> str:
    """With `linked` it is the lecturer's, and has the problems and a link to each page."""
    rows, ungraded = [], []
    for mark in marks:
        name = text(mark.findings.student)
        if not mark.rank:
            why = text(mark.problems[0]) if linked else "Not graded yet."
            ungraded.append(f'<p class="warning">{name}: {why}</p>')
            continue
        if linked:
            name = f'<a href="./{quote(mark.page, errors="replace")}">{name}</a>'
            name += "".join(f'<span class="problem">{text(p)}</span>' for p in mark.problems)
        means = (mean_text(mark.record, column) for column in COLUMNS)
        rows.append((mark.rank, name, [f"<b>{mark.points:g}</b>", rate_bar(mark.solved), *means]))
    titles = [f"mark of {assignment.scheme.out_of:g}", "solved", *(c.title for c in COLUMNS)]
    body = [
        *ungraded,
        ranking_table("student", titles, rows),
        '<p class="note">Equal marks are ranked by mazes solved, and then by moves/shortest. ',
        f"{_MEANS}</p>",
    ]
    return page("grade", headline(assignment, marks), body, "", MARK)


def feedback(assignment: Assignment, mark: Mark) -> str:
    """It names no other student, and no maze's file or seed."""
    body = _feedback(assignment, mark)
    return page("grade", mark.findings.student, body, "", MARK, scripts=True)


def _feedback(assignment: Assignment, mark: Mark) -> Iterator[str]:
    findings, example = mark.findings, mark.findings.example
    if findings.failure:
        yield '<p class="warning">It has not been graded yet, because the grader failed.</p>'
        return
    yield f'<p class="mark"><b>{mark.points:g}</b> of {assignment.scheme.out_of:g}</p>'
    yield f"<p>{text(_summary(assignment, mark))}</p>"
    yield from (f'<p class="warning">{text(problem)}</p>' for problem in _problems(mark))
    yield from (f'<p class="note">{text(note)}</p>' for note in findings.notes)
    yield '<h2>The mark</h2><table class="parts"><tbody>'
    for part in mark.parts:
        yield f"<tr><th>{part.meaning}</th><td>{part.points:g} of {part.out_of:g}</td></tr>"
    yield "</tbody></table>"
    if example:
        yield from _example(example, findings.explorer)
    elif findings.traceback:
        yield f"<h2>The first error</h2><pre>{text(findings.traceback)}</pre>"
    if others := _other_failures(mark):
        yield "<h2>In other mazes</h2>"
        yield from (f"<p>{text(failure)}</p>" for failure in others)
    if findings.printed:
        yield f"<h2>What it printed last</h2><pre>{text(findings.printed)}</pre>"


def _example(example: Example, explorer: str) -> Iterator[str]:
    """All of this is of one run."""
    yield f"<h2>{text(example.title)}</h2><p>{text(example.message)}</p>"
    if example.traceback:
        yield f"<pre>{text(example.traceback)}</pre>"
    yield '<iframe title="Replay" sandbox="allow-scripts allow-downloads" '
    yield f'srcdoc="{escape(unpack(example.replay))}"></iframe>'
    if example.drawing:
        yield f"<h3>The same run as text</h3><pre>{text(example.drawing)}</pre>"
    if example.test:
        yield f"<h3>The same run as a test</h3><p>{text(_how_to_test(explorer))}</p>"
        yield f"<pre>{text(example.test)}</pre>"


def _problems(mark: Mark) -> list[str]:
    """Beside an example, the moves and lines of other runs would be taken for its own."""
    if not mark.findings.example:
        return mark.problems
    return [*(how_often for how_often, _ in mark.failures.values()), *mark.findings.problems]


def _other_failures(mark: Mark) -> list[str]:
    if not (example := mark.findings.example):
        return []
    return [said for outcome, (_, said) in mark.failures.items() if outcome != example.outcome]


def _how_to_test(explorer: str) -> str:
    file = explorer.rpartition(":")[0].rpartition("/")[2]
    return f"Save this as test_feedback.py beside {file}, and run: pytest test_feedback.py"


def _summary(assignment: Assignment, mark: Mark) -> str:
    record, runs = mark.record, count(len(assignment.references), assignment.unit)
    said = f"{mark.findings.explorer or 'The submission'} solved {record.solved:,} of {runs}"
    said += f" ({percent(mark.solved)})."
    moves, ratio = (mean_text(record, column) for column in COLUMNS[:2])
    if ratio != NOTHING:
        said += f" It took {moves} moves on average, {ratio} times the shortest route."
    return said


def gradescope_results(assignment: Assignment, mark: Mark) -> str:
    """results.json, as in Gradescope's autograder specification. Its outputs are plain text."""
    findings, example = mark.findings, mark.findings.example
    words = [_summary(assignment, mark), *_problems(mark), *findings.notes]
    if example and example.drawing:
        words += [example.title, example.message, example.traceback, example.drawing]
        words += [_how_to_test(findings.explorer), example.test] * bool(example.test)
        words += [f"In another maze: {failure}" for failure in _other_failures(mark)]
    else:
        words.append(findings.traceback)
    board: list[dict[str, object]] = [
        {"name": "Mark", "value": mark.points},
        {"name": "Solved", "value": round(mark.solved, 4)},
    ]
    if (moves := mark.record.mean("search")) is not None:
        board.append({"name": "Moves", "value": round(moves, 1), "order": "asc"})
    tests = [
        {"name": p.criterion, "score": p.points, "max_score": p.out_of, "output": p.meaning}
        for p in mark.parts
    ]
    output = safe("\n\n".join(filter(None, words)))
    results = {"score": mark.points, "output": output, "tests": tests, "leaderboard": board}
    return json.dumps(results, indent=2) + "\n"
