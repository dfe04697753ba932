"""Inside a judge process: unpacks one student's work, and runs it on every maze."""

import os
import sys
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tremaux.bench.batch import Chunk
from tremaux.bench.rows import Row
from tremaux.bench.runner import Runner
from tremaux.bench.wording import count
from tremaux.grade.example import find_example
from tremaux.grade.finder import Found, find_work
from tremaux.grade.marks import Assignment, Findings
from tremaux.grade.program import StudentProgram
from tremaux.grade.remote import RemoteExplorer
from tremaux.grade.submissions import Submission, Unpacker
from tremaux.grade.work import LoadFailed, Work
from tremaux.process.memory import MemoryWatch
from tremaux.process.service import serve
from tremaux.robot.errors import InputError
from tremaux.sim.formats import save_maze
from tremaux.sim.generators import generate_maze

_LOSSES_BEFORE_GIVING_UP = 5
_FLOOD_BYTES = 10**6
_MAZES_KEPT = 1000
_MAZE_FILE = "maze.txt"


def main() -> None:
    """The first request is the assignment, and the rest are submissions."""
    judge: Judge
    for name in "PWD", "OLDPWD":  # they would lead a student to the lecturer's folder
        os.environ.pop(name, None)

    def answer(request: Assignment | Submission) -> Findings | None:
        nonlocal judge
        if isinstance(request, Submission):
            return judge.examine(request)
        judge = Judge(request, Path(sys.argv[1]))
        return None

    serve(answer)


class Judge:
    def __init__(self, assignment: Assignment, scratch: Path) -> None:
        self._assignment, self._scheme, self._scratch = assignment, assignment.scheme, scratch
        self._load_maze = assignment.batch.plan.maze_loader(keep=_MAZES_KEPT)

    def examine(self, submission: Submission) -> Findings:
        findings = Findings(submission.student)
        unpacker = Unpacker(self._scheme.size_limit_mb)
        with ExitStack() as stack:
            folder = TemporaryDirectory(dir=self._scratch, ignore_cleanup_errors=True)
            root = Path(stack.enter_context(folder)).resolve()
            memory = stack.enter_context(MemoryWatch(self._scheme.memory_limit_mb * 1e6))
            unpacker.unpack(submission, root)
            try:
                found = find_work(root, self._scheme)
                self._prepare(found, findings)
                kind = RemoteExplorer if found.explorer else StudentProgram
                work = kind(found, root, self._scheme, memory)
                stack.callback(work.close)
                self._grade(work, findings)
            except InputError as error:
                findings.problems.append(str(error))
        findings.problems += unpacker.problems
        return _without_folder(findings, root)

    def _prepare(self, found: Found, findings: Findings) -> None:
        findings.explorer = found.label
        if found.others:
            findings.notes.append(f"Not graded: {', '.join(found.others[:5])}.")
        for handout in self._scheme.handouts:
            with suppress(OSError):
                (found.folder / handout.name).write_bytes(handout.read_bytes())
        if not (maze_file := found.folder / _MAZE_FILE).exists():
            # The manual's first explorer reads one as it loads. This one is in no common family.
            save_maze(generate_maze("contest", 16, seed=2**40), maze_file, "text")

    def _grade(self, work: Work, findings: Findings) -> None:
        try:
            work.load()
        except LoadFailed as failure:
            findings.problems.append(str(failure))
            findings.traceback = work.traceback
        else:
            self._run_all(work, findings)
        findings.notes += work.finish()
        if work.printed.size > _FLOOD_BYTES:
            findings.problems.append(f"It printed {work.printed.size / 1e6:,.0f} MB.")
        findings.printed = work.printed.text
        if self._assignment.with_examples and findings.rows:
            findings.example = find_example(self._assignment, work, findings)

    def _run_all(self, work: Work, findings: Findings) -> None:
        assignment, plan = self._assignment, self._assignment.batch.plan
        plan = replace(plan, mission=work.mission(plan.mission))
        runner = Runner(plan, {0: work}, load=self._load_maze)
        total_s, losses, why = self._scheme.total_s(len(assignment.chunks)), 0, ""
        for chunk in assignment.chunks:
            if losses == _LOSSES_BEFORE_GIVING_UP and not any(r.solved for r in findings.rows):
                why = f"it hung or died {losses} times before it had solved one"
            elif work.spent_s > total_s:
                why = f"its {total_s:g} s for them all had run out"
            if why:
                left = count(len(assignment.chunks) - len(findings.rows), assignment.unit)
                findings.problems.append(f"It was not tried on the other {left}: {why}.")
                break
            findings.rows.append(row := self._run(runner, work, chunk))
            losses += bool(work.lost) or row.outcome == "timeout"
            findings.traceback = findings.traceback or work.traceback
        findings.rows.sort(key=lambda row: row.run)

    def _run(self, runner: Runner, work: Work, chunk: Chunk) -> Row:
        (row,) = runner.run(chunk).rows
        if lost := work.lost:
            return row._replace(outcome=lost.outcome, message=str(lost))
        return row


def _without_folder(findings: Findings, root: Path) -> Findings:
    """Paths as the student knows them, which are also the same every time."""

    def short(text: str) -> str:
        for prefix in f"{root}{os.sep}", repr(f"{root}{os.sep}")[1:-1]:
            text = text.replace(prefix, "")
        return text

    example: Any = findings.example
    return replace(
        findings,
        rows=[row._replace(message=short(row.message)) for row in findings.rows],
        problems=list(map(short, findings.problems)),
        traceback=short(findings.traceback),
        printed=short(findings.printed),
        example=example and replace(example, message=short(example.message)),
    )
