"""The files that grading writes: checked before it begins, and written when it ends."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tremaux.files import check_writable, digest_of, head_of_output, write_atomically, writing
from tremaux.grade import pages
from tremaux.grade.journal import Earlier
from tremaux.grade.marks import LEADERBOARD, Assignment, Mark, as_csv, page_names
from tremaux.grade.submissions import Submission
from tremaux.robot.errors import InputError


@dataclass(frozen=True)
class Outputs:
    csv: Path | None
    html: Path | None
    feedback: Path | None
    gradescope: Path | None

    @property
    def paths(self) -> list[Path]:
        return [path for path in vars(self).values() if path]

    @property
    def journal(self) -> Path | None:
        return None if self.gradescope else self._beside_the_marks(".resume")

    @property
    def seed_file(self) -> Path | None:
        return self._beside_the_marks(".seed.txt")

    @property
    def companions(self) -> list[Path]:
        return [path for path in (self.journal, self.seed_file) if path]

    def _beside_the_marks(self, ending: str) -> Path | None:
        for path in filter(None, (self.csv, self.gradescope, self.feedback, self.html)):
            if path is self.feedback or _is_a_file(path):
                path = path if path.name not in ("", "..") else path.resolve()
                return path.with_name(path.stem + ending)
        return None

    def earlier_results(self) -> list[Path]:
        """The outputs that hold results, and so are not to be taken for submissions."""

        def is_result(output: Path) -> bool:
            if output.is_dir():
                return all(path.suffix == ".html" for path in output.iterdir())
            return output.suffix.lower() in (".csv", ".html")

        return [*filter(is_result, self.paths), *self.companions]

    def check(
        self,
        submissions: Sequence[Submission],
        inputs: Sequence[Path],
        overwrite: bool,
        earlier: Earlier | None,
        mazes: Sequence[str],
    ) -> None:
        """A resumed grading may replace what the earlier one wrote."""
        files = [path for path in self.paths if path is not self.feedback]
        if folder := self.feedback:
            names = page_names([each.student for each in submissions])
            files += [folder / name for name in (f"{LEADERBOARD}.html", *names)]
        everything = {*files, *self.paths, *self.companions}
        if len({p.resolve() for p in everything}) < len(files) + bool(folder) + len(
            self.companions
        ):
            raise InputError("two outputs name the same file. Give each its own.")
        sources = {path.resolve() for path in (*inputs, *(p for s in submissions for p in s.paths))}
        for path in files:
            if sources & {path.resolve(), *path.resolve().parents}:
                raise InputError(f"{path} is, or is in, an input. Choose another output.")
        if folder:
            try:
                folder.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise InputError(f"cannot make the folder {folder}: {error.strerror}.") from None
        for path in files:
            check_writable(path, overwrite or bool(earlier and self._is_of(earlier, path)))
        if self.journal:
            check_writable(self.journal, overwrite=True)
        if stale := self._stale_seed(mazes):
            check_writable(stale, overwrite or bool(earlier))

    def _stale_seed(self, mazes: Sequence[str]) -> Path | None:
        """The seed file, if there is one and it is of other mazes."""
        path = self.seed_file
        return (
            path if path and path.is_file() and head_of_output(path).strip() not in mazes else None
        )

    def _is_of(self, earlier: Earlier, path: Path) -> bool:
        if not path.is_file():
            return False
        if path is self.csv and earlier.written:
            if earlier.written.csv_digest != short_digest(path):
                raise InputError(
                    f"{path} has changed since it was written. Move it away, or add --overwrite."
                )
            return True
        head = head_of_output(path)
        return head.startswith("student,rank,") if path is self.csv else pages.MARK in head

    def add_rows(self, rows: str, afresh: bool) -> None:
        """Appends to the CSV file while grading goes on."""
        if self.csv and _is_a_file(self.csv):
            with writing(self.csv), self.csv.open("wb" if afresh else "ab") as file:
                file.write(rows.encode())

    def write(self, assignment: Assignment, marks: Sequence[Mark], secret_mazes: str) -> None:
        """Tries to write every file, even after one has failed."""
        failures = []
        for path, content in self._contents(assignment, marks, secret_mazes):
            try:
                write_atomically(path, content)
            except InputError as error:
                failures.append(str(error))
        if failures:
            raise InputError("\n".join(failures))

    def remove_stale_seed(self, mazes: Sequence[str]) -> None:
        """Delete a seed file that names other mazes than those of the new marks."""
        if stale := self._stale_seed(mazes):
            stale.unlink()

    def _contents(
        self, assignment: Assignment, marks: Sequence[Mark], secret_mazes: str
    ) -> Iterator[tuple[Path, str]]:
        if self.csv:
            yield self.csv, as_csv(marks, with_pages=bool(self.feedback))
        if secret_mazes and self.seed_file:
            yield self.seed_file, f"{secret_mazes}\n"
        if self.gradescope and not marks[0].findings.failure:
            yield self.gradescope, pages.gradescope_results(assignment, marks[0])
        if self.html:
            yield self.html, pages.leaderboard(assignment, marks, linked=False)
        if folder := self.feedback:
            yield folder / f"{LEADERBOARD}.html", pages.leaderboard(assignment, marks, linked=True)
            yield from ((folder / mark.page, pages.feedback(assignment, mark)) for mark in marks)


def _is_a_file(path: Path) -> bool:
    """Whether it is or will be a regular file: not a pipe, a device or standard output."""
    return (path.is_file() or not path.exists()) and str(path.parent) not in ("/dev", "/dev/fd")


def short_digest(path: Path | None) -> str:
    return digest_of(path)[:16] if path and _is_a_file(path) else ""
