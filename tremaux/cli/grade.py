"""`tremaux grade`."""

from dataclasses import replace
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from tremaux.cli import options
from tremaux.terminal.console import say, warn

if TYPE_CHECKING:
    from tremaux.grade.marks import Mark

_DEFAULT_MAZES = "contest:16:100"


def grade(
    submissions: Annotated[
        Path,
        Argument(
            metavar="SUBMISSIONS",
            help="A folder or a zip. Each file or folder at its top is one student's.",
        ),
    ],
    mazes: Annotated[
        list[str] | None,
        Argument(metavar="[MAZES]...", help=f"As for bench. By default, {_DEFAULT_MAZES}."),
    ] = None,
    scheme: Annotated[
        str | None, Option(metavar="FILE", help="The marking scheme: a YAML file, or efficiency.")
    ] = None,
    build: Annotated[
        str | None, Option(metavar="COMMAND", help="Builds an mms program, in a shell.")
    ] = None,
    run: Annotated[str | None, Option(metavar="COMMAND", help="Starts an mms program.")] = None,
    think_limit: Annotated[
        float | None, Option(metavar="S", help="Seconds for one move. By default, 2.")
    ] = None,
    config: Annotated[
        str | None, Option(metavar="FILE", help="Take the robot and the mission from a config.")
    ] = None,
    settings: options.Settings = None,
    jobs: Annotated[
        int | None,
        Option("--jobs", "-j", min=1, metavar="N", help="Students at once. One a core by default."),
    ] = None,
    csv: Annotated[
        Path | None, Option(metavar="FILE", help="Write a row for each student, best first.")
    ] = None,
    html: Annotated[
        Path | None, Option(metavar="FILE", help="Write a leaderboard to show to the class.")
    ] = None,
    feedback: Annotated[
        Path | None, Option(metavar="DIR", help="Write a page for each student, and an index.")
    ] = None,
    gradescope: Annotated[
        Path | None,
        Option(metavar="FILE", help="Take SUBMISSIONS as one student's, and write results.json."),
    ] = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Mark a class's explorers. This runs their code, and is no sandbox.

    For example: tremaux grade class.zip --csv marks.csv --feedback feedback
    """
    from tremaux.bench.pool import usable_cores
    from tremaux.bench.progress import progress
    from tremaux.bench.settings import make_batch
    from tremaux.config.fill import load
    from tremaux.grade.classroom import examine_all, set_assignment
    from tremaux.grade.marks import mark_class
    from tremaux.grade.outputs import Outputs
    from tremaux.grade.pages import headline
    from tremaux.grade.scheme import Scheme
    from tremaux.grade.submissions import find_submissions, one_submission

    began, outputs = monotonic(), Outputs(csv, html, feedback, gradescope)
    flags = {"build": build, "run": run, "think_limit_s": think_limit}
    given = {key: value for key, value in flags.items() if value is not None}
    marking = replace(load(Scheme, scheme, "--scheme") if scheme else Scheme(), **given)  # type: ignore[arg-type]
    mazes = mazes or [_DEFAULT_MAZES]
    batch = make_batch(
        mazes, [marking.reference], config=config, settings=settings or (), outputs=outputs.paths
    )
    inputs = [Path(name) for name in (*mazes, *batch.mazes.files, scheme, config) if name]
    if gradescope:
        students = [one_submission(submissions)]
    else:
        students = find_submissions(submissions, warn, inputs, outputs.paths)
    outputs.check(students, [path for path in inputs if not path.is_dir()], overwrite)
    assignment = set_assignment(batch, marking, bool(feedback or gradescope), warn)
    with progress(0, len(students), "students") as update:
        findings = examine_all(assignment, students, jobs or usable_cores(), update)
    marks = mark_class(assignment, findings)
    try:
        outputs.write(assignment, marks)
    finally:
        say(f"{headline(assignment, marks)}\n")
        _print_marks(marks)
    written = ", ".join(map(str, outputs.paths))
    advice = f"Wrote {written}." if written else "--csv FILE and --feedback DIR keep the results."
    say(f"\nGraded in {monotonic() - began:.0f} s. {advice}")


def _print_marks(marks: list["Mark"]) -> None:
    from textwrap import shorten

    from tremaux.bench.table import print_aligned
    from tremaux.bench.wording import mean_text, percent
    from tremaux.grade.pages import COLUMNS

    rows = [["rank", "student", "mark", "solved", "moves", "problem"]]
    for mark in marks:
        figures = f"{mark.points:g}", percent(mark.solved), mean_text(mark.record, COLUMNS[0])
        problem = shorten(" ".join(mark.problems), 80, placeholder=" ...")
        rows.append([str(mark.rank), mark.findings.student, *figures, problem])
    print_aligned(rows, "><>>><")
