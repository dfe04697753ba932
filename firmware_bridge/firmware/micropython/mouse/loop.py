# mypy: ignore-errors
"""Ticks the firmware on time, and stops the motors if it cannot."""

import gc
import time

import machine
import micropython

from . import garbage
from .firmware import HUNG_MS, TICK_MS, Firmware
from .link import Link
from .local import LocalLink

_REBOOT_MS = 2000  # long enough to write a file to flash
_THINKING_MS = 2  # the least time between ticks, which is when the explorer runs
# The garbage of one tick, with a margin: in a command, and while the main program thinks as well.
_TICK_BYTES, _THINKING_BYTES = 5000, 12000
_TICK_CALLS = 12  # the stack that a tick and the guard need below `_interrupt`, in plain calls


class Loop:
    """Use it in a `with`, which cuts the motors however the program ends."""

    def __init__(self, board, config, is_contest):
        if config.BATTERY[0] is None:
            config.SETTINGS["battery_mv"] = config.BATTERY[1]
        link, curves = LocalLink if is_contest else Link, getattr(config, "CURVES", None)
        self.firmware = Firmware(board, config.NAME, config.SETTINGS, link, curves)
        self._board, self._watchdog, self._timers = board, None, []
        self._max_stack = _max_stack_for(_TICK_CALLS) if is_contest else 0
        self._was_too_deep = False
        self._free_bytes = self._spare_bytes = 0  # estimates, as `gc.mem_free` takes 8 ms
        self._ticked_ms = self._done_ms = time.ticks_ms()

    def __enter__(self):
        micropython.kbd_intr(-1)  # or a byte damaged into 0x03 would be Ctrl-C
        return self

    def __exit__(self, *_):
        for timer in self._timers:
            timer.deinit()
        self._board.cut()
        micropython.kbd_intr(3)

    def run(self):
        """For ever."""
        while True:
            self._tick_when_due()

    def load(self, steps):
        """Exhaust `steps`, and answer a host between them. One may take too long to drive through.

        A host that connects has the robot until a reset, so the rest waits unless it wants the
        contest's record.
        """
        firmware, link = self.firmware, self.firmware.link
        for _ in steps:
            self._tick()
            while link.has_host() and (firmware.powered() or link.busy or not link.record_wanted):
                self._tick_when_due()

    def run_from_timer(self):
        """So that the robot is steered however long its explorer thinks."""
        self._measure_heap()
        self._guard()
        self._start_timer(TICK_MS, self._interrupt, hard=False)

    def collect_garbage(self):
        """While the robot moves this waits for the end of a tick, so as to delay the next least."""
        self._spare_bytes = 0
        while self.firmware.powered():
            if self._spare_bytes:
                return
            time.sleep_ms(1)
        garbage.collect()

    def _measure_heap(self):
        """Collecting more often than the floor here allows would leave no time to think."""
        garbage.collect()
        self._free_bytes = max(gc.mem_free(), 3 * _THINKING_BYTES)

    def _guard(self):
        """A timer stops the motors if the loop hangs. The watchdog reboots if the timer does too.

        A hard interrupt runs even while the interpreter is stuck in a driver or a callback.
        """
        if not self._watchdog:
            self._start_timer(HUNG_MS // 5, self._cut_if_hung, hard=True)
            self._watchdog = machine.WDT(timeout=_REBOOT_MS)

    def _start_timer(self, period_ms, callback, hard):
        try:  # a number first, since an ESP32 before 1.25 takes every -1 for the same timer
            timer = machine.Timer(len(self._timers))
        except ValueError:  # a Pico's have none
            timer = machine.Timer(-1)
        self._timers.append(timer)
        try:
            timer.init(period=period_ms, callback=callback, hard=hard)
        except (TypeError, ValueError):  # the ESP32 has no hard ones, nor has an older MicroPython
            timer.init(period=period_ms, callback=callback)

    def _cut_if_hung(self, timer):
        if time.ticks_diff(time.ticks_ms(), self._ticked_ms) > HUNG_MS:
            self._board.cut()
            self.firmware.hung = True

    def _tick_when_due(self):
        self._guard()
        time.sleep_ms(max(TICK_MS - time.ticks_diff(time.ticks_ms(), self._ticked_ms), 0))
        self._tick()

    def _tick(self):
        self.firmware.tick(self._begin_tick())
        self._end_tick()

    def _begin_tick(self):
        """Returns the time since the last.

        The clock and the encoders are read together. A collection between them would look like a
        leap of the wheels.
        """
        was_ms, self._ticked_ms = self._ticked_ms, time.ticks_ms()
        self._board.read_encoders()
        if time.ticks_diff(time.ticks_ms(), self._ticked_ms) > 1:
            self._ticked_ms = time.ticks_ms()
            self._board.read_encoders()
        return time.ticks_diff(self._ticked_ms, was_ms)

    def _end_tick(self):
        if self._watchdog:
            self._watchdog.feed()
        if self._board.prompt_wanted:
            self._board.reboot_to_prompt()

    def _interrupt(self, timer):
        """It runs on top of the main program's stack, so it waits while that is too deep."""
        if time.ticks_diff(time.ticks_ms(), self._done_ms) < _THINKING_MS:
            return
        if micropython.stack_use() > self._max_stack:
            self._watchdog.feed()
            self._was_too_deep = True
            return
        if self._was_too_deep and self.firmware.hung and self.firmware.powered():
            print("the explorer's calls nest too deep for the robot to be steered meanwhile")
        self._was_too_deep = False
        try:
            self.firmware.tick(self._begin_tick())  # `_tick` would be one call deeper
            self._end_tick()
        except Exception as error:  # a timer's callback has no caller to catch it
            self._board.cut()
            self.firmware.hung = True
            if not isinstance(error, MemoryError):  # the planner will give up, and free the heap
                raise
        self._done_ms = time.ticks_ms()
        # Now, since a full heap would start a slower collection, and in the middle of a tick.
        if not self.firmware.powered():
            if self._spare_bytes:  # it has just stopped, and the explorer may keep more by now
                self._measure_heap()
            self._spare_bytes = 0  # planning may fill the heap, so collect as it sets off
            return
        self._spare_bytes -= _TICK_BYTES if self.firmware.link.busy else _THINKING_BYTES
        if self._spare_bytes <= 0:
            self._spare_bytes = self._free_bytes
            garbage.collect()


def _max_stack_for(calls):
    """The most of the stack that may be in use, if that many more calls are to fit."""
    levels = []
    try:
        _descend(levels)
    except RuntimeError:
        return levels[-1 - calls]


def _descend(levels):
    levels.append(micropython.stack_use())
    _descend(levels)
