import csv
from pathlib import Path
from textwrap import dedent

import pytest


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(dedent(text), encoding="utf-8")
        return name

    return write


@pytest.fixture
def bench(cli):
    """Runs a batch, and gives its outcome and the rows of its CSV file."""

    def run(*arguments, to="rows.csv"):
        ended = cli("bench", *arguments, "--csv", to)
        return ended, read_rows(Path(to))

    return run


def read_rows(path):
    if not path.exists():
        return []
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def column(rows, name):
    return [row[name] for row in rows]


def lines_in(path):
    return path.read_bytes().count(b"\n") if path.exists() else 0
