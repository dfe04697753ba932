"""Run by the real MicroPython, in an exported folder: fakes `machine` and `time`, then boots.

The serial line is standard input and output, as on a Pico. Whenever the firmware sleeps, its
pins are traded with interpreter.py over the two pipes named on the command line.
"""

import select
import sys

sys.path.insert(0, "")
config = __import__("config")
from_world, to_world = open(sys.argv[1]), open(sys.argv[2], "w")  # noqa: PTH123, SIM115

GRAY = ((0, 0), (0, 1), (1, 1), (1, 0))
SENSORS = (config.LEFT_SIDE, config.LEFT_FRONT, config.RIGHT_FRONT, config.RIGHT_SIDE)
levels, handlers, timers = {config.BUTTON: int(sys.argv[3] != "pressed")}, {}, []


class World:
    now_ms = (1 << 30) - 1500  # so that the tick counter wraps during each test
    counts = [0, 0]  # noqa: RUF012
    light = (0, 0, 0, 0)
    battery_mv, ambient, interrupt_byte, order = 8000, 0, 3, "run"


def duty(pins):
    first, second = levels.get(pins[0], 0), levels.get(pins[1], 0)
    if config.MOTOR_DRIVER == "two_pwm":
        return first - second
    return -first if second else first


def tell_world():
    print(duty(config.LEFT_MOTOR), duty(config.RIGHT_MOTOR), World.interrupt_byte, file=to_world)


def let_10_ms_pass():
    tell_world()
    words = from_world.readline().split()
    if not words:
        sys.exit()
    World.order = words.pop()
    numbers = [int(word) for word in words]
    World.light, (World.battery_mv, World.ambient, pressed) = numbers[2:6], numbers[6:]
    levels[config.BUTTON] = 1 - pressed
    for wheel, pins in enumerate((config.LEFT_ENCODER, config.RIGHT_ENCODER)):
        while World.counts[wheel] != numbers[wheel]:
            World.counts[wheel] += 1 if numbers[wheel] > World.counts[wheel] else -1
            for channel, level in enumerate(GRAY[World.counts[wheel] % 4]):
                if levels.get(pins[channel], 0) != level:
                    levels[pins[channel]] = level
                    interrupt(handlers[pins[channel]])
    World.now_ms += 10
    for callback in timers:
        interrupt(callback)


def interrupt(handler):
    micropython.heap_lock()  # as in a hard interrupt
    try:
        handler(None)
    finally:
        micropython.heap_unlock()


class Pin:
    IN = OUT = PULL_UP = IRQ_RISING = IRQ_FALLING = 0

    def __init__(self, number, mode=0, pull=None, value=None):
        self.number = number
        self.value(value)

    def value(self, level=None):
        if level is not None:
            levels[self.number] = int(level)
        return levels.get(self.number, 0)

    def irq(self, handler, trigger, hard=False):
        handlers[self.number] = handler


class PWM:
    def __init__(self, pin, freq, duty_u16):
        self.pin = pin
        self.duty_u16(duty_u16)

    def duty_u16(self, level):
        assert 0 <= level <= 65535
        levels[self.pin.number] = level * 1000 // 65535


class ADC:
    def __init__(self, pin):
        self.number = pin.number

    def read_u16(self):
        if World.order == "crash":
            raise OSError("the converter has failed")
        while World.order == "hang":
            let_10_ms_pass()
        if self.number == config.BATTERY[0]:
            return World.battery_mv * 65535 // config.BATTERY[1]
        lit = (i for i, pins in enumerate(SENSORS) if pins[0] == self.number and levels[pins[1]])
        return min(World.ambient + sum(World.light[i] for i in lit), 1023) << 6


class Timer:
    def __init__(self, number):
        pass

    def init(self, period, callback):
        timers.append(callback)


class WDT:
    def __init__(self, timeout):
        pass

    def feed(self):
        pass


class UART:
    def __init__(self, number, baud, tx, rx):
        self.poll = select.poll()
        self.poll.register(sys.stdin, select.POLLIN)
        self.waiting, self.write = b"", sys.stdout.buffer.write

    def any(self):
        while self.poll.poll(0):
            self.waiting += sys.stdin.buffer.read(1)
        return len(self.waiting)

    def read(self, count):
        data, self.waiting = self.waiting[:count], self.waiting[count:]
        return data


class Machine:
    Pin, PWM, ADC, Timer, WDT, UART = Pin, PWM, ADC, Timer, WDT, UART


class Time:
    @staticmethod
    def ticks_ms():
        return World.now_ms & 0x1FFFFFFF

    @staticmethod
    def ticks_diff(later, earlier):
        return (later - earlier + 0x10000000 & 0x1FFFFFFF) - 0x10000000

    @staticmethod
    def sleep_ms(milliseconds):
        let_10_ms_pass()

    @staticmethod
    def sleep_us(microseconds):
        pass


class MicroPython:
    @staticmethod
    def kbd_intr(byte):
        World.interrupt_byte = byte


micropython = __import__("micropython")
sys.modules.update(machine=Machine, time=Time, micropython=MicroPython)
try:
    __import__("main")
finally:
    tell_world()
