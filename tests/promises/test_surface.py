import importlib
from pathlib import Path

import pytest

from tests.promises.surface import MODULES, surface

HERE = Path(__file__).parent


def test_the_public_surface_is_the_pinned_one():
    pinned, found = set((HERE / "surface.txt").read_text("utf-8").splitlines()), surface()
    if "tremaux.gym" not in MODULES:
        pinned = {line for line in pinned if not line.startswith("python   tremaux.gym.")}
    assert sorted(pinned - found) == [], "users' programs rely on these"
    assert sorted(found - pinned) == [], "these would be kept for good: pin them if that is meant"


@pytest.mark.parametrize("module", MODULES)
def test_the_api_page_has_every_public_name(module):
    page = (HERE.parents[1] / "docs" / "reference" / "api.md").read_text("utf-8")
    assert [
        name for name in importlib.import_module(module).__all__ if f"`{name}" not in page
    ] == []
