"""Makes an explorer that draws on the global random generators repeatable."""

import random
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from tremaux.log import Log


def set_seed(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed % 2**32)


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed `random` and NumPy within the block, and then restore the caller's state.

    Enter it before the explorer's module is loaded, which may choose a seed of its own.
    """
    python_state, numpy_state = random.getstate(), np.random.get_state()
    set_seed(seed)
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)


def seed_of(log: Log) -> int | None:
    """The seed that a logged run had. A run from `tremaux.run` has none, and logs no robot."""
    robot = log.config.get("robot")
    if not isinstance(robot, dict):
        return None
    return seed if isinstance(seed := robot.get("seed"), int) else 0
