"""The compiler: clang and a linker, as the `ziglang` package ships them."""

import platform
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import metadata, util
from pathlib import Path

from tremaux.emulators.sketch.cache import run_tool
from tremaux.robot.errors import InputError

_MACHINES = {"amd64": "x86_64", "arm64": "aarch64", "i686": "x86", "armv7l": "arm"}
_CPP = ("-std=gnu++17", "-fno-exceptions", "-fno-rtti", "-fno-aligned-allocation")


@dataclass(frozen=True)
class Zig:
    program: Path
    version: str
    target: str

    @classmethod
    def find(cls) -> "Zig":
        spec = util.find_spec("ziglang")
        if not spec or not spec.origin:
            raise InputError('running a sketch needs a compiler: pip install ".[sketch]"')
        program = Path(spec.origin).with_name("zig.exe" if sys.platform == "win32" else "zig")
        return cls(program.resolve(), metadata.version("ziglang"), _target())

    @property
    def executable_name(self) -> str:
        return "sketch.exe" if "windows" in self.target else "sketch"

    def driver(self, is_c: bool) -> list[str]:
        """The start of a command that finds the target's own headers."""
        language = ["cc", "-std=gnu11"] if is_c else ["c++", *_CPP]
        return [str(self.program), *language, "-target", self.target, "-w"]

    def clang(self, is_c: bool) -> list[str]:
        """The start of a command for a file that is already preprocessed."""
        language = ["-std=gnu11", "-fcommon"] if is_c else _CPP
        triple = self.target.replace("macos", "apple-macos11")
        return [str(self.program), "clang", *language, "-target", triple]

    def link(self, objects: Sequence[Path], product: Path, flags: Sequence[str] = ()) -> str | None:
        """Returns the linker's complaints. Zig first builds each library, so few are asked for."""
        command = [str(self.program), "build-exe", *map(str, objects), "-target", self.target]
        command += ["-OReleaseSmall", "-fstrip", "-fno-ubsan-rt", f"-femit-bin={product}", "-lc"]
        command.append("--gc-sections")  # as in the IDE, unused code may call what is not there
        if self.target == "x86_64-linux-gnu" and not flags:
            command.append("-fno-compiler-rt")
        return run_tool([*command, *flags], product.parent)[1]


def _target() -> str:
    machine = platform.machine().lower()
    machine = _MACHINES.get(machine, machine)
    if sys.platform == "win32":
        return f"{machine}-windows-gnu"
    if sys.platform == "darwin":
        return f"{machine}-macos"
    library = "gnu" if platform.libc_ver()[0] == "glibc" else "musl"
    return f"{machine}-linux-{library}{'eabihf' if machine == 'arm' else ''}"
