# mypy: ignore-errors
"""A `repr` of bounded length."""

import builtins


def repr(value):
    text = builtins.repr(value)
    return text if len(text) <= 60 else text[:57] + "..."
