"""Where an `mms:` explorer runs."""

import json
import shutil
import sys

import pytest

from tests.command import finish
from tests.programs.mms.helpers import mouse, quoted


@pytest.mark.parametrize("options", [{}, {"dir": "ada"}])
def test_a_config_runs_its_program_from_its_own_folder(cli, spawn, hook, tmp_path, options):
    (folder := tmp_path / "class" / options.get("dir", "")).mkdir(parents=True)
    shutil.copy(mouse()[1], folder / "Main.py")
    explorer = {"name": f"mms:{quoted([sys.executable, 'Main.py', 'solve'])}", **options}
    (config := tmp_path / "class" / "run.yaml").write_text(json.dumps({"explorer": explorer}))
    assert cli("run", config, "--maze", hook, "--json").json["outcome"] == "goal"
    assert finish(spawn("bench", hook, "--config", config, "--csv", "marks.csv")).code == 0
    assert ",goal," in (tmp_path / "marks.csv").read_text(encoding="utf-8")
