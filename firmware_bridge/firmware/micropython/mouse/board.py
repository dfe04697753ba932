# ruff: noqa: PTH104, PTH123  (MicroPython has no pathlib)
"""The pins of a MicroPython board. To use other sensors or drivers, change this file alone."""

import os
import select
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:  # MicroPython's own modules have no types to check against
    from typing import Any

    machine: Any
    time: Any
else:
    import time

    import machine

_PWM_HZ = 20000
_FULL = 65535
_EMITTER_US = 100  # for a phototransistor to settle
_SETTINGS_FILE = "settings.json"
_MAX_READ = 64  # in one tick, so that a flood of bytes cannot starve the control loop
# The change in count, indexed by the encoder's last two bits and then its new two.
_STEPS = (0, 1, -1, 0, -1, 0, 0, 1, 1, 0, 0, -1, 0, -1, 1, 0)


class Motor:
    def __init__(self, driver: str, pins: "tuple[int, int]") -> None:
        if driver not in ("pwm_dir", "two_pwm"):
            raise ValueError("MOTOR_DRIVER must be pwm_dir or two_pwm")
        self._two_pwm = driver == "two_pwm"
        first, second = [machine.Pin(pin, machine.Pin.OUT, value=0) for pin in pins]
        self._first = machine.PWM(first, freq=_PWM_HZ, duty_u16=0)
        self._second = machine.PWM(second, freq=_PWM_HZ, duty_u16=0) if self._two_pwm else second

    def drive(self, duty: float) -> None:
        level = int(abs(duty) * _FULL)
        if not level:
            self.cut()
        elif self._two_pwm:  # braking between pulses keeps speed in step with duty
            self._first.duty_u16(_FULL if duty > 0 else _FULL - level)
            self._second.duty_u16(_FULL - level if duty > 0 else _FULL)
        else:
            self._second.value(duty < 0)
            self._first.duty_u16(level)

    def cut(self) -> None:
        """Safe in an interrupt: it allocates nothing."""
        if self._two_pwm:
            self._first.duty_u16(_FULL)
            self._second.duty_u16(_FULL)
        else:
            self._first.duty_u16(0)


class Encoder:
    def __init__(self, pins: "tuple[int, int]") -> None:
        self._a, self._b = [machine.Pin(pin, machine.Pin.IN, machine.Pin.PULL_UP) for pin in pins]
        self._state = self._a.value() << 1 | self._b.value()
        self.count = 0
        both_edges = machine.Pin.IRQ_RISING | machine.Pin.IRQ_FALLING
        for pin in self._a, self._b:
            try:
                pin.irq(self._edge, both_edges, hard=True)
            except TypeError:  # the ESP32 has only soft interrupts
                pin.irq(self._edge, both_edges)

    def _edge(self, pin: object) -> None:
        self._state = (self._state << 2 | self._a.value() << 1 | self._b.value()) & 15
        self.count += _STEPS[self._state]


class Board:
    def __init__(self, config: "Any") -> None:
        pin = machine.Pin
        self._left = Motor(config.MOTOR_DRIVER, config.LEFT_MOTOR)
        self._right = Motor(config.MOTOR_DRIVER, config.RIGHT_MOTOR)
        self._encoders = Encoder(config.LEFT_ENCODER), Encoder(config.RIGHT_ENCODER)
        self._button = pin(config.BUTTON, pin.IN, pin.PULL_UP)
        sensors = config.LEFT_SIDE, config.LEFT_FRONT, config.RIGHT_FRONT, config.RIGHT_SIDE
        self._detectors = [machine.ADC(pin(analogue)) for analogue, _ in sensors]
        self._emitters = [
            (pin(emitter, pin.OUT, value=0), [i for i in range(4) if sensors[i][1] == emitter])
            for emitter in sorted({emitter for _, emitter in sensors})
        ]
        self._dark = [0, 0, 0, 0]
        battery, self._battery_mv = config.BATTERY
        self._battery = None if battery is None else machine.ADC(pin(battery))
        self._uart = None
        if config.UART:
            number, tx, rx, baud = config.UART
            self._uart = machine.UART(number, baud, tx=pin(tx), rx=pin(rx))
        else:
            self._usb = select.poll()
            self._usb.register(sys.stdin, select.POLLIN)

    def read(self) -> bytes:
        if self._uart:
            waiting = min(self._uart.any(), _MAX_READ)
            return (waiting and self._uart.read(waiting)) or b""
        data = b""
        while len(data) < _MAX_READ and self._usb.poll(0):
            byte = sys.stdin.buffer.read(1)
            if not byte:
                break
            data += byte
        return data

    def write(self, data: bytes) -> None:
        (self._uart or sys.stdout.buffer).write(data)

    def counts(self) -> "tuple[int, int]":
        return self._encoders[0].count, self._encoders[1].count

    def light(self) -> "list[int]":
        """Lit less dark, so that the room's light cancels out, from 0 to 1023."""
        self._dark = dark = [detector.read_u16() >> 6 for detector in self._detectors]
        readings = [0, 0, 0, 0]
        for emitter, sensors in self._emitters:
            emitter.value(1)
            time.sleep_us(_EMITTER_US)
            for i in sensors:
                readings[i] = max((self._detectors[i].read_u16() >> 6) - dark[i], 0)
            emitter.value(0)
        return readings

    def dark(self) -> "list[int]":
        """What `light` last read with the emitters off."""
        return self._dark

    def battery_mv(self) -> int:
        share = self._battery.read_u16() / _FULL if self._battery else 1
        return int(share * self._battery_mv)

    def button(self) -> bool:
        return not self._button.value()

    def drive(self, left_duty: float, right_duty: float) -> None:
        self._left.drive(left_duty)
        self._right.drive(right_duty)

    def cut(self) -> None:
        self._left.cut()
        self._right.cut()
        for emitter, _ in self._emitters:  # they are driven too hard to be left on
            emitter.value(0)

    def load(self) -> str:
        try:
            with open(_SETTINGS_FILE) as file:
                return file.read()
        except (OSError, UnicodeError):
            return ""

    def save(self, text: str) -> None:
        with open(_SETTINGS_FILE + ".new", "w") as file:
            file.write(text)
        os.rename(_SETTINGS_FILE + ".new", _SETTINGS_FILE)  # a power cut leaves the old or the new
