"""Run by the real MicroPython: prints the heap blocks that one tick takes, at rest and driving.

Its argument is the folder of an export. The board's own reads are left out.
"""

import gc
import sys

sys.path.insert(0, sys.argv[1])
SETTINGS = __import__("config").SETTINGS
Firmware = __import__("mouse.firmware").firmware.Firmware
BLOCK_BYTES = 32 if sys.maxsize > 2**32 else 16


class Corridor:
    """Between two walls, with wheels that do just as they are asked."""

    kinds, readings, dark, has_gyro = ("infrared",) * 4, (180, 3, 3, 180), (40,) * 4, False
    counted = 0

    def nothing(self, first=None, second=None):
        return 0

    read = write = read_infrared = start_bus = read_rangers = button = drive = nothing

    def count(self, wheel):
        return self.counted

    def battery_mv(self):
        return 8000

    def load(self):
        return ""


def blocks_a_tick(ticks):
    total = 0
    for _ in range(ticks):
        board.counted += round(
            firmware._motion._forward.speed_mm_s * SETTINGS["left_counts_m"] / 1e5
        )
        firmware.link._heard_ms = firmware.now_ms
        gc.collect()
        before = gc.mem_alloc()
        firmware.tick(10)
        total += gc.mem_alloc() - before
    return round(total / ticks / BLOCK_BYTES)


board = Corridor()
firmware = Firmware(board, "test", SETTINGS)
at_rest = blocks_a_tick(50)
firmware.link.busy = True
firmware._start(["MOVE", "A", "20", "0"])
blocks_a_tick(50)
print(at_rest, blocks_a_tick(100))
assert board.counted > 1000
