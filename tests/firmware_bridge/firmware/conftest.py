from contextlib import ExitStack

import pytest

from tests.firmware_bridge.firmware.bench import FIRMWARES, Bench


@pytest.fixture(params=FIRMWARES)
def firmware(request):
    return request.param


@pytest.fixture
def bench_in(firmware, tmp_path):
    """Makes a bench with that firmware in a maze, its link already open."""
    with ExitStack() as stack:

        def make(maze, **profile):
            bench = Bench.build(firmware, maze, tmp_path, **profile)
            stack.callback(bench.board.close)
            bench.greet()
            return bench

        yield make
