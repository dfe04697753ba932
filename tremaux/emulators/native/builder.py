"""Preprocesses each file of a sketch, rewrites it for the board, compiles it and links it."""

import hashlib
import json
import os
import re
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from tremaux.emulators.native import boards, permissive
from tremaux.emulators.native.boards import C_FOLDER
from tremaux.emulators.native.linker import link
from tremaux.emulators.native.prototypes import add_prototypes
from tremaux.emulators.native.rewrite import Dialect, as_written, hide_std_byte, rewrite
from tremaux.emulators.native.unit import Region, join_regions, origin, split_regions
from tremaux.emulators.native.zig import Zig
from tremaux.emulators.sketch.cache import WIRING, Build, cached, run_own_build, run_tool
from tremaux.emulators.sketch.compile_errors import Complaint, compile_error, complaints_in
from tremaux.emulators.sketch.files import SketchFiles, find_sketch, read_source, write_file
from tremaux.robot.description.boards import AVR_BOARDS
from tremaux.robot.errors import ProgramError

_PRELUDE = C_FOLDER / "include" / "tremaux_prelude.h"
_MAX_REPAIR_ROUNDS = 6
_CHECKS = "array-bounds,integer-divide-by-zero,null"
# Unoptimised code does what it says, even where C++ leaves that undefined, and its basic blocks are
# the same on every computer. They are what moves the simulated clock.
_SKETCH_FLAGS = (
    *("-c", "-O0", "-fPIC", "-Wno-everything", "-ffunction-sections", "-fdata-sections"),
    *("-fwrapv", "-ffp-contract=off", "-fno-strict-return", "-ftrivial-auto-var-init=zero"),
    *("-fno-threadsafe-statics", "-fwritable-strings", "-fno-builtin"),
    *("-Xclang", "-fsanitize-coverage-type=2", "-Xclang", "-fsanitize-coverage-trace-pc"),
    *("-Xclang", "-fsanitize-coverage-no-prune"),
    *("-Xclang", f"-fsanitize={_CHECKS}", "-Xclang", f"-fsanitize-recover={_CHECKS}"),
)
_CORE_FLAGS = ("-c", "-O2", "-g0", "-fno-sanitize=all", "-fno-stack-protector", "-ffp-contract=off")
_USES_STL = re.compile(r"\bstd\s*::|\bnamespace\s+std\b")


def build_native(path: Path, board: str, libraries: Sequence[Path] = ()) -> Build:
    """`path` is a sketch's file or folder. One that does not compile raises ProgramError."""
    zig = Zig.find()
    sketch = find_sketch(path, libraries, boards.built_in_headers(board))

    def build(product: Path) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            warnings = _Builder(zig, sketch, board, Path(scratch).resolve()).build(product)
        (product / "warnings.json").write_text(json.dumps(warnings), encoding="utf-8")

    product = cached((zig, board, sketch.fingerprint()), build)
    warnings = json.loads((product / "warnings.json").read_text(encoding="utf-8"))
    return Build((str(product / zig.executable_name),), tuple(warnings))


@dataclass(frozen=True)
class _Unit:
    regions: list[Region]
    is_c: bool

    @cached_property
    def users_code(self) -> str:
        return "".join(region.text for region in self.regions if region.is_users)

    def defines(self, function: str) -> re.Match[str] | None:
        return re.search(rf"(?<![\w:.>]){function}\s*\(([^()]*)\)\s*\{{", self.users_code)


class _Builder:
    def __init__(self, zig: Zig, sketch: SketchFiles, board: str, scratch: Path) -> None:
        self._zig, self._sketch, self._board, self._scratch = zig, sketch, board, scratch
        self._is_avr = board in AVR_BOARDS
        self._char = "-fsigned-char" if self._is_avr else "-funsigned-char"
        self._pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))

    def build(self, product: Path) -> list[str]:
        """Returns the warnings."""
        with self._pool:
            core = self._pool.submit(self._core)
            units = self._preprocess_all()
            objects, warnings = self._compile_all(units)
            program = product / self._zig.executable_name
            before = [core.result() / name for name in ("core.o", "wiring.o", "before.o")]
            objects = [*before, *objects, core.result() / "after.o"]
        failure = link(self._zig, objects, program)
        if failure is not None:
            raise compile_error([], as_written(failure), self._sketch.folder)
        return warnings

    def _core(self) -> Path:
        def build(product: Path) -> None:
            flags = [*_CORE_FLAGS, self._char, *boards.macros(self._board), f"-I{WIRING}"]
            flags += [f"-I{C_FOLDER / folder}" for folder in boards.include_folders(self._board)]
            run_own_build(
                *(*self._zig.driver(is_c=False), *flags, "-nostdinc++", "-fno-threadsafe-statics"),
                *("-include", _PRELUDE, C_FOLDER / "core" / "core.cpp", "-o", product / "core.o"),
            )
            cc = [*self._zig.driver(is_c=True), *_CORE_FLAGS]
            run_own_build(*cc, WIRING / "wiring.c", "-o", product / "wiring.o")
            for name in "before.o", "after.o":
                run_own_build(*cc, C_FOLDER / "padding.c", "-o", product / name)

        return cached((self._zig, self._board), build)

    def _preprocess_all(self) -> list[_Unit]:
        """The sketch's files, then those of each library whose header they really include."""
        sketch, preprocess = self._sketch, partial(self._preprocess, self._preprocessor_flags())
        units: list[_Unit] = []
        paths, unused = [*self._joined_tabs(), *sketch.units], list(sketch.libraries)
        while paths:
            units += self._pool.map(preprocess, paths)
            read = {sketch.folder / r.file for unit in units for r in unit.regions if r.is_users}
            used = [lib for lib in unused if any(path.is_relative_to(lib.root) for path in read)]
            unused = [library for library in unused if library not in used]
            paths = [
                path for library in used for path in library.units() if path not in sketch.units
            ]
        return units

    def _joined_tabs(self) -> list[Path]:
        if not self._sketch.tabs:
            return []
        tabs = [(json.dumps(t.name, ensure_ascii=False), read_source(t)) for t in self._sketch.tabs]
        write_file(joined := self._scratch / "tabs" / "sketch.cpp", _render("tabs.cpp", tabs=tabs))
        return [joined]

    def _preprocessor_flags(self) -> list[str]:
        sketch, aliases = self._sketch, self._scratch / "aliases"
        built_in = boards.built_in_headers(self._board)
        targets = {name: built_in.get(name.lower(), name) for name in sketch.included}
        targets = {name: target for name, target in targets.items() if name != target}
        targets |= {name: path.as_posix() for name, path in sketch.miscased.items()}
        for name, target in (targets | boards.aliases(self._board)).items():
            # Where case does not matter, a miscased header is found as it is.
            is_miscased = name.lower() == target.lower() and (C_FOLDER.parent / "C").exists()
            if not is_miscased and ".." not in name and not Path(name).is_absolute():
                write_file(aliases / name, f"#include <{target}>\n")
        flags = ["-E", "-Ulinux", "-Uunix", self._char, *boards.macros(self._board)]
        flags += ["-D_LIBCPP_VERBOSE_ABORT(...)=tremaux_abort()", "-include", str(_PRELUDE)]
        flags += [f"-I{C_FOLDER / folder}" for folder in boards.include_folders(self._board)]
        flags += [f"-I{aliases}"]
        flags += (
            ["-ffreestanding", "-U__linux__", "-U_WIN32", "-U__APPLE__"] if self._is_avr else []
        )
        for folder in sketch.include_folders:
            flags += ["-iquote", sketch.name_of(folder), "-idirafter", sketch.name_of(folder)]
        for library in sketch.libraries:
            flags += [f"-I{library.headers}", "-iquote", str(library.root / "utility")]
        return flags

    def _preprocess(self, flags: list[str], path: Path) -> _Unit:
        """The C++ library's headers are slow to compile, so only a file that uses them has them."""
        try:
            unit = self._read_unit([*flags, "-nostdinc++"], path)
            if self._is_avr or not _USES_STL.search(unit.users_code):
                return unit
        except ProgramError:
            if self._is_avr:
                raise
        return self._read_unit(flags, path)

    def _read_unit(self, flags: list[str], path: Path) -> _Unit:
        sketch, is_c = self._sketch, path.suffix == ".c"
        name = str(path) if path.is_relative_to(self._scratch) else sketch.name_of(path)
        name = f"./{name}" if name.startswith(("-", "@")) else name
        output, failure = run_tool([*self._zig.driver(is_c), *flags, name], sketch.folder)
        if failure is not None:
            raise self._error(complaints_in(failure), failure)
        ours = C_FOLDER, self._zig.program.parent, self._scratch
        prefixes = tuple(folder.as_posix() for folder in ours)
        text = output.decode("latin-1").replace("\r\n", "\n")
        regions = split_regions(
            text, lambda file: not file.replace("\\", "/").startswith(("<", *prefixes))
        )
        tabs = {tab.name for tab in sketch.tabs}
        return _Unit(add_prototypes(list(regions), tabs), is_c)

    def _compile_all(self, units: list[_Unit]) -> tuple[list[Path], list[str]]:
        """With the board's own int and long if the code allows, as nearly all does."""
        exact = Dialect(16 if self._is_avr else 32, narrow_long=True, is_avr=self._is_avr)
        try:
            return self._compile(units, exact)
        except ProgramError as error:
            reason = str(error).splitlines()[1]
        # This also raises the user's own mistakes, in the user's own words.
        objects, warnings = self._compile(units, replace(exact, int_bits=32, narrow_long=False))
        sizes = "int has 32 bits here, and long" if self._is_avr else "long has"
        warning = f"{sizes} this computer's size, since with the board's: {reason}"
        return objects, [warning, *warnings]

    def _compile(self, units: list[_Unit], dialect: Dialect) -> tuple[list[Path], list[str]]:
        entry_unit = _entry_unit(units)
        facts = {"board": self._board, "int_bits": dialect.int_bits, "defines": entry_unit.defines}
        entry = _render("entry.c", main=entry_unit.defines("main"), **facts)

        def compile_unit(unit: _Unit) -> tuple[Path, list[str]]:
            is_arduino = any(region.file.endswith("Arduino.h") for region in unit.regions)
            regions = [
                replace(region, text=rewrite(region.text, dialect, unit.is_c, is_arduino))
                if region.is_users
                else hide_std_byte(region)
                for region in unit.regions
            ]
            code = join_regions(regions).replace(self._scratch.as_posix(), "")
            if unit is entry_unit:
                code += f"\n{entry}\n" if unit.is_c else f'\nextern "C" {{ {entry} }}\n'
            recipe = self._zig, self._char, unit.is_c, hashlib.sha256(code.encode()).hexdigest()
            product = cached(recipe, partial(self._compile_code, code, unit.is_c))
            return product / "unit.o", json.loads((product / "warnings.json").read_text("utf-8"))

        results = list(self._pool.map(compile_unit, units))
        warnings = dict.fromkeys(warning for _, some in results for warning in some)
        return [path for path, _ in results], list(warnings)

    def _compile_code(self, code: str, is_c: bool, product: Path) -> None:
        source = product / ("unit.i" if is_c else "unit.ii")
        command = [*self._zig.clang(is_c), *_SKETCH_FLAGS, *permissive.FLAGS, self._char]
        warnings = []
        for rounds_left in reversed(range(_MAX_REPAIR_ROUNDS)):
            source.write_bytes(code.encode("latin-1"))
            failure = run_tool([*command, source.name, "-o", "unit.o"], product)[1]
            if failure is None:
                break
            errors = permissive.diagnostics(failure, code)
            repaired_code, repaired = permissive.repair(code, errors)
            if not repaired or not rounds_left:
                raise self._error([_complaint(code, error) for error in errors], failure)
            for complaint in (_complaint(code, error) for error in repaired):
                place = f"{complaint.file.removeprefix('./')}:{complaint.line}"
                warnings.append(f"{place}: only -fpermissive allows this: {complaint.text}")
            code = repaired_code
        source.unlink()
        (product / "warnings.json").write_text(json.dumps(warnings), encoding="utf-8")

    def _error(self, complaints: list[Complaint], output: str) -> ProgramError:
        hints = list(boards.hints(self._board, complaints, output))
        return compile_error(complaints, output, self._sketch.folder, hints)


def _entry_unit(units: list[_Unit]) -> _Unit:
    """The one in which the program starts."""
    if main := next((unit for unit in units if unit.defines("main")), None):
        return main
    for needed in "setup", "loop":
        if not any(unit.defines(needed) for unit in units):
            raise ProgramError(f"The sketch does not compile:\nerror: it has no {needed}().")
    return next(unit for unit in units if unit.defines("setup"))


def _render(name: str, **values: object) -> str:
    from jinja2 import Template  # slow to import, and a cached build needs none

    source = (C_FOLDER.with_name("templates") / f"{name}.jinja").read_text("utf-8")
    return str(Template(source, trim_blocks=True).render(values))


def _complaint(code: str, error: permissive.Diagnostic) -> Complaint:
    """A mistake that shows inside one of our headers is put at the user's line that led there."""
    places = [origin(code, each.line) for each in (error, *error.notes[:8])]
    users = (place for place in places if not Path(place[0]).is_relative_to(C_FOLDER))
    text = as_written(error.text).replace("tremaux::", "").replace("_vect_num", "_vect")
    return Complaint(*next(users, places[0]), text)
