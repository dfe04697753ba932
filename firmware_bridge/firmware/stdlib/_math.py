# mypy: ignore-errors
"""`math` with what MicroPython's lacks. No file can take the place of that module itself."""

from math import *  # noqa: F403
from math import sqrt


def prod(items, start=1):
    for item in items:
        start *= item
    return start


def hypot(*sides):
    return sqrt(sum(side * side for side in sides))


def dist(a, b):
    return hypot(*[a[axis] - b[axis] for axis in range(len(a))])
