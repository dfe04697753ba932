"""CPython made to pass for MicroPython: its imports, built-ins and boot sequence."""

import builtins
import importlib
import os
import random
import struct
import sys
import time
import traceback
import warnings
from contextlib import suppress
from types import ModuleType, SimpleNamespace
from typing import Any

from . import counters, machine, rp2, system, threads, unconnected
from .buses import Console
from .cpu import END, NEVER, cpu
from .files import Os
from .metering import SPEND, compile_metered

_VERSION = 1, 26, 0
_PLATFORMS = {"pico": "rp2", "esp32": "esp32", "stm32": "pyboard"}
_AS_IN_CPYTHON = (
    "__future__ array binascii cmath collections errno hashlib heapq io json math random re"
    # These are not built in, but people copy them to their boards.
    " abc bisect copy enum functools itertools operator string typing"
)
_NOT_SIMULATED = "aioble ctypes esp espnow framebuf pyb socket"
_MEMORY_BYTES, _FILE_BYTES = 1 << 30, 16 << 20
_HEAP_BYTES = 200_000


class Interpreter:
    def __init__(self) -> None:
        platform = _PLATFORMS.get(cpu.board["name"], "rp2")
        self._os, self._console = Os(platform, ".".join(map(str, _VERSION))), Console()
        self._modules: dict[str, Any] = {}
        self._sources: set[str] = set()
        micropython = system.MicroPython()
        self._builtins = ModuleType("builtins")
        vars(self._builtins).update(
            vars(builtins),
            __import__=self._import,
            print=self._print,
            input=self._input,
            open=self._os.open,
            const=micropython.const,
            micropython=micropython,  # its decorators need no import
            uint=int,
            **dict.fromkeys(("ptr", "ptr8", "ptr16", "ptr32"), micropython.const),
            **{SPEND: cpu.spend},
        )
        self._sys = SimpleNamespace(
            **dict.fromkeys(("stdin", "stdout", "stderr"), self._console),
            argv=[],
            byteorder="little",
            exit=sys.exit,
            implementation=SimpleNamespace(
                name="micropython", version=_VERSION, _machine=cpu.board["title"]
            ),
            maxsize=2**31 - 1,
            modules=self._modules,
            path=["", "/lib"],
            platform=platform,
            print_exception=lambda error, file=None: self._print(self.describe(error), file=file),
            version=f"3.4.0; MicroPython v{'.'.join(map(str, _VERSION))}",
            version_info=(3, 4, 0),
        )
        clock: Any = system.Time()
        clock.localtime = clock.gmtime = lambda s=None: time.gmtime(
            clock.time() if s is None else s
        )[:8]
        self._built_in: dict[str, object] = {
            "builtins": self._builtins,
            "gc": SimpleNamespace(
                **dict.fromkeys(("collect", "enable", "disable", "threshold"), lambda *_: None),
                isenabled=lambda: True,
                mem_free=lambda: _HEAP_BYTES,
                mem_alloc=lambda: _HEAP_BYTES // 10,
            ),
            "machine": SimpleNamespace(
                **{name: getattr(machine, name) for name in machine.__all__},
                **dict.fromkeys(("SPI", "SoftSPI"), unconnected.SPI),
                RTC=unconnected.RTC,
            ),
            "micropython": micropython,
            "os": self._os,
            "select": system.Select(),
            "sys": self._sys,
            "time": clock,
            "struct": SimpleNamespace(
                **{name: getattr(struct, name) for name in ("calcsize", "pack", "pack_into")},
                unpack=struct.unpack_from,  # MicroPython's takes a buffer that is too long
                unpack_from=struct.unpack_from,
            ),
            "_thread": threads,
            **unconnected.MODULES,
            **({"rp2": rp2} if platform == "rp2" else {}),
        }
        if platform == "esp32":
            self._built_in["esp32"] = SimpleNamespace(PCNT=counters.PCNT)
            vars(self._built_in["machine"]).update(
                Counter=counters.Counter, Encoder=counters.Encoder
            )

    def boot(self) -> None:
        """After main.py, a board sits at its prompt, where timers and interrupts still run."""
        main = self._modules["__main__"] = self._new_module("__main__")
        with suppress(SystemExit):
            for name in "boot.py", "main.py":
                if self._os.locate(f"/{name}").is_file():
                    self._execute(f"/{name}", main)
        while cpu.pin_interrupts or threads.running() or any(t.due_us < NEVER for t in cpu.timers):
            cpu.sleep(100_000)

    def describe(self, error: BaseException) -> str:
        """The error, then a traceback of the program's own lines, innermost last."""
        places = [
            f'  File "{frame.f_code.co_filename}", line {line}, in {frame.f_code.co_name}'
            for frame, line in traceback.walk_tb(error.__traceback__)
            if frame.f_code.co_filename in self._sources
        ]
        text = str(error)
        if isinstance(error, SyntaxError):
            places.append(f'  File "{error.filename}", line {error.lineno}')
            text = error.msg
        summary = f"{type(error).__name__}: {text[:500]}" if text else type(error).__name__
        return "\n".join([summary, *places[-8:]])

    def _print(self, *values: object, sep: str = " ", end: str = "\n", file: Any = None) -> None:
        (file or self._console).write(sep.join(map(str, values)) + end)

    def _input(self, prompt: str = "") -> str:
        self._console.write(prompt)
        return str(self._console.readline()).rstrip("\r\n")

    def _import(
        self, name: str, names: Any = None, _: Any = None, wanted: Any = (), level: int = 0
    ) -> Any:
        if level:
            package = names["__package__"].rsplit(".", level - 1)[0]
            name = f"{package}.{name}".strip(".")
        module = self._load(name)
        for member in wanted or ():
            if member != "*" and not hasattr(module, member) and hasattr(module, "__path__"):
                self._load(f"{name}.{member}")
        return module if wanted else self._load(name.partition(".")[0])

    def _load(self, name: str) -> Any:
        if name not in self._modules:
            parent, _, last = name.rpartition(".")
            if parent and self._is_cpythons(self._load(parent)):
                return importlib.import_module(name)
            if name in ("machine", "micropython", "sys", "time") or not self._load_file(name):
                self._modules[name] = self._load_built_in(name)
            if parent:
                setattr(self._modules[parent], last, self._modules[name])
        return self._modules[name]

    def _is_cpythons(self, module: Any) -> bool:
        return getattr(module, "__spec__", None) is not None

    def _load_file(self, name: str) -> bool:
        parent, _, last = name.rpartition(".")
        for folder in getattr(self._modules[parent], "__path__", []) if parent else self._sys.path:
            stem, module = f"{folder}/{last}" if folder else last, self._new_module(name)
            if self._os.locate(stem).is_dir():
                module.__path__, module.__package__, file = [stem], name, f"{stem}/__init__.py"
            elif self._os.locate(f"{stem}.py").is_file():
                module.__package__, file = parent, f"{stem}.py"
            elif self._os.locate(f"{stem}.mpy").is_file():
                raise ImportError(f"{stem}.mpy is compiled. Put its .py source in the folder")
            else:
                continue
            self._modules[name] = module
            try:
                if self._os.locate(file).is_file():
                    self._execute(file, module)
            except BaseException:
                del self._modules[name]
                raise
            return True
        return False

    def _load_built_in(self, name: str) -> Any:
        plain = name.removeprefix("u")  # as in utime
        if plain == "asyncio" and plain not in self._built_in:
            self._built_in[plain] = importlib.import_module(".tasks", __package__).module()
        if plain in self._built_in:
            return _as_module(plain, self._built_in[plain])
        if plain in _AS_IN_CPYTHON.split():
            return importlib.import_module(plain)
        hint = ": it is not simulated" if plain in _NOT_SIMULATED.split() else ""
        raise ImportError(f"no module named {name!r}{hint}")

    def _new_module(self, name: str) -> ModuleType:
        module = ModuleType(name)
        vars(module).update(__builtins__=vars(self._builtins), __package__="")
        return module

    def _execute(self, file: str, module: ModuleType) -> None:
        module.__file__ = name = file.lstrip("/")
        self._sources.add(name)
        exec(compile_metered(self._os.locate(file).read_bytes(), name), vars(module))


def _as_module(name: str, source: object) -> object:
    """So that `from time import *` works, and a missing name is reported as a module's."""
    if name in ("builtins", "sys"):  # the program may assign to these
        return source
    module = ModuleType(name)
    public = getattr(source, "__all__", None) or (n for n in dir(source) if n[0] != "_")
    vars(module).update({member: getattr(source, member) for member in public})
    return module


def main() -> None:
    if sys.platform != "win32":
        import resource

        for limit, most in (
            (resource.RLIMIT_AS, _MEMORY_BYTES),
            (resource.RLIMIT_FSIZE, _FILE_BYTES),
        ):
            with suppress(ValueError, OSError):  # macOS refuses the first
                resource.setrlimit(limit, (most, most))
    warnings.simplefilter("ignore")

    def send(message: bytes) -> None:
        sys.stdout.buffer.write(message)
        sys.stdout.buffer.flush()

    cpu.connect(lambda size: sys.stdin.buffer.read(size) or os._exit(0), send)
    random.seed(cpu.board["seed"])
    interpreter = Interpreter()
    cpu.describe = interpreter.describe  # type: ignore[method-assign]
    try:
        interpreter.boot()
    except BaseException as error:
        cpu.fail(error)
    cpu.ask(END)
