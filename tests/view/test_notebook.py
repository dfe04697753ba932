"""Notebooks, run by a real Jupyter kernel."""

import base64
import io
import re
from pathlib import Path

import pytest
from PIL import Image

nbclient = pytest.importorskip("nbclient", reason="the dev extra has Jupyter")
nbformat = pytest.importorskip("nbformat")

STARTER = Path(__file__).parents[2] / "examples" / "starter.ipynb"


def outputs_of(notebook):
    nbclient.NotebookClient(notebook, timeout=300, startup_timeout=300).execute()
    return [cell.outputs for cell in notebook.cells if cell.cell_type == "code"]


def test_the_starter_runs_in_an_empty_folder_and_each_replay_has_a_picture(tmp_path):
    outputs = [output for cell in outputs_of(nbformat.read(STARTER, 4)) for output in cell]
    printed = "".join(output.get("text", "") for output in outputs)
    assert printed.count("Reached the goal") == 2 and "It passed." in printed
    assert "stderr" not in [output.get("name") for output in outputs]
    assert list(tmp_path.iterdir()) == []
    assert "| S " in next(
        o.data["text/plain"] for o in outputs if "image/svg+xml" in o.get("data", {})
    )

    replays = [o.data for o in outputs if "<iframe" in o.get("data", {}).get("text/html", "")]
    assert len(replays) == 2
    for replay in replays:
        untrusted = re.sub(r"<(iframe|style).*?</\1>", "", replay["text/html"], flags=re.S)
        png = base64.b64decode(re.search(r'<img .*src="data:image/png;base64,(.*?)"', untrusted)[1])
        assert png == base64.b64decode(replay["image/png"])
        assert len(Image.open(io.BytesIO(png)).getcolors(2**24)) > 10


BROKEN = """\
import statistics, tremaux
from tremaux.view import show, watch
maze = tremaux.generate_maze("contest", 6)
def explore(mouse):
    yield mouse.exits[0]
    statistics.mean([] if 1 < 2 else "<b>")
"""


def test_an_explorers_error_shows_its_line_and_traceback_and_a_used_log_gets_python_advice():
    cells = [
        BROKEN,
        "print(tremaux.run(explore, maze, log='run.jsonl').message)",
        "tremaux.run(explore, maze)",
        "show(watch('flood', maze), watch(explore, maze))",
        "try: tremaux.run(explore, maze, log='run.jsonl')\nexcept ValueError as e: print(e)",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    printed, result, view, again = (cell[0] for cell in outputs_of(notebook)[1:])
    assert "line 6, in explore" in printed.text
    for shown in result.data["text/plain"], view.data["text/html"].partition("<iframe")[0]:
        assert "line 6, in explore" in shown and "statistics.mean([] if" in shown
        assert "loop.py" not in shown
    assert "<b>" not in view.data["text/html"]
    assert "delete it first" in again.text and "--overwrite" not in again.text
