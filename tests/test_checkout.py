"""Where git makes no symlinks, it writes each as a text file that holds its target."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LINKED = ("robot", "sim", "firmware_bridge", "configs")


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    root = tmp_path_factory.mktemp("checkout")
    for name in LINKED:
        shutil.copytree(ROOT / name, root / name)
    shutil.copytree(
        ROOT / "tremaux",
        root / "tremaux",
        ignore=lambda folder, _: LINKED if Path(folder) == ROOT / "tremaux" else (),
    )
    for name in LINKED:
        (root / "tremaux" / name).write_text(f"../{name}")
    return root


@pytest.mark.parametrize("editable", [False, True], ids=["at the root", "editable install"])
def test_the_demo_runs_without_symlinks(checkout, tmp_path, editable):
    (tmp_path / "robot.py").write_text("raise SystemExit('shadowed')")
    program = "import tremaux.cli, tremaux.sim as s; print(s.__file__); tremaux.cli.main(['run'])"
    ran = subprocess.run(
        [sys.executable, "-c", program],
        cwd=tmp_path if editable else checkout,
        env=os.environ | {"PYTHONPATH": str(checkout) * editable},
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    assert ran.returncode == 0, ran.stderr
    assert Path(os.fsdecode(ran.stdout.splitlines()[0])) == checkout / "sim" / "__init__.py"


def test_importing_the_package_loads_no_pydantic():
    program = "import sys, tremaux; sys.exit('pydantic' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
