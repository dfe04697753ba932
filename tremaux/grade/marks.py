"""What a judge found, and the marks and ranks that follow from it."""

import csv
import io
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from tremaux.bench.batch import Batch, Chunk
from tremaux.bench.rows import Row
from tremaux.bench.stats import ranked
from tremaux.bench.store import escape_cell
from tremaux.bench.tally import Record, Tally
from tremaux.bench.wording import count
from tremaux.grade.scheme import Part, Scheme
from tremaux.grade.submissions import file_names
from tremaux.version import __version__

FORMAT = 1
LEADERBOARD = "index"
MEASURES = {"search": "moves", "ratio": "moves_over_shortest", "route_ratio": "route_over_shortest"}


@dataclass(frozen=True)
class Assignment:
    """What is the same for every student."""

    batch: Batch
    scheme: Scheme
    chunks: list[Chunk]
    """One for each run that counts, in the order in which they are made."""
    references: list[Row]
    """The reference explorer's rows for those runs."""
    with_examples: bool

    @property
    def unit(self) -> str:
        return "maze" if len(self.batch.plan.seeds) == 1 else "run"


@dataclass(frozen=True)
class Example:
    """One run for the student to look at."""

    title: str
    message: str
    replay: str
    """A page of HTML."""
    drawing: str = ""
    test: str = ""


@dataclass
class Findings:
    student: str
    explorer: str = ""
    rows: list[Row] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    traceback: str = ""
    printed: str = ""
    example: Example | None = None


@dataclass(frozen=True)
class Mark:
    findings: Findings
    record: Record
    parts: list[Part]
    solved: float
    problems: list[str]
    rank: int = 0
    page: str = ""
    """The name of its feedback page."""

    @property
    def points(self) -> float:
        return round(sum(part.points for part in self.parts), 2)


def mark_class(assignment: Assignment, findings: Sequence[Findings]) -> list[Mark]:
    """Best first: by points, then by mazes solved, then by moves over the shortest route's."""
    marks = [_mark(assignment, each) for each in findings]
    pages = file_names([each.student for each in findings], taken=[LEADERBOARD])
    keys = [(-m.points, -m.solved, _inefficiency(m.record)) for m in marks]
    return [replace(marks[i], rank=rank, page=f"{pages[i]}.html") for rank, i in ranked(keys)]


def _inefficiency(record: Record) -> float:
    return record.mean("ratio") or record.mean("search") or math.inf


def _mark(assignment: Assignment, findings: Findings) -> Mark:
    tally, runs = Tally(assignment.batch), len(assignment.references)
    tally.add(findings.rows)
    (record,) = tally.records
    failures = [
        f"{times:,} of {count(runs, assignment.unit)} ended in {outcome}. "
        + record.failures[outcome].message
        for outcome, times in record.failed.most_common()
    ]
    parts = assignment.scheme.parts(findings.rows, assignment.references)
    return Mark(findings, record, parts, record.solved / runs, failures + findings.problems)


def as_csv(marks: Sequence[Mark], with_pages: bool) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    first = "student", "rank", "mark", "out_of", "solved", *MEASURES.values()
    writer.writerow([*first, "explorer", "problem", "notes", "feedback", "format", "release"])
    for mark in marks:
        findings, out_of = mark.findings, sum(part.out_of for part in mark.parts)
        figures = mark.points, out_of, mark.solved, *map(mark.record.mean, MEASURES)
        words = findings.explorer, " ".join(mark.problems), " ".join(findings.notes)
        writer.writerow(
            [
                escape_cell(findings.student),
                mark.rank,
                *("" if figure is None else f"{figure:.6g}" for figure in figures),
                *map(escape_cell, (*words, mark.page * with_pages)),
                FORMAT,
                __version__,
            ]
        )
    return text.getvalue()
