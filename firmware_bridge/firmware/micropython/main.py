# mypy: ignore-errors
"""MicroPython runs this at power-on. Hold the robot's button down then to get the prompt."""

import time

import config
import machine
import micropython
from mouse.board import Board
from mouse.firmware import HUNG_MS, TICK_MS, Firmware

REBOOT_MS = 2000  # long enough to write a file to flash


def run(board):
    if config.BATTERY[0] is None:
        config.SETTINGS["battery_mv"] = config.BATTERY[1]
    firmware = Firmware(board, config.NAME, config.SETTINGS)
    ticked_ms = time.ticks_ms()

    def cut_if_hung(timer):
        if time.ticks_diff(time.ticks_ms(), ticked_ms) > HUNG_MS:
            board.cut()
            firmware.hung = True

    # The timer stops the motors if the loop hangs. The watchdog reboots if the timer does too.
    try:
        timer = machine.Timer(-1)
    except ValueError:  # the ESP32 has only numbered timers
        timer = machine.Timer(0)
    try:
        # A hard interrupt runs even while the interpreter is stuck in a driver or a callback.
        timer.init(period=HUNG_MS // 5, callback=cut_if_hung, hard=True)
    except (TypeError, ValueError):  # the ESP32 has none, nor has an older MicroPython
        timer.init(period=HUNG_MS // 5, callback=cut_if_hung)
    watchdog = machine.WDT(timeout=REBOOT_MS)

    while True:
        time.sleep_ms(max(TICK_MS - time.ticks_diff(time.ticks_ms(), ticked_ms), 0))
        now_ms = time.ticks_ms()
        dt_ms, ticked_ms = time.ticks_diff(now_ms, ticked_ms), now_ms
        firmware.tick(dt_ms)
        watchdog.feed()


def main():
    board = Board(config)
    if board.button():
        return
    micropython.kbd_intr(-1)  # or a byte damaged into 0x03 would be Ctrl-C
    try:
        run(board)
    finally:
        board.cut()
        micropython.kbd_intr(3)


main()
