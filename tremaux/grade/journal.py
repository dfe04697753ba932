"""The file from which grading is resumed: a header, then a line of JSON for each student.

It names the mazes, secret or not, so only its owner can read it. A line is added as each student is
graded, and another, with the digest of the CSV file, whenever the results have been written.
"""

import json
import os
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path

from pydantic import TypeAdapter

from tremaux.bench.store import AFRESH
from tremaux.files import reason, writing
from tremaux.grade.marks import Findings
from tremaux.robot.errors import InputError
from tremaux.version import __version__

FORMAT = 1

_NAME = "tremaux-grading"
_MAX_LINE_BYTES = 64 * 10**6


@dataclass(frozen=True)
class Header:
    fingerprint: str
    """Of the mazes, the settings and the scheme."""
    secret_seed: int | None
    release: str = __version__


@dataclass(frozen=True)
class Graded:
    findings: Findings
    digest: str
    """The submission's digest, which shows whether it has changed since."""
    with_example: bool


@dataclass(frozen=True)
class Written:
    complete: bool
    """Whether everyone had a mark."""
    csv_digest: str


@dataclass
class Earlier:
    header: Header
    graded: dict[str, Graded] = field(default_factory=dict)
    written: Written | None = None
    """None if a student has been graded since."""
    size: int = 0


def read_journal(path: Path) -> Earlier | None:
    earlier, number = None, 0
    records = TypeAdapter[Graded | Written](Graded | Written)
    try:
        for number, line in enumerate(_lines(path), 1):  # noqa: B007
            stored = json.loads(line)
            if not earlier:
                if stored[_NAME] > FORMAT:
                    raise InputError(f"{path} was written by a later Tremaux. Upgrade to resume.")
                earlier = Earlier(TypeAdapter(Header).validate_python(stored))
            elif isinstance(record := records.validate_python(stored), Graded):
                earlier.graded[record.findings.student], earlier.written = record, None
            else:
                earlier.written = record
            earlier.size += len(line)
    except InputError:
        raise
    except FileNotFoundError:
        return None
    except OSError as error:
        raise InputError(f"cannot read {path}: {reason(error)}.") from None
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(f"line {number or 1} of {path} is damaged. {AFRESH}") from None
    return earlier


def _lines(path: Path) -> Iterator[bytes]:
    """Every line but an unfinished last one, which a killed grader leaves."""
    with path.open("rb") as file:
        while (line := file.readline(_MAX_LINE_BYTES)).endswith(b"\n") or file.peek(1):
            yield line


class Journal:
    """Adds to the file. Nothing in it changes until the first `add`."""

    def __init__(self, path: Path, header: Header, earlier: Earlier | None) -> None:
        self._path, self._header = path, header
        self._size = earlier.size if earlier else 0

    def add(self, record: Graded | Written) -> None:
        lines = [] if self._size else [{_NAME: FORMAT, **asdict(self._header)}]
        lines.append(asdict(record))
        data = "".join(json.dumps(line) + "\n" for line in lines).encode()
        with writing(self._path), open(self._path, "ab", opener=_for_its_owner) as file:
            file.truncate(self._size)
            file.write(data)
        self._size += len(data)


def _for_its_owner(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
