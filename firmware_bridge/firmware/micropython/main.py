# mypy: ignore-errors
"""MicroPython runs this at power-on. Hold the robot's button down then to get the prompt."""

import time

import config
import machine
import micropython
from mouse.board import Board
from mouse.firmware import HUNG_MS, TICK_MS, Firmware
from mouse.link import Link
from mouse.local import LocalLink

# The export sets this, so that a contest.py left on the board by an earlier copy starts nothing.
CONTEST = False
REBOOT_MS = 2000  # long enough to write a file to flash
THINKING_MS = 2  # the least time between ticks, which is when the explorer runs


def run(board, contest):
    if config.BATTERY[0] is None:
        config.SETTINGS["battery_mv"] = config.BATTERY[1]
    link, curves = LocalLink if contest else Link, getattr(config, "CURVES", None)
    firmware = Firmware(board, config.NAME, config.SETTINGS, link, curves)
    ticked_ms = done_ms = time.ticks_ms()

    def cut_if_hung(timer):
        if time.ticks_diff(time.ticks_ms(), ticked_ms) > HUNG_MS:
            board.cut()
            firmware.hung = True

    # The timer stops the motors if the loop hangs. The watchdog reboots if the timer does too.
    # A hard interrupt runs even while the interpreter is stuck in a driver or a callback.
    guard = start_timer(0, HUNG_MS // 5, cut_if_hung, hard=True)  # noqa: F841
    watchdog = machine.WDT(timeout=REBOOT_MS)

    def tick():
        nonlocal ticked_ms
        now_ms = time.ticks_ms()
        dt_ms, ticked_ms = time.ticks_diff(now_ms, ticked_ms), now_ms
        firmware.tick(dt_ms)
        watchdog.feed()
        if board.prompt_wanted:
            board.reboot_to_prompt()

    def interrupt(timer):
        nonlocal done_ms
        if time.ticks_diff(time.ticks_ms(), done_ms) < THINKING_MS:
            return
        try:
            tick()
        except Exception as error:  # a timer's callback has no caller to catch it
            board.cut()
            firmware.hung = True
            if not isinstance(error, MemoryError):  # the planner will give up, and free the heap
                raise
        done_ms = time.ticks_ms()

    while not contest:
        time.sleep_ms(max(TICK_MS - time.ticks_diff(time.ticks_ms(), ticked_ms), 0))
        tick()

    # Control runs from a timer, so the robot is steered however long its explorer thinks.
    ticker = start_timer(1, TICK_MS, interrupt, hard=False)
    try:
        contest.compete(contest.PLAN, firmware, board, config.BUTTON is not None, time.sleep_ms)
    finally:
        ticker.deinit()


def start_timer(number, period_ms, callback, hard):
    try:
        timer = machine.Timer(-1)
    except ValueError:  # the ESP32 has only numbered timers
        timer = machine.Timer(number)
    try:
        timer.init(period=period_ms, callback=callback, hard=hard)
    except (TypeError, ValueError):  # the ESP32 has no hard ones, nor has an older MicroPython
        timer.init(period=period_ms, callback=callback)
    return timer


def main():
    board = Board(config)
    if board.rebooted_for_prompt() or board.button():
        return
    # Importing the contest takes longer than the watchdog allows, so it comes first.
    contest = __import__("contest") if CONTEST else None
    micropython.kbd_intr(-1)  # or a byte damaged into 0x03 would be Ctrl-C
    try:
        run(board, contest)
    finally:
        board.cut()
        micropython.kbd_intr(3)


main()
