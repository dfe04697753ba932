# mypy: ignore-errors
"""MicroPython runs this at power-on. Hold the robot's button down then to get the prompt."""

import time

import config
from mouse.board import Board
from mouse.loop import Loop

# The export sets this, so that a contest.py left on the board by an earlier copy starts nothing.
CONTEST = False

# This is not in a function, since a contest needs nearly every call that a Pico's stack can hold.
board = Board(config)
if not (board.rebooted_for_prompt() or board.button()):
    with Loop(board, config, CONTEST) as loop:
        if not CONTEST:
            loop.run()
        loop.load(__import__("preload").STEPS)
        from contest import PLAN, compete

        loop.run_from_timer()
        has_button = config.BUTTON is not None
        compete(PLAN, loop.firmware, board, has_button, time.sleep_ms, loop.collect_garbage)
