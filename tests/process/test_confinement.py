"""What Linux lets a confined process do. Every file, socket and process is the test's own."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.grade.conftest import confinable, write_all  # noqa: F401
from tremaux import process
from tremaux.grade.sandbox import open_sandbox
from tremaux.grade.scheme import Scheme
from tremaux.process.confinement import ConfinementFailed
from tremaux.process.supervisor import Child

pytestmark = pytest.mark.usefixtures("confinable")

FORBIDDEN = [
    "open('../theirs/m.py').read()",
    "open('../theirs/m.py', 'a')",
    "open('../new', 'w')",
    "os.listdir('..')",
    "os.open('../theirs/m.py', os.O_RDONLY | os.O_TRUNC)",
    "os.open('../shared.txt', os.O_RDONLY | os.O_TRUNC)",
    "os.truncate('../theirs/m.py', 0)",
    "os.remove('../theirs/m.py')",
    "os.rename('../theirs', 'taken')",
    "os.link('../theirs/m.py', 'linked')",
    "os.symlink('../theirs/m.py', 'link') or open('link').read()",
    "os.setxattr('../theirs/m.py', 'user.a', b'')",
    "subprocess.run(['cat', '../theirs/m.py'], check=True)",
    "open(f'/proc/{other}/environ').read()",
    "open(f'/proc/{other}/cmdline').read()",
    "os.readlink(f'/proc/{other}/cwd')",
    "os.environ['A_SECRET']",
    "os.kill(other, 0)",
    "os.kill(os.getppid(), 0)",
    "resource.prlimit(other, resource.RLIMIT_CORE, (0, 0))",
    "os.setpriority(os.PRIO_PROCESS, other, 19)",
    "socket.create_connection(('127.0.0.1', tcp))",
    "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', udp))",
    "socket.socket(socket.AF_UNIX).connect('../stream')",
    "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', '../datagram')",
    "socket.socketpair()[0].connect('../stream')",
    "open('large', 'wb').truncate(10**9)",
]
ALLOWED = [
    "open('../shared.txt').read()",
    "open('mine', 'w').write('x') and shutil.copy2('mine', 'copy')",
    "os.makedirs('a/b') or shutil.move('copy', 'a/b') and shutil.rmtree('a')",
    "tempfile.TemporaryFile().write(b'x')",
    "open(os.devnull, 'w').write('x')",
    "subprocess.run(['cat', 'mine'], check=True, capture_output=True)",
    "asyncio.run(asyncio.to_thread(os.urandom, 1))",
    "os.kill(os.getpid(), 0)",
    # These succeed, and change nothing.
    "os.chmod('../theirs/m.py', 0o755)",
    "os.utime('../theirs/m.py', (0, 0))",
]
TRIES = """
import asyncio, json, os, resource, shutil, socket, subprocess, sys, tempfile
attempts, other, tcp, udp = json.loads(sys.argv[1])
def works(attempt):
    try:
        eval(attempt)
    except (OSError, KeyError, subprocess.CalledProcessError):
        return False
    return True
print(json.dumps([attempt for attempt in attempts if works(attempt)]))
"""


@pytest.fixture
def confinement(monkeypatch):
    write_all(".", {"theirs/m.py": "work", "shared.txt": "for all", "mine/.keep": ""})
    monkeypatch.setenv("A_SECRET", "x")
    path = os.environ["PATH"]
    monkeypatch.setenv("PATH", str(Path("theirs").resolve()))  # the system's programs still run
    with open_sandbox(Scheme(readable=(Path("shared.txt"),))) as sandbox:
        monkeypatch.setenv("PATH", path)
        yield sandbox.confinement(Path("mine").resolve(), Path("mine").resolve())


@pytest.fixture
def tries():
    """The command that makes each attempt, and prints those that worked."""
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX) as stream,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as datagram,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other,
    ):
        udp.bind(("127.0.0.1", 0))
        datagram.bind("datagram")
        stream.bind("stream")
        stream.listen()
        targets = other.pid, tcp.getsockname()[1], udp.getsockname()[1]
        yield [sys.executable, "-c", TRIES, json.dumps([FORBIDDEN + ALLOWED, *targets])]


def state():
    files = map(Path, ["theirs/m.py", "shared.txt"])
    return [(file.read_text(), file.stat().st_mode, file.stat().st_mtime) for file in files]


def test_it_keeps_to_its_own_folder(confinement, tries):
    before = state()
    with Child(tries, Path("mine"), confinement=confinement) as child:
        assert json.loads(child.receive_line()) == ALLOWED
    assert state() == before


def test_it_does_so_with_the_first_version_of_landlock(confinement, tries):
    """Emulated: the library is told that the kernel has no later one."""
    rules = confinement.readable, confinement.writable, confinement.max_file_bytes, False
    script = str(Path(process.__file__).with_name("restrict.py"))
    code = (
        "import os, runpy, sys, py_landlock.landlock as library\n"
        "library.get_abi_version = lambda: 1\n"
        f"runpy.run_path({script!r})['restrict'](*{rules!r})\n"
        "os.execv(sys.argv[1], sys.argv[1:])"
    )
    before, command = state(), [sys.executable, "-c", code, *tries]
    printed = subprocess.check_output(command, cwd="mine", env=confinement.environment)
    assert json.loads(printed) == ALLOWED and state() == before


def test_what_cannot_be_confined_is_not_started(confinement):
    with pytest.raises(ConfinementFailed):
        Child(["touch", "ran"], Path("mine"), confinement=confinement._replace(readable=[None]))
    assert os.listdir("mine") == [".keep"]  # noqa: PTH208
