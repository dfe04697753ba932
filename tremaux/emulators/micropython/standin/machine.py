"""MicroPython's `machine`, as on the Pico and the ESP32."""

from collections.abc import Callable
from typing import Any

from .buses import I2C, UART
from .cpu import (
    CALL_US,
    FALLING,
    FULL,
    INPUT,
    NEVER,
    OUTPUT,
    PULLDOWN,
    PULLUP,
    RISING,
    Interrupt,
    cpu,
)

__all__ = [
    "ADC",
    "I2C",
    "PWM",
    "PWRON_RESET",
    "UART",
    "WDT",
    "WDT_RESET",
    "Pin",
    "Signal",
    "SoftI2C",
    "Timer",
    "disable_irq",
    "enable_irq",
    "freq",
    "idle",
    "lightsleep",
    "reset",
    "reset_cause",
    "soft_reset",
    "time_pulse_us",
    "unique_id",
]

SoftI2C = I2C
PWRON_RESET, WDT_RESET = 1, 3
_ADC_US = 15
_PICO_LED, _PICO_ADC_PINS = 25, (26, 27, 28, 29)
_ROOM_TEMPERATURE = 0.706 / 3.3  # what the Pico's fifth channel reads at 27 degrees


class Pin:
    IN, OUT, OPEN_DRAIN = 0, 1, 2
    PULL_UP, PULL_DOWN = 1, 2
    IRQ_FALLING, IRQ_RISING = FALLING, RISING
    _pins: dict[int, "Pin"] = {}  # noqa: RUF012

    def __new__(cls, id: Any, *args: Any, **keywords: Any) -> "Pin":
        """Each pin has one object, so that a handler can compare what it is given."""
        number = pin_number(id)
        if cls is not Pin or number not in Pin._pins:
            pin = object.__new__(cls)
            pin._open_drain = False
            return Pin._pins.setdefault(number, pin) if cls is Pin else pin
        return Pin._pins[number]

    def __init__(self, id: Any, mode: int | None = None, pull: int | None = None, **more: Any):
        self.number = pin_number(id)
        self.init(mode, pull, **more)

    def init(
        self, mode: int | None = None, pull: int | None = None, value: object = None, **more: Any
    ) -> None:
        if mode is not None and mode != -1:
            self._open_drain: bool = mode == Pin.OPEN_DRAIN
        if value is not None or self._open_drain:
            self.value(value is None or value)
        if mode == Pin.OUT:
            cpu.set_mode(self.number, OUTPUT)
        elif mode == Pin.IN or (pull and cpu.modes.get(self.number) != OUTPUT):
            pulls: dict[int | None, int] = {Pin.PULL_UP: PULLUP, Pin.PULL_DOWN: PULLDOWN}
            cpu.set_mode(self.number, pulls.get(pull, INPUT))

    def value(self, level: object = None) -> int | None:
        if level is None:
            return cpu.read(self.number)
        cpu.write(self.number, FULL if level else 0)
        if self._open_drain:
            cpu.set_mode(self.number, INPUT if level else OUTPUT)
        return None

    def on(self) -> None:
        self.value(1)

    def off(self) -> None:
        self.value(0)

    def toggle(self) -> None:
        self.value(not cpu.written(self.number))

    __call__, high, low = value, on, off

    def irq(
        self,
        handler: Callable[["Pin"], object] | None = None,
        trigger: int = FALLING | RISING,
        hard: bool = False,
        **more: Any,
    ) -> None:
        if hard and cpu.board["name"] == "esp32":
            raise TypeError("extra keyword arguments given")
        cpu.pin_interrupts.pop(self.number, None)
        if handler:
            cpu.note_read(self.number)
            cpu.pin_interrupts[self.number] = interrupt = Interrupt(handler, self, hard)
            interrupt.trigger = trigger

    def __repr__(self) -> str:
        return f"Pin({self.number})"


def pin_number(pin: Any) -> int:
    if isinstance(pin, Pin):
        return pin.number
    number = pin
    if isinstance(pin, str):
        digits = pin.lstrip("GPIO")
        names = cpu.board["labels"]
        number = int(digits) if digits.isdigit() else names.get("P" + pin, names.get(pin))
        if pin == "LED" and cpu.board["name"] == "pico":
            return _PICO_LED
    if number not in cpu.board["pins"]:
        title = cpu.board["title"]
        raise ValueError(f"invalid pin: the description's board, the {title}, has no pin {pin}")
    return int(number)


class Signal:
    def __init__(self, pin: Any, *args: Any, invert: bool = False, **keywords: Any) -> None:
        self._pin, self._invert = Pin(pin, *args, **keywords), invert

    def value(self, level: object = None) -> int | None:
        if level is None:
            return int(bool(self._pin.value()) != self._invert)
        return self._pin.value(bool(level) != self._invert)

    def on(self) -> None:
        self.value(1)

    def off(self) -> None:
        self.value(0)

    __call__ = value


class PWM:
    def __init__(self, pin: Any, freq: int | None = None, duty: int | None = None, **more: Any):
        self._pin, self._hz, self._duty, self._invert = pin_number(pin), 5000, 0, False
        self.init(freq, duty, **more)

    def init(
        self,
        freq: int | None = None,
        duty: int | None = None,
        duty_u16: int | None = None,
        duty_ns: int | None = None,
        invert: bool | None = None,
    ) -> None:
        self._invert = self._invert if invert is None else invert
        self.freq(freq)
        self.duty(duty)
        self.duty_ns(duty_ns)
        self.duty_u16(self._duty if duty_u16 is None else duty_u16)
        cpu.set_mode(self._pin, OUTPUT)

    def freq(self, hz: int | None = None) -> int:
        if hz is not None:
            if whole(hz) <= 0:
                raise ValueError("freq too small")
            self._hz = hz
        return self._hz

    def duty_u16(self, duty: int | None = None) -> int:
        if duty is not None:
            if not 0 <= whole(duty) <= FULL + 1 and cpu.board["name"] == "esp32":
                raise ValueError("duty_u16 must be from 0 to 65536")
            self._duty = duty if 0 <= duty < FULL else FULL  # a Pico takes it as unsigned
            cpu.write(self._pin, FULL - self._duty if self._invert else self._duty)
        return self._duty

    def duty(self, duty: int | None = None) -> int:
        """The ESP32's, out of 1023."""
        if duty is not None:
            if not 0 <= whole(duty) <= 1023:
                raise ValueError("duty must be from 0 to 1023")
            self.duty_u16(duty * FULL // 1023)
        return (self._duty * 1023 + FULL // 2) // FULL

    def duty_ns(self, ns: int | None = None) -> int:
        if ns is not None:
            self.duty_u16(min(whole(ns) * self._hz * FULL // 10**9, FULL))
        return self._duty * 10**9 // (self._hz * FULL)

    def deinit(self) -> None:
        cpu.write(self._pin, 0)


def whole(number: Any) -> int:
    if not isinstance(number, int):
        raise TypeError("can't convert " + type(number).__name__ + " to int")
    return number


class ADC:
    CORE_TEMP = 4
    ATTN_0DB, ATTN_2_5DB, ATTN_6DB, ATTN_11DB = range(4)
    WIDTH_9BIT, WIDTH_10BIT, WIDTH_11BIT, WIDTH_12BIT = range(9, 13)

    def __init__(self, pin: Any, **more: Any) -> None:
        self._bits = 12
        if cpu.board["name"] == "pico" and isinstance(pin, int) and 0 <= pin <= ADC.CORE_TEMP:
            self._pin = None if pin == ADC.CORE_TEMP else _PICO_ADC_PINS[pin]
            return
        self._pin = pin_number(pin)
        if self._pin not in cpu.board["analog"]:
            raise ValueError(f"pin {self._pin} has no ADC")

    def _share(self) -> float:
        cpu.spend(_ADC_US)
        return _ROOM_TEMPERATURE if self._pin is None else cpu.analog(self._pin)

    def read_u16(self) -> int:
        counts = round(self._share() * 4095)
        return counts << 4 | counts >> 8

    def read(self) -> int:
        return self.read_u16() >> 16 - self._bits

    def read_uv(self) -> int:
        return round(self._share() * 3300) * 1000

    def width(self, bits: int) -> None:
        self._bits = bits

    def atten(self, attenuation: int) -> None:
        """The full scale is always the board's 3.3 V."""


class Timer:
    ONE_SHOT, PERIODIC = 0, 1

    def __init__(self, id: int = -1, **settings: Any) -> None:
        self._interrupt: Interrupt | None = None
        if settings:
            self.init(**settings)

    def init(
        self,
        mode: int = PERIODIC,
        period: int = NEVER,
        freq: float | None = None,
        tick_hz: int = 1000,
        callback: Callable[["Timer"], object] | None = None,
        hard: bool = False,
    ) -> None:
        if hard and cpu.board["name"] == "esp32":
            raise ValueError("hard Timers are not implemented")
        self.deinit()
        if callback:
            period_us = max(int(10**6 / freq if freq else period * 10**6 / tick_hz), 10 * CALL_US)
            self._interrupt = interrupt = Interrupt(callback, self, hard)
            interrupt.due_us = cpu.now_us + period_us
            interrupt.period_us = period_us if mode == Timer.PERIODIC else 0
            cpu.timers = [timer for timer in cpu.timers if timer.due_us < NEVER] + [interrupt]
            cpu.reschedule()

    def deinit(self) -> None:
        if self._interrupt:
            self._interrupt.due_us = NEVER


class WDT:
    """The parent keeps the time, so that nothing in the program can hold the reboot off."""

    def __init__(self, id: int = 0, timeout: int = 5000) -> None:
        self._timeout_us = 1000 * timeout
        self.feed()

    def feed(self) -> None:
        cpu.spend(CALL_US)
        cpu.reboot_at(cpu.now_us + self._timeout_us)


def time_pulse_us(pin: Pin, level: int, timeout_us: int = 1000000) -> int:
    """-2 if the pulse does not begin in time, and -1 if it does not end."""
    number, level = pin.number, int(bool(level))
    cpu.spend(CALL_US)
    cpu.idle_until(cpu.now_us + timeout_us, lambda: cpu.level(number) == level)
    if cpu.level(number) != level:
        return -2
    began_us = cpu.now_us
    cpu.idle_until(began_us + timeout_us, lambda: cpu.level(number) != level)
    return -1 if cpu.level(number) == level else cpu.now_us - began_us


def disable_irq() -> int:
    was, cpu.masked = cpu.masked, True
    return int(was)


def enable_irq(state: int = 0) -> None:
    cpu.masked = bool(state)
    cpu.reschedule()


def idle() -> None:
    cpu.sleep(100)


def lightsleep(milliseconds: int = NEVER) -> None:
    cpu.sleep(1000 * milliseconds)


def reset() -> None:
    cpu.reboot_at(cpu.now_us)
    cpu.masked = True
    cpu.idle_until(NEVER)


soft_reset = reset


def reset_cause() -> int:
    return WDT_RESET if cpu.board["rebooted"] else PWRON_RESET


def freq(hz: int | None = None) -> int:
    return 125_000_000


def unique_id() -> bytes:
    return b"tremaux0"
