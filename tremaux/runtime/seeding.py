"""Makes an explorer that draws on the global random generators repeatable."""

import random
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np


def seed_chance(seed: int) -> None:
    """Call it before the explorer's module is loaded, which may choose a seed of its own."""
    random.seed(seed)
    np.random.seed(seed % 2**32)


@contextmanager
def seeded_chance(seed: int) -> Iterator[None]:
    """Seeds them for a while, and then puts them back as the caller had them."""
    pythons, numpys = random.getstate(), np.random.get_state()
    seed_chance(seed)
    try:
        yield
    finally:
        random.setstate(pythons)
        np.random.set_state(numpys)
