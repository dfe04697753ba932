import shutil
import subprocess

import pytest

from tests.programs.mms.helpers import HOOK, PROGRAMS


@pytest.fixture(scope="session")
def flood_in_c(tmp_path_factory):
    if not (compiler := shutil.which("cc") or shutil.which("gcc")):
        pytest.skip("there is no C compiler")
    program = tmp_path_factory.mktemp("c") / "flood.exe"
    subprocess.run([compiler, "-O2", "-o", program, PROGRAMS / "flood.c"], check=True)
    return program


@pytest.fixture
def hook(tmp_path):
    (path := tmp_path / "hook.txt").write_text(HOOK)
    return path


@pytest.fixture
def host(cli, hook):
    """`tremaux mms host` in the hook maze."""
    return lambda program, *flags: cli("mms", "host", "--maze", hook, *flags, "--", *program)
