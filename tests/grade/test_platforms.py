"""Each learning platform's export gives a row for each student, with their files' own names."""

from pathlib import Path

import pytest

from tests.grade.conftest import GOOD, unpack, write_all, zipped
from tremaux.grade.submissions import find_submissions

STAMP, LATER = "attempt_2026-11-02-14-03-11", "attempt_2026-11-03-09-00-00"
RECEIPT = f"""Name: Ada (Countess) Lovelace (a_love)\r
Files:\r
\tOriginal filename: né mouse.py\r
\tFilename: Lab_3_a_love_{STAMP}_n%e9 mouse.py\r
"""
# Each file's content is its place in the list.
EXPORTS = {
    "canvas": (
        "lovelaceada_101_9001_my_mouse.py, lovelaceada_101_9002_helper.py, "
        "lovelaceada_101_9003_lab_3_4_report.pdf, turingalan_LATE_102_9004_my_mouse.py, "
        "hopper_103_text.html, roster.csv, zoe.py",
        {
            "hopper": {},
            "lovelaceada": {"my_mouse.py": 0, "helper.py": 1, "lab_3_4_report.pdf": 2},
            "turingalan": {"my_mouse.py": 3},
            "zoe": {"zoe.py": 6},
        },
    ),
    "canvas, sent again": (
        "ada_101_10002_my_mouse-2.py, ada_101_9001_my_mouse.py, ada_101_9003_helper-1.py, "
        "ada_101_9004_map-1.csv, ada_101_9005_flood.c, ada_101_9006_flood-1.c",
        {"ada": {"my_mouse.py": 0, "helper.py": 2, "map.csv": 3, "map-1.csv": 3, "flood.c": 5}},
    ),
    "canvas, namesakes and anonymous": (
        "liwei_7_1_m.py, liwei_8_2_m.py, anon_aB3x9_3_m.py, LATE_anon_12345_4_m.py",
        {
            "anon_12345": {"m.py": 3},
            "anon_aB3x9": {"m.py": 2},
            "liwei_7": {"m.py": 0},
            "liwei_8": {"m.py": 1},
        },
    ),
    "canvas, digits in names": (
        "s_1_1009_5013_m.py, s_1_1009_5014_h.py, s_2_1010_5015_m.py, lee_1011_5016_2026_11_m.py",
        {"lee": {"2026_11_m.py": 3}, "s_1": {"m.py": 0, "h.py": 1}, "s_2": {"m.py": 2}},
    ),
    "blackboard": (
        f"Lab_3_ada_{STAMP}.txt, Lab_3_ada_{STAMP}_old.py, Lab_3_ada_{LATER}_my_mouse.py, "
        f"Lab_3_ada_{LATER}_notes.txt, Lab_3_a_turing_{STAMP}_m.py, Lab_3_bo_{STAMP}.txt",
        {"a_turing": {"m.py": 4}, "ada": {"my_mouse.py": 2, "notes.txt": 3}, "bo": {}},
    ),
    "moodle": (
        "Ada Lovelace_11_assignsubmission_file/m.py, Ada Lovelace_11_assignsubmission_file/a/b.py, "
        "Ada Lovelace_11_assignsubmission_onlinetext/onlinetext.html, "
        "Li Wei_12_assignsubmission_file_/m.py, Li Wei_13_assignsubmission_file_/m.py",
        {
            "Ada Lovelace": {"m.py": 0, "a/b.py": 1, "onlinetext.html": 2},
            "Li Wei_12": {"m.py": 3},
            "Li Wei_13": {"m.py": 4},
        },
    ),
    "moodle, without folders": (
        "Zoë_11_assignsubmission_file_my_mouse.py, Zoë_11_assignsubmission_file_helper.py, "
        "Default team_assignsubmission_file_m.py",
        {"Default team": {"m.py": 2}, "Zoë": {"my_mouse.py": 0, "helper.py": 1}},
    ),
    "moodle, one student": (
        "Ada_1_assignsubmission_file/a/m.ipynb, Ada_1_assignsubmission_file/b/m.ipynb",
        {"Ada": {"a/m.ipynb": 0, "b/m.ipynb": 1}},
    ),
}


def handed_in(source):
    """Each student's files, with their content."""
    students = {}
    for each in find_submissions(Path(source), print):
        folder = Path(f"copy of {source}", each.student)
        assert not unpack(each, folder)
        files = filter(Path.is_file, folder.rglob("*"))
        students[each.student] = {f.relative_to(folder).as_posix(): f.read_text() for f in files}
    return students


@pytest.mark.parametrize("wrapper", ["", "Week 4/"])
@pytest.mark.parametrize("export", EXPORTS)
def test_files_are_grouped_by_student_under_their_own_names(export, wrapper):
    names, students = EXPORTS[export]
    files = {wrapper + name: str(place) for place, name in enumerate(names.split(", "))}
    expected = {s: {name: str(place) for name, place in own.items()} for s, own in students.items()}
    write_all(".", {"class.zip": zipped(files)})
    assert handed_in("class.zip") == handed_in(write_all("unzipped", files)) == expected


def test_a_blackboard_receipt_names_the_user_and_the_files():
    files = {f"Lab_3_a_love_{STAMP}.txt": RECEIPT, f"Lab_3_a_love_{STAMP}_n%e9 mouse.py": "mine"}
    assert handed_in(write_all("class", files)) == {"a_love": {"né mouse.py": "mine"}}


@pytest.mark.parametrize(
    "names",
    [
        "lab_3_2026_ann lab_3_2026_bo",
        "ann_2026_11_lab bo_2026_11_lab",
        "ann bo cy_1_2_final",
        "hw_4_50017_ann hw_4_50018_bo",
    ],
)
def test_names_that_only_look_like_canvas_are_left_alone(names):
    files = {f"{name}.py": "" for name in names.split()}
    assert list(handed_in(write_all("class", files))) == names.split()


@pytest.mark.parametrize("owner", ["ann_42", "ann_2001", "ann_LATE_7"])
def test_a_single_canvas_student_may_have_any_id(owner):
    files = {f"{owner}_501_my_mouse.py": GOOD, f"{owner}_502_helper.py": ""}
    assert handed_in(write_all("class", files)) == {"ann": {"my_mouse.py": GOOD, "helper.py": ""}}


def test_helpers_are_found_in_zips_and_are_fresh_for_each_maze(grade, no_judge_process):
    counts = "    runs.append(1)\n    assert runs == [1]\n    visits = {}"
    mouse = "from lib.helper import runs\n" + GOOD.replace("    visits = {}", counts)
    helper = {"lib/helper.py": "runs = []"}
    files = {
        "ada_101_1_lab.zip": zipped({"src/my_mouse.py": mouse, **helper}),
        "bo_102_2_my_mouse.py": mouse,
        "bo_102_3_lib.zip": zipped(helper),
        "cy_103_4_my_mouse.py": GOOD.replace(
            "    visits = {}", f"    from h import runs\n{counts}"
        ),
        "cy_103_5_h.py": "runs = []",
        "di_104_6_lab.zip": zipped({"lib/m.py": mouse.replace("lib.", "."), **helper}),
    }
    _, rows = grade(files, "wilson:3:2", "-j", 1)
    assert [row["mark"] for row in rows.values()] == ["100"] * 4


def test_an_export_is_graded_with_each_students_helpers(grade, no_judge_process):
    files = {
        "ada_101_1_my_mouse-1.py": f"from helper import N\nassert N == 1\n{GOOD}",
        "ada_101_2_helper-1.py": "N = 1",
        "ada_101_3_report.pdf": "",
        "alan_LATE_102_4_report.pdf": "",
    }
    _, rows = grade(files, "wilson:3:1", "-j", 1)
    assert {name: row["mark"] for name, row in rows.items()} == {"ada": "100", "alan": "0"}
    assert "my_mouse-1.py was graded as my_mouse.py" in rows["ada"]["notes"]
    assert "late" in rows["alan"]["notes"] and "report.pdf" in rows["alan"]["problem"]
