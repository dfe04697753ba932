import sys

import pytest

from tremaux.programs.loading import load_module

IMPORTS = {
    "at the top": "from kit_a import value",
    "through another": "from kit_b import value",
    "from a package": "from kit_c import inner\nvalue = inner.value",
    "during a run": "def value():\n    import kit_a\n    return kit_a.value()",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "kit_b.py").write_text("from kit_a import value")
    (tmp_path / "kit_c").mkdir()
    yield
    for name in [name for name in sys.modules if name.startswith("kit_")]:
        del sys.modules[name]


def edit(folder, number):
    for name in "kit_a.py", "kit_c/inner.py":
        (folder / name).write_text(f"value = lambda: {number}")


@pytest.mark.parametrize("source", ["kit_mine.py", "kit_mine"])
@pytest.mark.parametrize("way", IMPORTS)
def test_an_edited_helper_is_imported_again(way, source, tmp_path):
    (tmp_path / "kit_mine.py").write_text(IMPORTS[way])
    for number in 1, 22, 333:
        edit(tmp_path, number)
        assert load_module(source, "explorer").value() == number


def test_a_helper_that_is_unchanged_keeps_its_state(tmp_path):
    (tmp_path / "kit_mine.py").write_text(IMPORTS["at the top"])
    edit(tmp_path, 1)
    first, second = (load_module("kit_mine.py", "explorer").value for _ in range(2))
    assert first is second
