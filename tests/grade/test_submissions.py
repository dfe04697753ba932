"""Who the students are, what is unpacked, and which explorer is picked. No code is run."""

import os
import stat
import sys
import zipfile
from pathlib import Path

import pytest

from tests.grade.conftest import GOOD, notebook, write_all, zipped
from tremaux import InputError, load_explorer
from tremaux.grade.finder import find_work
from tremaux.grade.scheme import Scheme
from tremaux.grade.submissions import Unpacker, file_names, find_submissions

CLASS = {
    "ann/work/my_mouse.py": GOOD,
    "bo.py": GOOD,
    "j.smith/a.py": GOOD,
    "twin.py": GOOD,
    "twin.zip": zipped({"m.py": GOOD}),
    "twin/m.py": GOOD,
    "Zoë 王.ipynb": notebook(GOOD),
    "__MACOSX/._bo.py": "x",
    ".DS_Store": "x",
}
STUDENTS = ["Zoë 王", "ann", "bo", "j.smith", "twin", "twin.py", "twin.zip"]


def students_in(source):
    return sorted(each.student for each in find_submissions(Path(source), print))


def unpacked(content, limit_mb=1):
    """The files and the problems of a student who handed in this zip."""
    (submission,) = find_submissions(write_all("class", {"s.zip": content}), print)
    (unpacker := Unpacker(limit_mb)).unpack(submission, Path("deep/copy"))
    files = [path for path in Path().rglob("*") if path.is_file() and path.suffix != ".zip"]
    assert all(Path("deep/copy") in path.parents for path in files)
    return sorted(path.name for path in files), " ".join(unpacker.problems)


def found_in(files, **scheme):
    return find_work(write_all("work", files).resolve(), Scheme(**scheme))


@pytest.mark.parametrize("wrapper", ["", "lab 3/", "export/lab 3/"])
def test_a_zip_has_the_same_students_as_its_folder(wrapper):
    write_all(".", {"class.zip": zipped({wrapper + name: data for name, data in CLASS.items()})})
    assert students_in("class.zip") == students_in(write_all("class", CLASS)) == STUDENTS
    for number, submission in enumerate(find_submissions(Path("class.zip"), print)):
        Unpacker(1).unpack(submission, folder := Path(str(number)).resolve())
        assert find_work(folder, Scheme()).label.endswith(":explore")


def test_a_class_of_one_is_not_taken_for_a_wrapping_folder():
    write_all(".", {"class.zip": zipped({"ann/my_mouse.py": GOOD, "ann/helper.py": "X = 1"})})
    assert students_in("class.zip") == ["ann"]


@pytest.mark.parametrize(
    "name", ["../x.py", "a/../../../x.py", "..\\..\\x.py", "/x.py", "C:/x.py", "a/.. /../x.py"]
)
def test_no_entry_leads_out_of_its_folder(name):
    files, problems = unpacked(zipped({name: "x", "m.py": GOOD}))
    assert files == ["m.py"] and "leads out of the zip" in problems


def test_an_entry_that_leads_out_of_the_class_is_no_student(capsys):
    write_all(".", {"class.zip": zipped({"../x.py": GOOD, "/y.py": GOOD, "ann.py": GOOD})})
    assert students_in("class.zip") == ["ann"]
    assert "../x.py was left out" in capsys.readouterr().out


def test_a_link_is_not_followed():
    (link := zipfile.ZipInfo("link")).external_attr = (stat.S_IFLNK | 0o777) << 16
    assert unpacked(zipped({link: ".."})) == ([], "Left out link: it is a link or a device.")


@pytest.mark.skipif(sys.platform == "win32", reason="it needs symbolic links and named pipes")
def test_a_folders_links_and_pipes_are_left_out():
    write_all(".", {"class/ann/m.py": GOOD, "class/bo/m.py": GOOD})
    Path("class/ann/theirs").symlink_to("../bo")
    os.mkfifo("class/ann/pipe.py")
    Unpacker(1).unpack(find_submissions(Path("class"), print)[0], Path("copy"))
    assert [path.name for path in Path("copy").iterdir()] == ["m.py"]


def test_a_bomb_stops_at_the_limit_and_the_code_is_kept():
    inner = zipped({f"{n}.bin": bytes(300_000) for n in range(9)})
    bomb = zipped({"big.bin": bytes(10**7), "m.py": GOOD, **{f"{n}.zip": inner for n in range(9)}})
    files, problems = unpacked(bomb)
    assert "m.py" in files and "would unpack to over 1 MB" in problems
    assert sum(p.stat().st_size for p in Path("deep").rglob("*") if p.is_file()) <= 10**6


def test_an_entry_that_lies_about_its_size_is_damaged():
    size, content = (10**7).to_bytes(4, "little"), zipped({"big.bin": bytes(10**7)})
    lying = content.replace(size, (10).to_bytes(4, "little"))
    assert unpacked(lying) == ([], "Left out big.bin: it is damaged.")


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"PK\3\4 cut short", "damaged"),
        (zipped({"m.py": GOOD}, zipfile.ZIP_BZIP2), "other than Deflate"),
        (zipped({str(n): "" for n in range(2100)}), "over 2,000 files"),
    ],
    ids=["damaged", "bzip2", "many"],
)
def test_what_is_left_out_is_said(content, said):
    assert said in unpacked(content)[1]


def test_zips_are_opened_only_so_deep():
    content = zipped({"m.py": GOOD})
    for _ in range(9):
        content = zipped({"in.zip": content})
    assert unpacked(content) == ([], "Left out in.zip: zips are opened only 4 deep.")


def test_every_student_has_a_page_name_of_their_own():
    students = ["Ann", "ann", "index", "<b>", "?b?", "CON", "..", "é" * 200, "e\u0301" * 200]
    names = file_names(students, ["index"])
    assert names[:7] == ["Ann", "ann-2", "index-2", "_b_", "_b_-2", "_CON", "__"]
    assert names[8] == f"{names[7]}-2"


@pytest.mark.parametrize(
    ("files", "label"),
    [
        ({"a.py": GOOD.replace("explore(mouse", "go(robot")}, "a.py:go"),
        ({"a.py": f"{GOOD}def near(cell): yield cell"}, "a.py:explore"),
        ({"a.py": "def go(mouse): yield from step(mouse)\ndef step(mouse): yield"}, "a.py:go"),
        ({"a.py": "def explore(mouse): return iter([])"}, "a.py:explore"),
        ({"a.py": "class Mine: ...\nexplore = Mine()"}, "a.py:explore"),
        ({"a.py": GOOD, "my_mouse.py": GOOD, "test_mouse.py": GOOD}, "my_mouse.py:explore"),
        ({"old/my_mouse.py": GOOD, "my_mouse.py": "def explore(mouse"}, "my_mouse.py:explore"),
        ({"Lab 3 (final).PY": GOOD}, "Lab 3 (final).PY:explore"),
        ({"a.ipynb": notebook(f"%%writefile b.py\n{GOOD}")}, "b.py:explore"),
        ({"API.py": 'print("moveForward")', "Main.py": "import API"}, "Main.py"),
    ],
)
def test_the_likeliest_explorer_is_picked(files, label):
    assert found_in(files).label == label


@pytest.mark.parametrize("asked", ["b.py", "final", "b.py:final"])
def test_the_scheme_can_name_the_explorer(asked):
    found = found_in(
        {"my_mouse.py": GOOD, "b.py": GOOD.replace("explore", "final")}, explorer=asked
    )
    assert (found.label, found.others) == ("b.py:final", ("my_mouse.py:explore",))


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"essay.pdf": "x"}, "must be in a .py or .ipynb file"),
        ({"a.py": "x = 1"}, "has a `yield`"),
        ({"a.py": "x = ("}, "a.py has a SyntaxError"),
        ({"a.py": b"\0\xff" * 9}, "No explorer"),
        ({"a.py": "x = " + "-" * 10**5 + "1"}, "No explorer"),
        ({"a.ipynb": '{"cells": [1]}'}, "no Jupyter notebook"),
        ({"main.c": "int main;"}, "--run"),
        ({"all.rar": "x"}, "are zips"),
    ],
)
def test_a_submission_with_no_explorer_is_told_why(files, said):
    with pytest.raises(InputError, match=said):
        found_in(files)


def test_a_notebook_defines_its_explorer_and_does_not_try_it_out(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    cells = (
        "!pip install tremaux\n%matplotlib inline\nfiles = !ls\nlen?\nimport absent\nA = 1",
        "%%bash\nrm -r this is no Python",
        "%%time\nB = (7\n% 4)\nC = '''\n%kept'''\nif A:\n    !echo",
        "def broken(:",
        "def explore(mouse):\n    yield A, B, C",
        "open('tried', 'w').write(str(explore))",
    )
    explorer = load_explorer(found_in({"a.ipynb": notebook(*cells)}).explorer)
    assert next(explorer(None)) == (1, 3, "\n%kept")
    assert not Path("tried").exists()
