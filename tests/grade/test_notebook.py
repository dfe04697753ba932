import json

import pytest

from tremaux.grade.notebook import read_notebook


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_notebook_is_read_however_it_was_saved(tmp_path, encoding):
    cells = [{"cell_type": "code", "source": ["name = 'Zoë'\n", "x = 1"]}]
    (path := tmp_path / "a.ipynb").write_text(
        json.dumps({"cells": cells}, ensure_ascii=False), encoding
    )
    assert read_notebook(path).cells == [("a.ipynb, code cell 1", "name = 'Zoë'\nx = 1")]
