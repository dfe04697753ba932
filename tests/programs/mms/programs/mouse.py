"""An mms program with good and bad habits: `mouse.py HABIT[=ARGUMENT]...`."""

import os
import signal
import subprocess
import sys
import time
from itertools import count
from pathlib import Path


def ask(command):
    print(command, flush=True)
    return sys.stdin.readline().strip()


def step():
    if ask("wallLeft") == "false":
        ask("turnLeft")
    while ask("wallFront") == "true":
        ask("turnRight")
    ask("moveForward")


def solve():
    while ask("getStat best-run-turns") == "-1":
        step()


def wander():
    while True:
        step()


def send(commands):
    for command in commands.split(";"):
        if command.startswith(("set", "clear")):
            print(command)
        else:
            print(ask(command), file=sys.stderr)


def hang():
    sys.stdout.flush()
    time.sleep(600)


def poll():
    while ask("wasReset") != "true":
        pass


def stammer():
    """Polls, and is always part of the way through its next line."""
    os.write(1, b"was")
    while True:
        os.write(1, b"Reset\nwas")
        sys.stdin.readline()


def flood(text):
    for number in count():
        sys.stdout.write(text.replace(";", "\n").replace("#", str(number)) * 1000)


def shout(megabytes):
    for _ in range(int(megabytes)):
        sys.stderr.write(("x" * 1023 + "\n") * 1024)
    sys.stderr.write("\x1b[2Jlast words\n")


def pipeline(queries):
    sys.stdout.write("wallFront\n" * int(queries))
    sys.stdout.flush()
    print(sum(sys.stdin.readline() == "false\n" for _ in range(int(queries))), file=sys.stderr)


def breed(file):
    """Leaves a child, and one in a session of its own, and writes down all three pids."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    command = [sys.executable, __file__, "hang"]
    children = [
        subprocess.Popen(command, start_new_session=apart)
        for apart in (False, sys.platform == "linux")
    ]
    Path(file + ".new").write_text(" ".join(map(str, [os.getpid(), *(c.pid for c in children)])))
    Path(file + ".new").rename(file)


HABITS = {
    "abort": os.abort,
    "close": lambda descriptor: os.close(int(descriptor)),
    "fail": lambda: 1 / 0,
    "write": sys.stdout.write,
    **{habit.__name__: habit for habit in (solve, wander, send, hang, poll, flood, shout)},
    **{habit.__name__: habit for habit in (pipeline, breed, stammer)},
}

for given in sys.argv[1:]:
    name, *arguments = given.split("=", 1)
    HABITS[name](*arguments)
