"""Groups a learning platform's export by student, and gives files back their own names.

Canvas:      name[_LATE]_userid_fileid_filename, or [LATE_]anon_code_fileid_filename
Blackboard:  assignment_user_attempt_2026-11-02-14-03-11_filename, and a receipt that ends in .txt
Moodle:      Full Name_id_assignsubmission_file, as a folder or in front of each filename
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from os.path import commonprefix

from tremaux.files import decode
from tremaux.grade.entries import CODE, Entry, Files

Tops = Mapping[str, list[Entry]]
"""Each file or folder at the top, by name, with the entries whose first part that is."""

# A short number in front of both ids is the end of a name, such as student_2.
_CANVAS = re.compile(
    r"(?:(?P<anon_late>LATE_)?(?P<anon>anon_[A-Za-z0-9]+)"
    r"|(?P<name>.*?)(?P<late>_LATE|_late)?_(?!\d\d?_\d{3,}_\d{3,}_)(?P<user>\d+))"
    r"_(?:(?P<file>\d{1,20})_(?P<filename>.+)|(?:text|link)\.html)"
)
_RESENT = re.compile(r"(?<=.)-\d\d?(?=\.\w+$|$)")
_BLACKBOARD = re.compile(
    r"(?P<owner>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<filename>.+))"
)
_RECEIPT_USER = re.compile(r"\((.[^()]*)\)\s*$", re.M)
_RECEIPT_FILE = re.compile(r"Original filename: ([^\r\n/\\]+)\s+Filename: ([^\r\n]+)")
_MAX_RECEIPT_BYTES = 2**17
_MOODLE = re.compile(
    r"(?P<name>.+?)(?:_(?P<user>\d+))?_assignsubmission_[a-z]+(?:_(?P<filename>.*))?"
)


@dataclass
class HandIn:
    """One student's files."""

    name: str
    full_name: str
    """For when two students share a name."""
    tops: list[str] = field(default_factory=list)
    """All that is theirs at the top of the export, whether it is graded or not."""
    entries: list[Entry] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add(self, entries: list[Entry], *name: str) -> None:
        """With `name`, or nothing, in place of the first part."""
        for entry in entries:
            if parts := (*name, *entry.parts[1:]):
                self.entries.append(entry._replace(parts=parts))
            elif entry.origin:  # a folder that could not be listed
                self.entries.append(entry)


def exported(tops: Tops, files: Files) -> tuple[str, list[HandIn]]:
    """The platform that these names come from and its students, or else nothing."""
    readers: dict[str, Callable[[Tops, Files], Iterator[HandIn]]] = {
        "Moodle": _moodle,
        "Blackboard": _blackboard,
        "Canvas": _canvas,
    }
    for platform, read in readers.items():
        if hand_ins := list(read(tops, files)):
            return platform, hand_ins
    return "", []


def without_resend_number(filename: str) -> str:
    """Canvas names a file that is sent again `name-1.py`, then `name-2.py`."""
    return _RESENT.sub("", filename)


def _matches(pattern: re.Pattern[str], tops: Tops, *owner: str) -> list[list[re.Match[str]]]:
    """The names that match, in a list for each value of the groups `owner`."""
    groups = defaultdict(list)
    for match in filter(None, map(pattern.fullmatch, tops)):
        groups[match.group(*owner)].append(match)
    return list(groups.values())


def _moodle(tops: Tops, files: Files) -> Iterator[HandIn]:
    for matches in _matches(_MOODLE, tops, "name", "user"):
        name, user = matches[0].group("name", "user")
        hand_in = HandIn(name, f"{name}_{user}" if user else name, [m[0] for m in matches])
        for match in matches:
            hand_in.add(tops[match[0]], *filter(None, [match["filename"]]))
        yield hand_in


def _blackboard(tops: Tops, files: Files) -> Iterator[HandIn]:
    students = _matches(_BLACKBOARD, tops, "owner")
    owners = [matches[0]["owner"] for matches in students]
    assignment = commonprefix(owners).rpartition("_")[0]  # noqa: RUF071
    for matches in students:
        owner, times = matches[0]["owner"], sorted({match["time"] for match in matches})
        latest = [match for match in matches if match["time"] == times[-1]]
        receipts = (tops[match[0]][0] for match in latest if not match["filename"])
        receipt = b"".join(files.head(each, _MAX_RECEIPT_BYTES) for each in receipts)
        text = decode(receipt)
        # Both an assignment's name and a user's may hold underscores, so the receipt knows best.
        named = _RECEIPT_USER.search(text[:500])
        user = named[1] if named and owner.endswith(f"_{named[1]}") else ""
        user = user or owner.removeprefix(f"{assignment}_")
        hand_in = HandIn(user, owner, [match[0] for match in matches])
        originals = {stored: original for original, stored in _RECEIPT_FILE.findall(text)}
        for match in latest:
            if filename := match["filename"]:
                hand_in.add(tops[match[0]], str(originals.get(match[0], filename)))
        if len(times) > 1:
            hand_in.notes.append(f"The latest of {len(times)} attempts was graded.")
        yield hand_in


def _canvas(tops: Tops, files: Files) -> Iterator[HandIn]:
    students = _matches(_CANVAS, tops, "anon", "name", "user")
    if not _is_canvas(students, tops, files):
        return
    for matches in students:
        anonymous, name, user = matches[0].group("anon", "name", "user")
        full_name = anonymous or f"{name}_{user}"
        hand_in = HandIn(name or full_name, full_name, [match[0] for match in matches])
        if any(match["late"] or match["anon_late"] for match in matches):
            hand_in.notes.append("Canvas marked it as late.")
        _add_latest(hand_in, [match for match in matches if match["file"]], tops)
        yield hand_in


def _is_canvas(students: list[list[re.Match[str]]], tops: Tops, files: Files) -> bool:
    """Names such as lab_3_2026_ann.py have its form too, but not its unique ids."""
    ids = [matches[0]["anon"] or matches[0]["user"] for matches in students]
    if 2 * sum(map(len, students)) < len(tops) or len(set(ids)) < len(ids):
        return False
    if len(students) != 1:
        return True
    (uploads,) = students
    if len({match["file"] for match in uploads}) < len(uploads):
        return False
    is_lab_or_year = re.fullmatch(r"\d\d?|20\d\d", ids[0])
    if not is_lab_or_year or uploads[0]["late"]:
        return True
    # A class would have several explorers, where one student has one among other files.
    return len(uploads) > 1 and sum(files.may_hold_explorer(tops[m[0]]) for m in uploads) == 1


def _add_latest(hand_in: HandIn, uploads: list[re.Match[str]], tops: Tops) -> None:
    """The latest of each file takes the name without a number."""
    latest = {}
    for match in sorted(uploads, key=lambda match: int(match["file"])):
        latest[match["filename"]] = latest[without_resend_number(match["filename"])] = match
    for name, match in latest.items():
        restored = without_resend_number(name)
        # The number may be the student's own, as in map-1.csv, but code must not be there twice.
        if name == restored or not name.lower().endswith(CODE):
            hand_in.add(tops[match[0]], name)
        elif latest[restored] is match:
            hand_in.notes.append(f"{name} was graded as {restored}.")
        elif name.lower().endswith((".py", ".ipynb")):
            hand_in.add(tops[match[0]], name)
        else:
            hand_in.notes.append(f"{name} was taken for an earlier {restored}, and left out.")
