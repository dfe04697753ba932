"""The leaderboard, a student's feedback page, and the same feedback as Gradescope reads it."""

import json
from collections.abc import Iterator, Sequence
from html import escape
from urllib.parse import quote

from tremaux.bench.page import page, ranking_table, rate_bar, text
from tremaux.bench.wording import NOTHING, Column, count, mean_text, percent
from tremaux.grade.marks import Assignment, Mark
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
    rows = []
    for mark in marks:
        name = text(mark.findings.student)
        if linked:
            name = f'<a href="./{quote(mark.page, errors="replace")}">{name}</a>'
            name += "".join(f'<span class="problem">{text(p)}</span>' for p in mark.problems)
        means = (mean_text(mark.record, column) for column in COLUMNS)
        rows.append((mark.rank, name, [f"<b>{mark.points:g}</b>", rate_bar(mark.solved), *means]))
    titles = [f"mark of {assignment.scheme.out_of:g}", "solved", *(c.title for c in COLUMNS)]
    body = [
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
    yield f'<p class="mark"><b>{mark.points:g}</b> of {assignment.scheme.out_of:g}</p>'
    yield f"<p>{text(_summary(assignment, mark))}</p>"
    yield from (f'<p class="warning">{text(problem)}</p>' for problem in mark.problems)
    yield from (f'<p class="note">{text(note)}</p>' for note in findings.notes)
    yield '<h2>The mark</h2><table class="parts"><tbody>'
    for part in mark.parts:
        yield f"<tr><th>{part.meaning}</th><td>{part.points:g} of {part.out_of:g}</td></tr>"
    yield "</tbody></table>"
    if example:
        yield f"<h2>{example.title}</h2><p>{text(example.message)}</p>"
    if findings.traceback:
        title = "" if example else "<h2>The error</h2>"
        yield f"{title}<pre>{text(findings.traceback)}</pre>"
    if example:
        yield '<iframe title="Replay" sandbox="allow-scripts allow-downloads" '
        yield f'srcdoc="{escape(example.replay)}"></iframe>'
    if example and example.drawing:
        yield f"<h3>The same run as text</h3><pre>{text(example.drawing)}</pre>"
    if example and example.test:
        yield f"<pre>{text(_with_imports(example.test))}</pre>"
    if findings.printed:
        yield f"<h2>What it printed last</h2><pre>{text(findings.printed)}</pre>"


def _summary(assignment: Assignment, mark: Mark) -> str:
    record, runs = mark.record, count(len(assignment.references), assignment.unit)
    said = f"{mark.findings.explorer or 'The submission'} solved {record.solved:,} of {runs}"
    said += f" ({percent(mark.solved)})."
    moves, ratio = (mean_text(record, column) for column in COLUMNS[:2])
    if ratio != NOTHING:
        said += f" It took {moves} moves on average, {ratio} times the shortest route."
    return said


def _with_imports(test: str) -> str:
    imports = "import tremaux\nfrom tremaux.testing import check_explorer\n\n"
    return test.replace("def test_", f"{imports}def test_", 1)


def gradescope_results(assignment: Assignment, mark: Mark) -> str:
    """results.json, as in Gradescope's autograder specification. Its outputs are plain text."""
    findings, example = mark.findings, mark.findings.example
    words = [_summary(assignment, mark), *mark.problems, *findings.notes, findings.traceback]
    if example and example.drawing:
        words += [example.title, example.message, example.drawing, _with_imports(example.test)]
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
