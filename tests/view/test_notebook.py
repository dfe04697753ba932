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
