"""The simulated processor: its clock, its pins' levels, and its interrupts.

The circuit is in the parent process, and runs a little ahead, up to `horizon_us`. Outputs are
queued with their times and sent with the next request. Each request and reply is a line of JSON.
"""

import json
from collections.abc import Callable
from typing import Any

INPUT, OUTPUT, PULLUP, PULLDOWN = range(4)
MAIN, SOFT, HARD = range(3)
FALLING, RISING = 4, 8
FULL = 65535
NEVER = 1 << 60
SERIAL = -1
"""Serial input comes in turn with the edges, as if on this pin."""
CALL_US = 5
"""What a call into `machine` or `time` takes."""

_MAX_QUEUED = 500
_MAX_UNREAD = 4096
_PRINT_US_A_BYTE, _PRINT_BYTES = 2, 256
_TIME_SLICE_US = 500


class Interrupt:
    def __init__(self, handler: Callable[[Any], object], argument: object, hard: bool) -> None:
        self.handler, self.argument, self.priority = handler, argument, HARD if hard else SOFT
        self.pending = False  # as in hardware, a second request before it has run is lost
        self.due_us, self.period_us, self.trigger = NEVER, 0, 0


class Processor:
    def connect(self, receive: Callable[[], Any], send: Callable[[str], object]) -> None:
        self._receive, self._send = receive, send
        self.board = board = json.loads(receive())
        self.now_us: int = board["now_us"]
        self.boot_us: int = self.now_us
        self._horizon_us = self._due_us = self.now_us
        self.unread = b""
        """Serial input."""
        self.timers: list[Interrupt] = []
        self.pin_interrupts: dict[int, Interrupt] = {}
        self.pin_watchers: dict[int, list[Callable[[], None]]] = {}
        self.switch_thread: Callable[[int], None] | None = None
        """Set once there are threads. It lets the others run until the time that it is given."""
        self.masked = self.ctrl_c = False
        self.interrupt_byte = 3
        self.priority = MAIN
        self.modes: dict[int, int] = {}
        self._inputs: dict[int, int] = dict(board["inputs"])
        self._written: dict[int, int] = {}
        self._analog: dict[int, float] = {}
        self._was_read: set[int] = set()
        self._edges: list[list[Any]] = []  # the latest first
        self._pending: list[Interrupt] = []
        self._outputs: list[object] = []
        self._wake_us = self._switch_us = 0

    def ask(self, *request: object) -> Any:
        outputs, self._outputs = self._outputs, []
        self._send(json.dumps([outputs, request]) + "\n")
        line = self._receive()
        if not line:
            raise SystemExit
        answer, edges = json.loads(line)
        if edges:
            self._edges += edges
            self._edges.sort(key=_order)
            self.reschedule()
        return answer

    # Time

    def spend(self, us: int) -> None:
        """The program has computed for a few microseconds."""
        self.now_us += us
        if self.now_us >= self._due_us:
            self._catch_up()
            if self.switch_thread and not self.priority and self.now_us >= self._switch_us:
                self._switch_us = self.now_us + _TIME_SLICE_US
                self.switch_thread(self.now_us)

    def sleep(self, us: float) -> None:
        until_us = self.now_us + max(int(min(us, NEVER)), CALL_US)
        if self.switch_thread and not self.priority:
            self.switch_thread(until_us)
        else:
            self.idle_until(until_us)

    def idle_until(self, until_us: int, done: Callable[[], object] = bool) -> None:
        """Let time pass, or stop as soon as an edge, input or interrupt makes `done` true."""
        while self.now_us < until_us and not done():
            self._wake_us = until_us
            self.now_us = max(self.now_us, min(self._due_us, until_us))
            self._catch_up()
        self._wake_us = 0

    def wait(self, us: float, done: Callable[[], object]) -> None:
        until_us = self.now_us + int(min(us, NEVER))
        if not self.switch_thread or self.priority:
            self.idle_until(until_us, done)
        while self.now_us < until_us and not done():
            self.sleep(min(50, until_us - self.now_us))

    def reschedule(self) -> None:
        """Call this when an interrupt has been set up or enabled."""
        self._due_us = self.now_us

    def request(self, interrupt: Interrupt) -> None:
        if not interrupt.pending:
            interrupt.pending = True
            self._pending.append(interrupt)

    def serve(self, interrupt: Interrupt) -> None:
        interrupt.handler(interrupt.argument)

    def _catch_up(self) -> None:
        edges = self._edges
        while True:
            timer_us = NEVER
            for timer in self.timers:
                if timer.due_us <= self.now_us:
                    timer.due_us += timer.period_us or NEVER
                    self.request(timer)
                timer_us = min(timer_us, timer.due_us)
            if edges and edges[-1][0] <= self.now_us:
                edge = edges.pop()
                if edge[1] == SERIAL:
                    self._take_serial(edge[2])
                else:
                    self._change_input(edge[1], edge[2])
            elif self.now_us >= self._horizon_us:
                self._run_circuit(min(self._wake_us, timer_us))
            elif not (self._pending and self._serve_pending()):
                break
            if self._pending:
                self._serve_pending()
        self._due_us = min(timer_us, self._horizon_us, edges[-1][0] if edges else NEVER)
        if self.ctrl_c and not self.priority:
            self.ctrl_c = False
            raise KeyboardInterrupt

    def _run_circuit(self, until_us: int) -> None:
        """It may stop sooner, to bring edges or serial input."""
        prompt = bool(self.pin_interrupts)
        self._horizon_us = self.ask("run", until_us, prompt)
        self._analog.clear()

    def _take_serial(self, data: list[int]) -> None:
        if self.interrupt_byte in data:
            self.ctrl_c = True
        else:
            self.unread = (self.unread + bytes(data))[:_MAX_UNREAD]

    def _serve_pending(self) -> bool:
        if self.masked:
            return False
        for priority in HARD, SOFT:
            for interrupt in self._pending:
                if interrupt.priority == priority > self.priority:
                    self._pending.remove(interrupt)
                    interrupt.pending, was = False, self.priority
                    self.priority, self._wake_us, self._due_us = priority, 0, self.now_us
                    try:
                        self.serve(interrupt)
                    except Exception as error:
                        self.fail(error)
                    finally:
                        self.priority = was
                    return True
        return False

    def fail(self, error: BaseException) -> None:
        """End the run. No `except` in the program catches what an interrupt or thread raises."""
        self.ask("fail", self.describe(error))

    def describe(self, error: BaseException) -> str:
        return repr(error)

    # Pins

    def set_mode(self, pin: int, mode: int) -> None:
        if self.modes.get(pin) != mode:
            self.modes[pin] = mode
            self._output("mode", pin, mode)

    def write(self, pin: int, level: int) -> None:
        """From 0 to FULL."""
        self.spend(CALL_US)
        if self._written.get(pin) != level:
            self._written[pin] = level
            self._output("write", pin, level)

    def read(self, pin: int) -> int:
        self.spend(CALL_US)
        return self.level(pin)

    def written(self, pin: int) -> int:
        return self._written.get(pin, 0)

    def level(self, pin: int) -> int:
        mode = self.modes.get(pin, INPUT)
        if mode == OUTPUT:
            return int(self.written(pin) > FULL // 2)
        self.note_read(pin)
        if pin in self._inputs:
            return self._inputs[pin]
        return int(self.analog(pin) > 0.5 if pin in self.board["sensed"] else mode == PULLUP)

    def analog(self, pin: int) -> float:
        """A share of the converter's reference."""
        if pin not in self._analog:
            self._analog[pin] = self.ask("analog", pin, self.now_us)
        return self._analog[pin]

    def note_read(self, pin: int) -> None:
        if pin not in self._was_read:
            self._was_read.add(pin)
            self._outputs.append(("read", pin))

    def reboot_at(self, at_us: int) -> None:
        self._outputs.append(("reboot", at_us))

    def warn(self, text: str) -> None:
        self._outputs.append(("warn", text))

    def print(self, data: bytes) -> None:
        """Serial output takes time, which bounds a flood."""
        for start in range(0, len(data), _PRINT_BYTES):
            piece = data[start : start + _PRINT_BYTES]
            self._outputs.append(("print", list(piece)))
            self.spend(CALL_US + _PRINT_US_A_BYTE * len(piece))

    def _output(self, what: str, pin: int, value: int) -> None:
        self._outputs.append((what, pin, value, self.now_us))
        self._analog.clear()  # an emitter may have changed
        if pin in self.board["urgent"] or len(self._outputs) > _MAX_QUEUED:
            self.ask("flush")

    def _change_input(self, pin: int, level: int) -> None:
        if self._inputs.get(pin) == level:
            return
        self._inputs[pin] = level
        interrupt = self.pin_interrupts.get(pin)
        if interrupt and interrupt.trigger & (RISING if level else FALLING):
            self.request(interrupt)
        for watcher in self.pin_watchers.get(pin, ()):
            watcher()


def _order(edge: list[Any]) -> tuple[int, int]:
    """Latest first. Edges at one instant keep the order in which the circuit numbered them."""
    return -edge[0], -edge[3]


def as_bytes(data: Any) -> bytes:
    """MicroPython takes a string wherever it takes a buffer."""
    return data.encode() if isinstance(data, str) else bytes(data)


cpu = Processor()
