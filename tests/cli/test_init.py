import subprocess
import sys

import pytest


def python(*arguments, cwd=None):
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=300)


def test_the_starter_tests_pass_and_notice_a_changed_explorer(cli, tmp_path):
    assert cli("init", "my mouse").code == 0
    folder = tmp_path / "my mouse"
    assert "5 passed" in python("-m", "pytest", "-W", "error", "my mouse", cwd=tmp_path).stdout

    source = folder / "my_mouse.py"
    source.write_text(source.read_text().replace("fresh[0]", "fresh[-1]"))
    assert "1 failed, 4 passed" in python("-m", "pytest", cwd=folder).stdout
    again = cli("run", folder / "tremaux.yaml", "--log", folder / "recorded.jsonl", "--overwrite")
    assert again.code == 0
    assert "1 passed" in python("-m", "pytest", "-k", "replays", cwd=folder).stdout


@pytest.mark.parametrize("name", ["my_mouse.py", "recorded.jsonl"])
def test_it_overwrites_nothing(cli, tmp_path, name):
    (tmp_path / name).write_text("mine")
    assert cli("init").code == 2
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "mine")]


def test_the_checks_need_neither_pytest_nor_gymnasium():
    ended = python(
        "-c",
        "import sys; sys.modules.update(pytest=None, gymnasium=None)\n"
        "from tremaux.testing import check_explorer\n"
        "check_explorer('flood', count=2); print('checked')\n"
        "import tremaux.gym",
    )
    assert ended.stdout == "checked\n" and 'pip install ".[rl]"' in ended.stderr
