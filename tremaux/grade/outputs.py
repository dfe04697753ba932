"""The files that grading writes: checked before it begins, and written when it ends."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tremaux.grade import pages
from tremaux.grade.marks import LEADERBOARD, Assignment, Mark, as_csv
from tremaux.grade.submissions import Submission, file_names
from tremaux.log import check_writable
from tremaux.robot.errors import InputError
from tremaux.sim.formats.text import write_atomically


@dataclass(frozen=True)
class Outputs:
    csv: Path | None
    html: Path | None
    feedback: Path | None
    gradescope: Path | None

    @property
    def paths(self) -> list[Path]:
        return [path for path in vars(self).values() if path]

    def check(
        self, submissions: Sequence[Submission], inputs: Sequence[Path], overwrite: bool
    ) -> None:
        files = [path for path in self.paths if path is not self.feedback]
        if folder := self.feedback:
            names = file_names([each.student for each in submissions], [LEADERBOARD])
            files += [folder / f"{name}.html" for name in (LEADERBOARD, *names)]
        if len({path.resolve() for path in {*files, *self.paths}}) < len(files) + bool(folder):
            raise InputError("two outputs name the same file. Give each its own.")
        sources = {source.resolve() for source in (*inputs, *(s.source for s in submissions))}
        for path in files:
            if sources & {path.resolve(), *path.resolve().parents}:
                raise InputError(f"{path} is, or is in, an input. Choose another output.")
        if folder:
            try:
                folder.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise InputError(f"cannot make the folder {folder}: {error.strerror}.") from None
        for path in files:
            check_writable(path, overwrite)

    def write(self, assignment: Assignment, marks: Sequence[Mark]) -> None:
        """Each file, whatever becomes of the others."""
        failures = []
        for path, content in self._contents(assignment, marks):
            try:
                write_atomically(path, content)
            except InputError as error:
                failures.append(str(error))
        if failures:
            raise InputError("\n".join(failures))

    def _contents(
        self, assignment: Assignment, marks: Sequence[Mark]
    ) -> Iterator[tuple[Path, str]]:
        if self.csv:
            yield self.csv, as_csv(marks, with_pages=bool(self.feedback))
        if self.gradescope:
            yield self.gradescope, pages.gradescope_results(assignment, marks[0])
        if self.html:
            yield self.html, pages.leaderboard(assignment, marks, linked=False)
        if folder := self.feedback:
            yield folder / f"{LEADERBOARD}.html", pages.leaderboard(assignment, marks, linked=True)
            yield from ((folder / mark.page, pages.feedback(assignment, mark)) for mark in marks)
