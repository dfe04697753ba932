"""How quickly each reader ends on an oversized file: `python benchmarks/maze_limits.py [WORD]...`.

Each file is given to the command in a process of its own, under a cap of 1 GB and 30 CPU seconds.
The words choose among the files. It needs Linux.
"""

import io
import os
import resource
import subprocess
import sys
import tempfile
from binascii import crc_hqx
from collections.abc import Callable
from functools import cache
from pathlib import Path

from PIL import Image

MB = 2**20
MAZE, LOG, RECORD, CONFIG = ("maze", "info"), ("view", "--no-open"), ("robot", "record"), ("run",)
POSTS = b"o---o---o\n| S   G |\no---o---o\n"


def filled(piece: bytes, megabytes: float, head: bytes = b"", tail: bytes = b"") -> bytes:
    return head + piece * int(megabytes * MB / len(piece)) + tail


@cache
def log() -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "tremaux", "run", "--json", "--log", f"{folder}/log"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return Path(folder, "log").read_bytes()


def record(megabytes: float) -> bytes:
    """A robot that drives to and fro in a maze of two cells."""
    leg = b"\1\1\0\1\0\0\xfc\xff" + b"\x88" * (0xFFFC // 4)
    data = filled(leg, megabytes / 2, b"R\1\1\2\0\0\0\1\0\1\1")
    return b"record %s %04X\n" % (data.hex().encode(), crc_hqx(data, 0xFFFF))


def picture(image: Image.Image) -> bytes:
    image.save(file := io.BytesIO(), "PNG", compress_level=1)
    return file.getvalue()


def aliases() -> bytes:
    levels = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12)]
    return "".join(["a0: &a0 x\n", *levels]).encode()


FILES: dict[str, tuple[tuple[str, ...], Callable[[], bytes] | str]] = {
    "maze endless": (MAZE, "/dev/zero"),
    "maze 100 MB": (MAZE, lambda: filled(b"0", 100)),
    "maze one line": (MAZE, lambda: filled(b"0", 60)),
    "maze one line of commas": (MAZE, lambda: filled(b"0,", 60)),
    "maze one line of words": (MAZE, lambda: filled(b"north left ", 60)),
    "maze spaces": (MAZE, lambda: filled(b" ", 60, tail=b"#")),
    "maze blank lines": (MAZE, lambda: filled(b"\n", 60, tail=POSTS)),
    "maze short lines": (MAZE, lambda: filled(b"0\n", 60)),
    "maze wide CSV": (MAZE, lambda: filled(b"0,1," * 2499 + b"0,1\r\n", 48)),
    "maze CSV of words": (MAZE, lambda: filled(b"ab,cd," * 1000 + b"\n", 60)),
    "maze prose": (MAZE, lambda: filled(b"the quick brown fox. " * 100 + b"\n", 60)),
    "maze long notes": (MAZE, lambda: filled(b"note " * 40_000 + b"\n", 60, POSTS)),
    "maze with an emoji": (MAZE, lambda: filled(b"0,1\r\n", 63, tail="🧱".encode())),
    "maze of other bytes": (MAZE, lambda: filled(bytes(range(256)), 63)),
    "maze brackets": (MAZE, lambda: filled(b"[", 60)),
    "maze JSON nested": (MAZE, lambda: filled(b'{"a":', 5)),
    "maze JSON numbers": (MAZE, lambda: filled(b"1.5,", 60, b'{"maze":[[', b"0]]}")),
    "maze JSON strings": (MAZE, lambda: filled(b'"ab",', 60, b'{"maze":[', b'"a"]}')),
    "maze JSON objects": (MAZE, lambda: filled(b'{"x":1,"y":2,"z":3},', 36, b"[", b"{}]")),
    "maze array of one row": (MAZE, lambda: filled(b"10,", 48, b"int m[] = {", b"};")),
    "maze array spaced": (MAZE, lambda: filled(b"10 ", 60, b"m = [", b"];")),
    "maze comments": (MAZE, lambda: filled(b"#\n", 60, b"m = [[0,1],[0,0]]\n")),
    "maze side grid": (MAZE, lambda: filled(b"NE,SW," * 5000 + b"NE\n", 60)),
    "maze side grid brackets": (MAZE, lambda: filled(b"(NE)", 60)),
    "maze side list": (MAZE, lambda: filled(b"".join(b"0 %d NW\n" % y for y in range(99)), 60)),
    "maze num": (MAZE, lambda: filled(b"".join(b"0 %d 1 1 1 1\n" % y for y in range(99)), 60)),
    "maze goals": (MAZE, lambda: filled(b"G" * 4000 + b"\n", 15, b"S" + b"1" * 3999 + b"\n")),
    "maze picture bomb": (MAZE, lambda: picture(Image.new("1", (30_000, 30_000)))),
    "maze picture of noise": (MAZE, lambda: picture(Image.effect_noise((4400, 4400), 90))),
    "maze picture strip": (MAZE, lambda: picture(Image.effect_noise((2_000_000, 9), 90))),
    "log endless": (LOG, "/dev/zero"),
    "log one line": (LOG, lambda: filled(b"[],", 90, b'{"a":[', b"0]}\n")),
    "log header of lists": (LOG, lambda: filled(b"[],", 45, b'{"a":[', b"0]}\n")),
    "log long event": (LOG, lambda: filled(b"[],", 90, log() + b'{"event":"x","a":[', b"0]}\n")),
    "log event of lists": (LOG, lambda: filled(b"{},", 8, log() + b'{"event":[', b"0]}\n")),
    "log nested": (LOG, lambda: filled(b"[", 7, log())),
    "log blank lines": (LOG, lambda: filled(b"\n", 90, log())),
    "log vast maze": (LOG, lambda: log().replace(b'"size":[16,16]', b'"size":[99999,99999]')),
    "record endless": (RECORD, "/dev/zero"),
    "record 16 MB": (RECORD, lambda: record(16)),
    "record 7 MB": (RECORD, lambda: record(7)),
    "record wrong lines": (RECORD, lambda: filled(b"record 52 0000\n", 7.9)),
    "config endless": (CONFIG, "/dev/zero"),
    "config aliases": (CONFIG, aliases),
    "config long aliases": (
        CONFIG,
        lambda: filled(b"{*a : 1},", 0.2, b"a: &a " + b"x" * 700_000 + b"\nb: [", b"]"),
    ),
    "config nested": (CONFIG, lambda: filled(b"[", 0.99, b"maze: ")),
    "config one line": (CONFIG, lambda: filled(b"a", 0.99)),
    "config words": (CONFIG, lambda: filled(b"a b ", 0.99, b"maze: ")),
    "config spaces": (CONFIG, lambda: filled(b" ", 0.99, b"maze:", b"x")),
    "config quotes": (CONFIG, lambda: filled(b' "\\', 0.99, b"maze: [")),
    "config backslashes": (CONFIG, lambda: filled(b"\\", 0.99, b'maze: "')),
    "config lines": (CONFIG, lambda: filled(b"- a\n", 0.99)),
    "config blank lines": (CONFIG, lambda: filled(b"\n", 0.99, tail=b"a: b")),
    "config prose": (CONFIG, lambda: filled(b"Some words here\n", 0.99)),
}


def _cap() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (1024 * MB, 1024 * MB))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


def measure(arguments: list[str]) -> str:
    command = [sys.executable, "-m", "tremaux", *arguments]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, preexec_fn=_cap
    ) as process:
        assert process.stderr
        said = process.stderr.read().decode().replace(arguments[-1], "FILE").strip()
        _, status, usage = os.wait4(process.pid, 0)
    seconds, last_line = usage.ru_utime + usage.ru_stime, said.rpartition("\n")[2]
    return f"exit {os.waitstatus_to_exitcode(status):3} {seconds:5.1f} s  {last_line[:110]}"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for name, (command, content) in FILES.items():
            if not sys.argv[1:] or any(word in name for word in sys.argv[1:]):
                path = Path(content if isinstance(content, str) else f"{folder}/file.yaml")
                if callable(content):
                    path.write_bytes(content())
                print(f"{name:26}{measure([*command, str(path)])}", flush=True)
