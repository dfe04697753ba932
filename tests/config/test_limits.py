"""A YAML file is refused past its limits."""

from pathlib import Path

import pytest

from tremaux import InputError
from tremaux.config.document import parse_document


@pytest.mark.parametrize("anchored", ["x" * 1000, "{" + "x" * 1000 + ": 1}"], ids=["value", "key"])
def test_aliases_cannot_multiply_a_long_text(anchored):
    text = f"maze: &a {anchored}\nrobot: [{'*a, ' * 1100}]"
    with pytest.raises(InputError, match="repeat more text than the limit of 1 MB"):
        parse_document(text.encode(), Path("a.yaml"), ["maze", "robot"])
