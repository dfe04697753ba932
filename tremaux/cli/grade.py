"""`tremaux grade`."""

from dataclasses import replace
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING

from tremaux.cli import options
from tremaux.cli.options import argument, option, switch
from tremaux.robot.errors import InputError, RobotFault, TremauxError
from tremaux.runtime.operator import TerminalOperator
from tremaux.terminal.console import say, warn

if TYPE_CHECKING:
    from tremaux.grade.gradebook import Gradebook
    from tremaux.grade.marks import Assignment, Findings, Mark
    from tremaux.grade.sandbox import Sandbox
    from tremaux.grade.submissions import Submission

_DEFAULT_MAZES = "contest:16:100"


def grade(
    submissions: Path = argument(
        "SUBMISSIONS",
        "A Canvas, Blackboard or Moodle export, or a file or folder for each student.",
    ),
    mazes: list[str] | None = argument(
        "[MAZES]...",
        f"As for bench. By default, {_DEFAULT_MAZES} from a secret seed.",
        default=None,
    ),
    scheme: str | None = option("FILE", "The marking scheme: a YAML file, or efficiency."),
    build: str | None = option("COMMAND", "Builds an mms program, in a shell."),
    run: str | None = option("COMMAND", "Starts an mms program."),
    think_limit: float | None = option("S", "Seconds for one move. By default, 2."),
    config: options.BatchConfig = None,
    settings: options.Settings = None,
    jobs: int | None = option(
        "N", "Students at once. One a core by default.", "--jobs", "-j", min=1
    ),
    csv: Path | None = option("FILE", "Write a row for each student, best first."),
    html: Path | None = option("FILE", "Write a leaderboard to show to the class."),
    feedback: Path | None = option("DIR", "Write a page for each student, and an index."),
    gradescope: Path | None = option(
        "FILE", "Take SUBMISSIONS as one student's, and write results.json."
    ),
    resume: bool = switch("--resume", "Keep the students already graded, and grade the rest."),
    overwrite: options.Overwrite = False,
    unconfined: bool = switch("--unconfined", "Run their code with your rights, and do not ask."),
) -> None:
    """Mark a class's explorers. On Linux, their code is confined to their own folders.

    For example: tremaux grade class.zip --csv marks.csv --feedback feedback
    """
    from tremaux.bench.settings import make_batch
    from tremaux.config.fill import load
    from tremaux.grade.classroom import set_assignment
    from tremaux.grade.gradebook import Gradebook, earlier_grading, secret_seed
    from tremaux.grade.marks import mark_class
    from tremaux.grade.outputs import Outputs
    from tremaux.grade.sandbox import open_sandbox
    from tremaux.grade.scheme import Scheme
    from tremaux.grade.submissions import find_submissions, one_submission

    began, outputs = monotonic(), Outputs(csv, html, feedback, gradescope)
    flags = {"build": build, "run": run, "think_limit_s": think_limit}
    given = {key: value for key, value in flags.items() if value is not None}
    marking = replace(load(Scheme, scheme, "--scheme") if scheme else Scheme(), **given)  # type: ignore[arg-type]
    earlier = earlier_grading(outputs, resume, overwrite)
    seed = None if mazes else secret_seed(earlier)
    mazes = mazes or [f"{_DEFAULT_MAZES}@{seed}"]
    batch = make_batch(
        mazes, [marking.reference], config=config, settings=settings or (), outputs=outputs.paths
    )
    inputs = [Path(name) for name in (*mazes, *batch.mazes.files, scheme, config) if name]
    if gradescope:
        students = [one_submission(submissions)]
    else:
        students = find_submissions(submissions, warn, [*inputs, *outputs.earlier_results()])
    outputs.check(students, [p for p in inputs if not p.is_dir()], overwrite, earlier, mazes)
    assignment = set_assignment(batch, marking, bool(feedback or gradescope), warn)
    gradebook = Gradebook(assignment, students, outputs, earlier, seed)
    kept = len(gradebook.findings)
    if waiting := [each for each in students if each.student not in gradebook.findings]:
        with open_sandbox(marking, [submissions, *inputs, *outputs.paths]) as sandbox:
            if unconfined or _agrees_to_go_unconfined(sandbox.why_unenforceable()):
                sandbox = sandbox.unenforced()
            _examine(assignment, sandbox, waiting, jobs, gradebook, bool(outputs.journal))
    marks = mark_class(assignment, [gradebook.findings[each.student] for each in students])
    ungraded = [mark for mark in marks if mark.findings.failure]
    try:
        outputs.remove_stale_seed(mazes)
        outputs.write(assignment, marks, mazes[0] if seed and not ungraded else "")
        gradebook.written()
    finally:
        _print_marks(assignment, marks)
    if ungraded:
        raise _not_all_graded(ungraded, len(marks), bool(outputs.journal))
    written = ", ".join(map(str, outputs.paths))
    advice = f"Wrote {written}." if written else "--csv FILE and --feedback DIR keep the results."
    earlier_ones = f", after {kept:,} kept from before" * bool(kept)
    say(f"\nGraded in {monotonic() - began:.0f} s{earlier_ones}. {advice}")
    if seed:
        where = f"are named in {outputs.seed_file}" if outputs.seed_file else f"were {mazes[0]}"
        say(f"The mazes, from a secret seed, {where}.")


def _agrees_to_go_unconfined(why: str) -> bool:
    """False if there is no need. Raises InputError unless the lecturer agrees."""
    if not why:
        return False
    risk = (
        f"students' code cannot be confined here ({why}). It would run with your rights, so a "
        "student who set out to could read or change your files, and other students' marks."
    )
    if (operator := TerminalOperator()).is_present:
        if operator.confirms(f"warning: {risk}\nGrade them all the same?"):
            return True
        raise InputError("nobody was graded.")
    raise InputError(f"{risk} To grade all the same, pass --unconfined.")


def _examine(
    assignment: "Assignment",
    sandbox: "Sandbox",
    students: list["Submission"],
    jobs: int | None,
    gradebook: "Gradebook",
    can_resume: bool,
) -> None:
    from tremaux.bench.pool import usable_cores
    from tremaux.bench.progress import progress
    from tremaux.bench.wording import count
    from tremaux.grade.classroom import examine_all

    total = len(gradebook.findings) + len(students)
    try:
        with progress(len(gradebook.findings), total, "students") as update:

            def keep(findings: "Findings") -> None:
                gradebook.add(findings)
                update(len(gradebook.findings))

            examine_all(assignment, sandbox, students, jobs or usable_cores(), keep)
    except (KeyboardInterrupt, TremauxError):
        advice = "Add --resume to carry on." if can_resume else "With --csv FILE, it can resume."
        warn(f"Stopped after {len(gradebook.graded):,} of {count(total, 'student')}. {advice}")
        raise


def _not_all_graded(ungraded: list["Mark"], total: int, can_resume: bool) -> RobotFault:
    first = ungraded[0].findings
    advice = "add --resume to grade them" if can_resume else "grade again"
    return RobotFault(
        f"{len(ungraded):,} of {total:,} could not be graded, and have no mark. "
        f"For {first.student}: {first.failure}.\nPut that right, and {advice}."
    )


def _print_marks(assignment: "Assignment", marks: list["Mark"]) -> None:
    from textwrap import shorten

    from tremaux.bench.table import print_aligned
    from tremaux.bench.wording import mean_text, percent
    from tremaux.grade.pages import COLUMNS, headline

    say(f"{headline(assignment, marks)}\n")
    rows = [["rank", "student", "mark", "solved", "moves", "problem"]]
    for mark in marks:
        figures = f"{mark.points:g}", percent(mark.solved), mean_text(mark.record, COLUMNS[0])
        figures = figures if mark.rank else ("-", "-", "-")
        problem = shorten(" ".join(mark.problems), 80, placeholder=" ...")
        rows.append([str(mark.rank or "-"), mark.findings.student, *figures, problem])
    print_aligned(rows, "><>>><")
