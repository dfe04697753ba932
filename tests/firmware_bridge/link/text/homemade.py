"""Home-made robots on a pty. They import nothing of Tremaux, and read their maze by themselves."""

import os
import select
import threading

MAZE = """\
o---o---o---o---o
|       |     G |
o   o   o   o---o
|   |           |
o   o---o---o   o
|       |       |
o   o   o   o   o
| S |       |   |
o---o---o---o---o
"""
STEPS = [(0, 1), (1, 0), (0, -1), (-1, 0)]


class LetterRobot:
    """Acts on each letter as it comes: F drives, L and R turn, and S gives walls as 1,0,1."""

    def __init__(self):
        self.x = self.y = self.way = self.crashes = 0
        self.heard = b""

    def wall(self, turn):
        dx, dy = STEPS[(self.way + turn) % 4]
        rows = MAZE.splitlines()[::-1]
        return rows[2 * self.y + 1 + dy][4 * self.x + 2 + 2 * dx] != " "

    def forward(self):
        if self.wall(0):
            self.crashes += 1
        else:
            self.x, self.y = self.x + STEPS[self.way][0], self.y + STEPS[self.way][1]

    def act(self, letter):
        if letter == "S":
            return ",".join(str(int(self.wall(turn))) for turn in (-1, 0, 1)) + "\n"
        if letter == "F":
            self.forward()
        self.way = (self.way + {"L": -1, "R": 1, "B": 2}.get(letter, 0)) % 4
        return "OK\n" if letter in "FLRB" else ""

    def receive(self, data):
        return "".join(self.act(letter.upper()) for letter in data.decode("latin1"))

    def __enter__(self):
        import tty

        self._ours, self._hosts = os.openpty()
        tty.setraw(self._hosts)
        self.port, self._closing = os.ttyname(self._hosts), False
        self._thread = threading.Thread(target=self._serve)
        self._thread.start()
        return self

    @property
    def baud(self):
        import termios

        speed = termios.tcgetattr(self._hosts)[4]
        return next(rate for rate in (9600, 57600, 115200) if getattr(termios, f"B{rate}") == speed)

    def _serve(self):
        while not self._closing:
            if select.select([self._ours], [], [], 0.01)[0]:
                data = os.read(self._ours, 256)
                self.heard += data
                os.write(self._ours, self.receive(data).encode())

    def __exit__(self, *_):
        self._closing = True
        self._thread.join()
        os.close(self._ours)
        os.close(self._hosts)


class DistanceRobot(LetterRobot):
    """Reads whole words, chatters, ends lines with CR LF, and drives a cell after each turn."""

    unread = ""

    def receive(self, data):
        *words, self.unread = (self.unread + data.decode()).split("\n")
        return "".join(f"got {word}\r\n{self.act(word)}\r\n" for word in words)

    def act(self, word):
        if word == "scan":
            left, ahead, right = (6.5 if self.wall(turn) else 41 for turn in (-1, 0, 1))
            return f"battery 7.4\r\nL: {left} F: {ahead} R: {right} cm"
        self.way = (self.way + {"go": 0, "left": -1, "right": 1, "uturn": 2}[word]) % 4
        self.forward()
        return "not done yet\r\ndone"


LETTERS = """\
robot:
  kind: text
  port: /dev/ttyUSB0
  baud: 9600
  line_end: ""
  sense: {send: S, reply: "{left},{ahead},{right}"}
  forward: {send: F, reply: OK}
  left: {send: L, reply: OK}
  right: {send: R, reply: OK}
mission: {size: 4, goal: [3, 3]}
"""
DISTANCES = """\
robot:
  kind: text
  baud: 57600
  sense: {send: scan, reply: "L: {left} F: {ahead} R: {right} cm", wall_below: 15}
  forward: {send: go, reply: done}
  left: {send: left, reply: done, moves: true}
  right: {send: right, reply: done, moves: true}
  back: {send: uturn, reply: done, moves: true}
mission: {size: 4, goal: [3, 3]}
"""


class ByteRobot(LetterRobot):
    """Takes a byte for each command, and answers with its walls as bits."""

    def receive(self, data):
        replies = ""
        for byte in data.replace(b"\0", b""):
            self.act("SFLRB"[byte - 1])
            replies += chr(sum(self.wall(turn) << (turn + 1) for turn in (-1, 0, 1)))
        return replies
