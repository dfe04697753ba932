"""Compiles with mpy-cross, MicroPython's own compiler, which is also the check of syntax."""

import re
import subprocess
import tempfile
import warnings
from pathlib import Path

from tremaux.robot.errors import InputWarning


def compile_mpy(source: bytes, name: str) -> bytes | None:
    """Bytecode for any board, whose tracebacks give this `name`. Raises SyntaxError.

    None if there is no such thing: the source has `native` or `viper` functions, which are for one
    processor, or this computer has no mpy-cross.
    """
    try:
        import mpy_cross
    except ImportError:
        warnings.warn("mpy-cross is missing, so no syntax is checked.", InputWarning, stacklevel=1)
        return None
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in.py").write_bytes(source)
        arguments = "-march=armv6m", "-s", name, "-o", "out.mpy", "in.py"  # a Pico's processor
        compiler = mpy_cross.run(*arguments, cwd=folder, stderr=subprocess.PIPE)
        said = compiler.communicate()[1].decode(errors="replace").strip()
        if compiler.returncode:
            line = re.search(r", line (\d+)", said)
            why = said.rpartition("\n")[2].removeprefix("SyntaxError:").strip() or "invalid syntax"
            raise SyntaxError(why, (name, int(line[1]) if line else None, None, None))
        compiled = Path(folder, "out.mpy").read_bytes()
    return None if compiled[2] >> 2 else compiled  # those bits of the header name a processor


def mpy_version(compiled: bytes) -> int:
    """A board loads only its own, which is 6 from MicroPython 1.19 on."""
    return compiled[1]
