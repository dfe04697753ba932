from dataclasses import replace

import numpy as np
from hypothesis import strategies as st

from tremaux import Heading, Maze


@st.composite
def mazes(draw, largest=7):
    """Any walls, start, heading and goal. Many have loops, rooms, or no route."""
    width, height = draw(st.integers(1, largest)), draw(st.integers(1, largest))
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    east, north = random.random((2, width, height)) < draw(st.sampled_from([0, 0.2, 0.35, 0.5]))
    cells = st.tuples(st.integers(0, width - 1), st.integers(0, height - 1))
    return replace(
        Maze.from_edges(east, north),
        start=draw(cells),
        heading=draw(st.sampled_from(Heading)),
        goals=(draw(cells),),
    )
