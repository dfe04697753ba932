"""Makes an explorer that draws on the global random generators repeatable."""

import random
import sys


def seed_chance(seed: int) -> None:
    """Call it before the explorer's module is loaded, which may choose a seed of its own."""
    random.seed(seed)
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(seed % 2**32)
