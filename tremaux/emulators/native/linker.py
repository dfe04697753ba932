"""Links a sketch with only what it needs of the C++ library, which is slow to build whole."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from tremaux.emulators.native.zig import Zig
from tremaux.emulators.sketch.cache import cached, run_tool

_FROM_LIBRARY = re.compile(r"undefined.*(std::|__cxa|_Z\w*St|operator new)")
_PARTS = {
    "string.cpp": r"basic_string|to_string|sto[ilfd]",
    "algorithm.cpp": r"__sort",
    "hash.cpp": r"__next_prime",
    "functional.cpp": r"bad_function_call|__hash_memory",
    "memory.cpp": r"__shared_(weak_)?count",
}
"""libc++'s source files, by the symbols that sketches take from them."""


def link(zig: Zig, objects: Sequence[Path], product: Path) -> str | None:
    """Returns the linker's complaints."""
    parts: list[Path] = []
    failure = zig.link(objects, product)
    if failure and _FROM_LIBRARY.search(failure):
        names = [
            name
            for name, symbols in _PARTS.items()
            if re.search(f"undefined.*({symbols})", failure)
        ]
        parts = [cached((zig, name), partial(_compile, zig, name)) / "part.o" for name in names]
        parts = [part for part in parts if part.exists()]
        failure = zig.link([*objects, *parts], product)
    libraries = ["-lc++"] if failure and _FROM_LIBRARY.search(failure) else []
    if libraries:
        parts, failure = [], zig.link(objects, product, libraries)
    if failure and "undefined symbol" in failure and "windows" in zig.target:
        # This linker complains before it drops the unused code, where such calls mostly are.
        failure = zig.link([*objects, *parts], product, [*libraries, "-fallow-shlib-undefined"])
    return failure


def _compile(zig: Zig, name: str, product: Path) -> None:
    """If this fails, as it may with another version of Zig, the whole library is built."""
    sources = zig.program.parent / "lib" / "libcxx" / "src"
    flags = ["-std=c++23", "-c", "-O0", "-g0", "-fno-sanitize=all", "-fno-stack-protector"]
    flags += [
        "-ffunction-sections",
        "-fdata-sections",
        "-D_LIBCPP_BUILDING_LIBRARY",
        f"-I{sources}",
    ]
    flags.append("-D_LIBCPP_VERBOSE_ABORT(...)=__builtin_trap()")
    run_tool([*zig.driver(is_c=False), *flags, sources / name, "-o", product / "part.o"])
