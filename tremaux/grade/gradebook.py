"""Keeps each student's result as it arrives, and finds those that an earlier grading left."""

import hashlib
import json
import secrets
from collections.abc import Sequence
from pathlib import Path

from tremaux.bench.store import AFRESH
from tremaux.grade.journal import Earlier, Graded, Header, Journal, Written, read_journal
from tremaux.grade.marks import Assignment, Findings, as_csv, mark_of
from tremaux.grade.outputs import Outputs, short_digest
from tremaux.grade.submissions import Submission
from tremaux.robot.errors import InputError
from tremaux.version import __version__

_MIN_SEED = 10**17
"""Too large to find by brute force from the one maze that a feedback page shows."""


def earlier_grading(outputs: Outputs, resume: bool, overwrite: bool) -> Earlier | None:
    """The grading to carry on with. Raises InputError rather than lose one that is unfinished."""
    path = outputs.journal
    if not path and resume:
        raise InputError("--resume goes with --csv, --feedback or --html, as grading first did.")
    if not path or (overwrite and not resume):
        return None
    earlier = read_journal(path)
    if resume or not earlier:
        return earlier
    if earlier.graded and not (earlier.written and earlier.written.complete):
        raise InputError(
            f"{path} holds a grading that is unfinished. Pass --resume to carry on with it, "
            "or --overwrite to start afresh."
        )
    if outputs.csv and outputs.csv.exists():
        raise InputError(
            f"{outputs.csv} already exists. Pass --resume to grade only new or changed work, "
            "or --overwrite to start afresh."
        )
    return None


def secret_seed(earlier: Earlier | None) -> int:
    kept = earlier and earlier.header.secret_seed
    return kept or _MIN_SEED + secrets.randbelow(8 * _MIN_SEED)


class Gradebook:
    """`findings` holds the students who are done, by name."""

    def __init__(
        self,
        assignment: Assignment,
        submissions: Sequence[Submission],
        outputs: Outputs,
        earlier: Earlier | None,
        seed: int | None,
    ) -> None:
        self._assignment, self._outputs = assignment, outputs
        self.findings: dict[str, Findings] = {}
        self._journal, self._begun = None, False
        if not outputs.journal:
            return
        header = Header(_fingerprint(assignment), seed)
        max_bytes = assignment.scheme.size_limit_mb * 1e6
        self._journal = Journal(outputs.journal, header, earlier)
        self._digests = {each.student: each.digest(max_bytes) for each in submissions}
        if earlier:
            self._resume(earlier, header, outputs.journal)

    def _resume(self, earlier: Earlier, header: Header, path: Path) -> None:
        if earlier.header.fingerprint != header.fingerprint:
            raise InputError(
                f"{path} holds another grading: its mazes, settings or scheme differ. {AFRESH}"
            )
        for student, graded in earlier.graded.items():
            lacks_example = self._assignment.with_examples and not graded.with_example
            if graded.digest == self._digests.get(student) and not lacks_example:
                self.findings[student] = graded.findings
        if earlier.header.release != __version__ and len(self.findings) < len(self._digests):
            raise InputError(
                f"{path} was begun by Tremaux {earlier.header.release}, whose marks may differ. "
                f"Finish it with that release. {AFRESH}"
            )

    def add(self, findings: Findings) -> None:
        if self._journal and not findings.failure:
            digest = self._digests[findings.student]
            self._journal.add(Graded(findings, digest, self._assignment.with_examples))
            rows = [findings] if self._begun else [*self.graded, findings]
            marks = [mark_of(self._assignment, each) for each in rows]
            text = as_csv(marks, with_pages=False, with_header=not self._begun)
            self._outputs.add_rows(text, afresh=not self._begun)
            self._begun = True
        self.findings[findings.student] = findings

    @property
    def graded(self) -> list[Findings]:
        return [each for each in self.findings.values() if not each.failure]

    def written(self) -> None:
        """The results have been written in full."""
        if self._journal:
            complete = len(self.graded) == len(self.findings)
            self._journal.add(Written(complete, short_digest(self._outputs.csv)))


def _fingerprint(assignment: Assignment) -> str:
    """Stored gradings carry it, so what goes into it must stay as it is."""
    scheme = assignment.scheme
    keys = scheme.changed() | {"handouts": [(p.name, short_digest(p)) for p in scheme.handouts]}
    keys.pop("readable", None)  # so that it can be given when a compiler was out of reach
    described = json.dumps([assignment.batch.fingerprint(), keys], sort_keys=True)
    return hashlib.sha256(described.encode()).hexdigest()[:16]
