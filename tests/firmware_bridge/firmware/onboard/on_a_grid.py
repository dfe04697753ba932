"""Run by the real MicroPython in an exported folder: its contest, with a grid for motors.

The real firmware is loaded, to take its share of the heap. It reads the maze's wall
masks, as a hex digit for each cell, and on a second line any stored record in hex. The arguments
are the commands that go wrong, such as `20:stall`, `20:reset`, `20:slip`, `20:misread`, `20:hold`
(the button) or `680mm/s:stall`. With `680mm/s:spin` that run ends facing aside. It prints each
record that is saved. With the argument `0:calls` it prints how deep it waits for a tick.
"""

import binascii
import gc
import sys

import micropython

sys.path[:] = ["", "lib"]
sys.modules["machine"] = sys
board_code = __import__("mouse.board")
firmware = __import__("mouse.firmware", None, None, ["*"])
local = __import__("mouse.local", None, None, ["*"])
contest = __import__("contest")
del sys.modules["machine"]

STEPS = (0, 1), (1, 0), (0, -1), (-1, 0)
TURNS = {6: (1, 1), 8: (2, 2), 10: (2, 2, 2)}
MASKS, WIDTH = sys.stdin.readline(), contest.PLAN.brief.size[0]
STORED = binascii.unhexlify(sys.stdin.readline())
MISHAPS = dict(argument.split(":") for argument in sys.argv[1:])
TOP = micropython.stack_use()
CALL = (lambda: micropython.stack_use())() - TOP


class Reset(BaseException):
    pass


class Grid:
    """The board, the firmware and its link in one. Whoever stands by it presses the button."""

    record_wanted = racing = False
    reply, record, codes = "", b"", b""
    now_ms = commands = presses = held_until_ms = 0

    def __init__(self):
        self.link = self

    def describe(self):
        return ["name=grid", "see=LAR", "speed=800", "curve"]

    def begin_race(self):
        self.racing, self.heading = True, 0
        self.x, self.y = contest.PLAN.brief.start

    def wall(self, turn):
        return int(MASKS[self.y * WIDTH + self.x], 16) >> (self.heading + turn) % 4 & 1

    def submit(self, command):
        if "0" in MISHAPS:
            print("calls", round((micropython.stack_use() - TOP) / CALL))
        self.commands += 1
        mishap, words, done = MISHAPS.get(str(self.commands)), command.split(), 0
        mishap = mishap or MISHAPS.get(words[-1] + "mm/s")
        if mishap == "hold":
            self.held_until_ms, mishap = self.now_ms + 6000, "stall"
        if mishap == "reset":
            raise Reset
        self.reply = "OK"
        if words[0] == "PATH":
            self.codes = self.codes[: int(words[1])] + bytes(map(int, words[2:]))
        elif words[0] == "RUN":
            mishap = self.run() or mishap
            if mishap == "spin":
                self.heading += 1
        elif words[0] in ("MOVE", "CURVE"):
            self.heading = (self.heading + "LARB".index(words[1]) - 1) % 4
            if mishap == "slip":
                self.heading = next(h % 4 for h in range(self.heading + 1, 9) if self.is_open(h))
            while done < int(words[2]) and not self.wall(0):
                self.x, self.y = self.x + STEPS[self.heading][0], self.y + STEPS[self.heading][1]
                done += 1
            self.reply = "OK" if done == int(words[2]) else "ERR blocked"
        self.now_ms += 100 + 200 * done
        left = self.wall(3) ^ (mishap == "misread")
        self.reply += f" {done} {left}{self.wall(0)}{self.wall(1)}{'0' if done else '?'} ms"
        if mishap in ("stall", "button", "obstacle"):
            self.reply = "ERR " + mishap

    def run(self):
        """A turn is its corners, with whatever straight it has on each side."""
        halves = 0
        for code in self.codes:
            turn = 2 if code == 3 else code % 2 * 2 - 1
            parts = [code - 64] if code >= 64 else [0, 0] if code < 6 else TURNS[code & ~1]
            for place, part in enumerate(parts):
                self.heading = (self.heading + turn * bool(place)) % 4
                for halves in range(halves + 1, halves + 1 + part):  # noqa: B020
                    if halves % 2:
                        if self.wall(0):
                            return "obstacle"
                        self.x += STEPS[self.heading][0]
                        self.y += STEPS[self.heading][1]
        self.now_ms += 100 * halves
        return None

    def is_open(self, heading):
        return not self.wall(heading - self.heading)

    def button(self):
        if self.record[-1:] == b"\x04" or self.presses > 20:
            raise SystemExit
        self.presses += self.now_ms % 1000 < 10
        if self.now_ms < self.held_until_ms:
            return self.now_ms > self.held_until_ms - 4000
        return self.now_ms % 1000 >= 500

    def sleep_ms(self, duration_ms):
        self.now_ms += duration_ms

    def load_record(self):
        return self.record or STORED

    def save_record(self, record):
        self.record = record
        local.LocalLink(sys.stdout.write, None, None).print_record(record)

    def powered(self):
        return False

    is_covered = has_host = powered


grid = Grid()
gc.collect()
print("loaded", gc.mem_alloc())
while True:
    try:
        contest.compete(contest.PLAN, grid, grid, True, grid.sleep_ms)
    except Reset:
        print("reset")
