import io
import json
import re
import zipfile
from contextlib import closing
from functools import cache
from pathlib import Path
from textwrap import dedent

import pytest

from tests.bench.conftest import read_rows
from tremaux.grade import classroom
from tremaux.grade.entries import Files
from tremaux.grade.finder import find_work
from tremaux.grade.sandbox import open_sandbox
from tremaux.grade.scheme import Scheme
from tremaux.grade.unpack import Unpacker

DOCS = Path(__file__).parents[2] / "docs"
GOOD = """\
def explore(mouse):
    visits = {}
    while True:
        visits[mouse.cell] = visits.get(mouse.cell, 0) + 1
        yield min(mouse.exits, key=lambda side: visits.get(mouse.neighbour(side), 0))
"""


def good_but(each_move):
    lines = GOOD.replace("    while True:\n", f"    while True:\n        {each_move}\n")
    return f"import gc, os, sys, time, tremaux\n{lines}"


def first_explorer_of_the_manual():
    guide = (DOCS / "guides/first-explorer.md").read_text("utf-8")
    return re.search(r"```python\n(.*?)```", guide, re.S)[1]


def notebook(*cells):
    code = [{"cell_type": "code", "source": dedent(c).splitlines(keepends=True)} for c in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# Mine"}, *code]})


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            info = name if isinstance(name, zipfile.ZipInfo) else zipfile.ZipInfo(name)
            archive.writestr(info, content, method)
    return data.getvalue()


def write_all(folder, files):
    for name, content in files.items():
        (path := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(folder)


def unpack(submission, folder, limit_mb=1):
    """Returns the problems."""
    with closing(Files(submission.source)) as files:
        (unpacker := Unpacker(limit_mb)).unpack(submission, files, Path(folder))
    return unpacker.problems


def found_in(files, **scheme):
    return find_work(write_all("work", files).resolve(), Scheme(**scheme))


@cache
def why_unconfinable():
    with open_sandbox(Scheme()) as sandbox:
        return sandbox.why_unenforceable()


def where_needed():
    """The flag without which this system would ask."""
    return ["--unconfined"] * bool(why_unconfinable())


@pytest.fixture
def confinable():
    if why := why_unconfinable():
        pytest.skip(f"this system cannot confine a process: {why}")


@pytest.fixture
def no_judge_process(monkeypatch):
    """Saves the time that one takes to start."""
    monkeypatch.setattr(classroom, "_examine", lambda _, make, each: make()(each))


def by_student(path):
    return {row["student"]: row for row in read_rows(Path(path))}


@pytest.fixture
def grade(cli):
    """Grades these files, and gives the outcome and each student's row."""

    def run(files, *arguments, scheme="version: 1"):
        write_all(".", {"scheme.yaml": scheme})
        outputs = "--scheme", "scheme.yaml", "--csv", "marks.csv", "--overwrite"
        ended = cli("grade", write_all("class", files), *arguments, *outputs, *where_needed())
        return ended, by_student("marks.csv")

    return run
