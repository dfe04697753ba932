import pytest

from tests.docs.reference import FOLDER, PAGES, page


@pytest.mark.parametrize("name", PAGES)
def test_a_committed_page_is_what_the_code_gives(name):
    assert (FOLDER / name).read_text("utf-8") == page(name), "run python -m tests.docs.reference"
