"""The real host and a Device at the two ends of a slow line, on a simulated clock."""

from collections import deque
from contextlib import ExitStack, contextmanager
from random import Random
from unittest.mock import patch

import tremaux
from tests.faulty import FaultyLine
from tremaux.backends.described import SerialBackend
from tremaux.firmware_bridge.link import contact, port_robot, serial_robot
from tremaux.firmware_bridge.link import port_link as link
from tremaux.firmware_bridge.link.device import RobotDevice
from tremaux.firmware_bridge.link.text import conversation

READ_S = 0.005


class Wire:
    """Stands in for Port. Each way it carries `line_baud`, and takes `delay_s` on top."""

    url, baud = "the wire", 115200

    def __init__(self, delay_s=0.001, line_baud=115200):
        self.delay_s, self.line_baud, self.now_s = delay_s, line_baud, 0.0
        self.device, self.sent = None, []
        self._out, self._back = deque(), deque()

    def clock(self):
        return self.now_s

    def write(self, data):
        self.sent.append(data)
        self._queue(self._out, data)

    def read(self):
        due = [queue[0][0] for queue in (self._out, self._back) if queue]
        self.now_s = max(self.now_s, min(self.now_s + READ_S, *due, float("inf")))
        if reply := self.device.exchange(self._arrived(self._out), 0):
            self._queue(self._back, reply)
        return self._arrived(self._back)

    def close(self):
        pass

    def connect(self, device, **timeouts):
        return self.open(device, SerialBackend(self.url, **timeouts))

    @contextmanager
    def open(self, device, backend):
        self.device = device
        with ExitStack() as stack:
            for module in contact, conversation, link, serial_robot:
                stack.enter_context(patch.object(module, "monotonic", self.clock))
            stack.enter_context(patch.object(port_robot, "Port", lambda *_: self))
            yield stack.enter_context(backend.open(None))

    def _queue(self, queue, data):
        free_s = max(queue[-1][0] if queue else 0, self.now_s + self.delay_s)
        queue.append((free_s + 10 * len(data) / self.line_baud, data))

    def _arrived(self, queue):
        data = b""
        while queue and queue[0][0] <= self.now_s:
            data += queue.popleft()[1]
        return data


class Odometer(tremaux.GridRobot):
    """It notes each move that it really makes."""

    def __init__(self, maze):
        super().__init__(maze)
        self.made = []

    def move(self, motion):
        self.made.append(motion.sides)
        return super().move(motion)


def wander_through_faults(moves, seed, byte_faults=0.02):
    """Returns how many moves ran exactly once before any did not, and the byte faults."""
    maze, random = tremaux.generate_maze("contest", size=8, seed=seed), Random(seed)
    wire, body = Wire(), Odometer(maze)
    line = FaultyLine(RobotDevice(body, clock=wire.clock), byte_faults, seed=seed)
    cell, heading = maze.start, maze.heading
    with wire.connect(line) as robot:
        for done in range(moves):
            side = random.choice([s for s in tremaux.Side if not maze.wall(cell, heading.turn(s))])
            if robot.move(tremaux.Motion((side,))).steps != 1 or body.made != [(side,)]:
                return done, line.faults
            body.made.clear()
            heading = heading.turn(side)
            cell = heading.step(cell)
    return moves, line.faults
