import re

import pytest

from tests.docs.reference import FOLDER, PAGES, page


@pytest.mark.parametrize("name", PAGES)
def test_a_committed_page_is_what_the_code_gives(name):
    assert (FOLDER / name).read_text("utf-8") == page(name), "run python -m tests.docs.reference"


@pytest.mark.parametrize("name", PAGES)
def test_every_key_and_name_has_a_meaning(name):
    items = [line for block in PAGES[name]() for line in block.splitlines()]
    assert [line for line in items if re.fullmatch(r" *- .*[`):]", line)] == []
