"""Gathers an explorer's files, and the parts of Tremaux and of the standard library that they use.

A board loads all that it imports into its heap, even as bytecode, so only the definitions that are
used go in. A method counts as used if anything else that goes in names it.
"""

import ast
from collections.abc import Iterator
from contextlib import suppress
from copy import copy, deepcopy
from functools import cache
from graphlib import TopologicalSorter
from keyword import iskeyword
from pathlib import Path

from tremaux.firmware_bridge.export.micropython_heap import with_const, without_host_branches
from tremaux.firmware_bridge.export.micropython_syntax import last_name, rewrite, strip
from tremaux.firmware_bridge.export.mpy import compile_mpy
from tremaux.firmware_bridge.export.render import render
from tremaux.robot import compass
from tremaux.robot.errors import InputError

_FIRMWARE = Path(__file__).parents[1] / "firmware"
_STDLIB = _FIRMWARE / "stdlib"
_ROOTS = {
    "tremaux.robot": Path(compass.__file__).parent,
    "tremaux.firmware_bridge.firmware.onboard": _FIRMWARE / "onboard",
}
_PUBLIC = {
    "compass": ("Heading", "Side", "Walls"),
    "errors": ("InputError", "RobotFault", "TremauxError"),
    "motion": ("Capabilities", "Motion"),
    "mouse": ("Mouse", "runs_on"),
    "planning.profile": ("Profile",),
}
"""What a board has of `import tremaux`, by its module in robot/."""
_ENUMS = ("Heading", "Side", "Stance")
_HOST_ONLY_MODULES = {
    f"tremaux.robot.{name}" for name in ("events", "localisation.by_layout", "recorder", "traces")
}
_HOST_ONLY_NAMES = {
    *("as_event", "erase_loops", "size_advice", "suggest"),  # for reports
    *("_BITS_OF_WALLS", "_EAST_OPEN", "_NORTH_OPEN"),  # for simulators
}
_HOST_ONLY_METHODS = {
    *("RunLoop.run", "RunLoop._finish", "Navigator.put_back"),
    *("Navigator.move", "Navigator.never_driven", "Map.route", "Map.changes"),  # onboard/ has these
    *("Robot.__enter__", "Robot.__exit__", "Bitboard.around", "Bitboard.surrounds"),
}
"""A board never calls them, although its code names them."""
_EXPLORERS_CLASSES = {"compass": "Heading", "map": "Map", "mouse": "Mouse"}
"""With a user's explorer these go in whole, so that it can be edited on the board."""
_BUILT_IN = {
    **dict.fromkeys(("array", "binascii", "builtins", "cmath", "errno", "gc", "io", "json"), ""),
    **dict.fromkeys(("machine", "micropython", "os", "re", "select", "struct", "sys"), ""),
    **dict.fromkeys(("ucollections", "urandom"), ""),
    "heapq": "heapify heappop heappush",
    "math": "acos acosh asin asinh atan atan2 atanh ceil copysign cos cosh degrees e erf erfc exp "
    "expm1 fabs factorial floor fmod frexp gamma inf isclose isfinite isinf isnan ldexp lgamma log "
    "log10 log2 modf nan pi pow radians sin sinh sqrt tan tanh tau trunc",
    "time": "gmtime localtime mktime sleep sleep_ms sleep_us ticks_add ticks_diff ticks_ms "
    "ticks_us time time_ns",
}
"""MicroPython's own modules and, where we check them, their names."""
_MORE_MATH = {"dist", "hypot", "prod"}


class Bundle:
    """`taken` is the module names that the firmware uses, and so a user's file cannot."""

    def __init__(self, taken: set[str]) -> None:
        self._taken = taken | {"lib", "preload", "tremaux"}
        self._files: dict[str, bytes] = {}
        self._users: dict[Path, str] = {}
        self._used: dict[str, set[int]] = {}  # by module, the indexes of the statements to keep
        self._named: set[str] = set()  # the attributes that kept code names
        self._unnamed: dict[ast.FunctionDef, str] = {}  # the other methods, and their modules
        for names in _PUBLIC.values():
            for name in names:
                self._need("tremaux", name)

    def add_explorer(self, file: Path) -> str:
        """Returns the name of its module on the board."""
        name = "".join(c if c.isascii() and c.isalnum() else "_" for c in file.stem)
        if self._is_taken(name) or name[0].isdigit() or iskeyword(name):
            name = f"my_{name}"
        self._add_users(file, name, file.parent)
        for module, kind in _EXPLORERS_CLASSES.items():
            for node in _statements(f"tremaux.robot.{module}"):
                if binds(node) == [kind]:
                    self._name_all({method.name for method in _methods(node)})
        return name

    def add_source(self, file: str, source: str) -> None:
        """Add a generated file, and all that it imports."""
        self._files[file] = source.encode()
        for node in ast.parse(source).body:
            if isinstance(node, ast.ImportFrom) and node.module not in self._users.values():
                for alias in node.names:
                    self._need_or_fail(node.module or "", alias.name)

    def files(self) -> dict[str, bytes]:
        files, imports = dict(self._files), {}
        for module, used in self._used.items():
            body = [self._pruned(_statements(module)[place]) for place in sorted(used)]
            if file := _stdlib_file(module):
                path = f"lib/{file.relative_to(_STDLIB).as_posix()}"
            else:
                sources = (getattr(node, "module", "") for node in body)
                imports[module] = [source for source in sources if source.startswith("tremaux")]
                is_package = any(other.startswith(f"{module}.") for other in self._used)
                path = module.replace(".", "/") + ("/__init__.py" if is_package else ".py")
            files[path] = with_const(f"{ast.unparse(ast.Module(body, []))}\n".encode())
        order = TopologicalSorter(imports).static_order()
        files["preload.py"] = render("preload.py", modules=order, public=_PUBLIC).encode()
        files["tremaux/__init__.py"] = b""  # imports here would nest, so preload.py fills it in
        return files

    def _pruned(self, node: ast.stmt) -> ast.stmt:
        if isinstance(node, ast.ClassDef):
            node = copy(node)
            node.body = [item for item in node.body if item not in self._unnamed] or [ast.Pass()]
        return node

    def _is_taken(self, name: str) -> bool:
        return name in self._taken or name in _BUILT_IN or bool(_stdlib_file(name))

    # Tremaux's modules, and the standard library's

    def _need(self, module: str, name: str = "") -> bool:
        """Add the module, or that name of it. Returns whether a board can have it."""
        if module in _BUILT_IN:
            return not (name and _BUILT_IN[module]) or name in _BUILT_IN[module].split()
        if module == "_math" and name not in _MORE_MATH:
            return self._need_ours(module, "*") and self._need("math", name)
        return self._need_ours(module, name)

    def _need_ours(self, module: str, name: str) -> bool:
        if module != "tremaux" and not _file_of(module):
            return False
        parts = module.split(".")
        for end in range(len(parts)):
            self._used.setdefault(".".join(parts[: end + 1]), set())
        if name and _file_of(inner := f"{module}.{name}"):
            self._need_all(inner)
            return True
        found = not name
        for place, node in enumerate(_statements(module)):
            if name in binds(node):
                found = True
                if place not in self._used[module]:
                    self._used[module].add(place)
                    self._keep(module, node)
        return found

    def _need_all(self, module: str) -> None:
        for node in _statements(module):
            for name in binds(node):
                if _stdlib_file(module) or not isinstance(node, ast.Import | ast.ImportFrom):
                    self._need_ours(module, name)

    def _keep(self, module: str, statement: ast.stmt) -> None:
        """A method of Tremaux's waits until something names it."""
        methods = [] if _stdlib_file(module) else _methods(statement)
        assigned = (item.value for item in ast.walk(statement) if isinstance(item, ast.Assign))
        aliased = {value.id for value in assigned if isinstance(value, ast.Name)}
        for method in methods:
            if not (method.name in self._named | aliased or method.name.startswith("__")):
                self._unnamed[method] = module
        self._follow(module, self._pruned(statement))

    def _name_all(self, names: set[str]) -> None:
        self._named |= names
        for method in [method for method in self._unnamed if method.name in names]:
            if module := self._unnamed.pop(method, None):  # or following another has added it
                self._follow(module, method)

    def _follow(self, module: str, statement: ast.stmt) -> None:
        """Add all that the statement refers to."""
        self._name_all(_attributes(statement))
        for node in ast.walk(statement):
            if isinstance(node, ast.Name) and not _file_of(f"{module}.{node.id}"):
                self._need_ours(module, node.id)
            elif isinstance(node, ast.Attribute) and last_name(node.value) == "_py":
                self._need_or_fail("_py", node.attr)
            elif isinstance(node, ast.ImportFrom):
                self._need_or_fail(node.module or "", node.names[0].name.strip("*"))
            elif isinstance(node, ast.Import):
                self._need_or_fail(node.names[0].name, "")

    def _need_or_fail(self, module: str, name: str) -> None:
        if not self._need(module, name):
            raise InputError(f"MicroPython has no {f'{module}.{name}'.strip('.')}.")

    # The user's files

    def _add_users(self, file: Path, module: str, root: Path) -> None:
        """The file goes in byte for byte, unless MicroPython would not run it so."""
        if file in self._users:
            return
        self._users[file] = module
        tree = parse(file)
        aliases = (node for node in ast.walk(tree) if isinstance(node, ast.alias))
        enums = [alias.asname or alias.name for alias in aliases if alias.name in _ENUMS]
        ported = _with_more_math(rewrite(deepcopy(tree), str(file), [*_ENUMS, *enums], True))
        text = file.read_bytes()
        is_plain = text.decode(errors="replace").removeprefix("\ufeff").encode() == text
        is_same = is_plain and ast.dump(ported) == ast.dump(tree)
        ported = strip(ported)
        self._name_all(_attributes(ported))
        path = module.replace(".", "/") + ("/__init__.py" if file.stem == "__init__" else ".py")
        package = path.split("/")[:-1]
        used = {node.id for node in ast.walk(ported) if isinstance(node, ast.Name)}
        lacking = []
        for node in _unguarded_imports(ported):
            for alias in list(node.names):
                names = [
                    f"{source}.{name}".strip(".")
                    for source, name in _imported(node, alias, ported, package)
                    if not self._need_for_user(source, name, root)
                ]
                if names and (alias.asname or alias.name).partition(".")[0] in used | {"*"}:
                    lacking.append(f"{names[0]} (line {node.lineno})")
                elif names:  # only annotations and the file's own tests use it
                    node.names.remove(alias)
                    is_same = False
        if lacking:
            raise InputError(
                f"{file} imports what a MicroPython board lacks: {', '.join(lacking)}. "
                "docs/reference/micropython.md lists what there is."
            )
        if is_same:
            with suppress(SyntaxError):  # `unparse` may mend it, as it does "\N{BULLET}"
                compile_mpy(text, path)
                self._files[path] = text
                return
        self._files[path] = _checked_source(_EmptyImports().visit(ported), file)

    def _need_for_user(self, module: str, name: str, root: Path) -> bool:
        top = module.partition(".")[0]
        if not module:
            return False
        if top == "tremaux" or top in _BUILT_IN or not find_module(root, module):
            if _stdlib_file(module) or (name == "*" and _file_of(module)):
                self._need_all(module)
            return self._need(module, name.strip("*"))
        if self._is_taken(top):
            raise InputError(
                f"the board has a module called {top}. Rename {find_module(root, top)}."
            )
        parts = [*module.split("."), name]
        for end in range(len(parts)):
            if parts[end] and (file := find_module(root, inner := ".".join(parts[: end + 1]))):
                self._add_users(file, inner, root)
        return True


def _methods(node: ast.stmt) -> list[ast.FunctionDef]:
    body = node.body if isinstance(node, ast.ClassDef) else []
    return [item for item in body if isinstance(item, ast.FunctionDef)]


def _attributes(tree: ast.AST) -> set[str]:
    """With its strings, which `getattr` may be given."""
    return {
        node.attr if isinstance(node, ast.Attribute) else str(node.value)
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute | ast.Constant)
    }


def _checked_source(tree: ast.Module, file: Path) -> bytes:
    """Raises InputError, with the line in the original `file`, if MicroPython cannot compile it."""
    note = f"# {file.name!a}, as exported for MicroPython. Edit the original."
    source = f"{note}\n{ast.unparse(tree)}\n"
    try:
        compile_mpy(source.encode(), "explorer.py")
    except SyntaxError as error:
        pairs = zip(_line_numbers(ast.parse(source)), _line_numbers(tree), strict=False)
        _, line = max((pair for pair in pairs if pair[0] <= (error.lineno or 0)), default=(0, 1))
        raise InputError(
            f"{file}, line {line}: MicroPython cannot compile this ({error.msg}). "
            "docs/reference/micropython.md says what it lacks."
        ) from None
    return source.encode()


def _line_numbers(tree: ast.Module) -> list[int]:
    return [
        node.lineno for node in ast.walk(tree) if isinstance(node, ast.stmt | ast.ExceptHandler)
    ]


class _EmptyImports(ast.NodeTransformer):
    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> ast.stmt:
        return node if node.names else ast.copy_location(ast.Pass(), node)

    visit_ImportFrom = visit_Import


def _unguarded_imports(node: ast.AST) -> Iterator[ast.Import | ast.ImportFrom]:
    """All but those in a `try` that catches ImportError."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        yield node
    guarded = isinstance(node, ast.Try) and any(
        "ImportError" in ast.unparse(handler.type) for handler in node.handlers if handler.type
    )
    for child in ast.iter_child_nodes(node):
        if not (guarded and child in getattr(node, "body", ())):
            yield from _unguarded_imports(child)


def _imported(
    node: ast.Import | ast.ImportFrom, alias: ast.alias, tree: ast.Module, package: list[str]
) -> list[tuple[str, str]]:
    """The modules and names that one import stands for."""
    if isinstance(node, ast.ImportFrom):
        above = package[: len(package) + 1 - node.level] if node.level else []
        return [(".".join([*above, node.module or ""]).strip("."), alias.name)]
    attributes = (
        each.attr
        for each in ast.walk(tree)
        if isinstance(each, ast.Attribute)
        and ast.unparse(each.value) == (alias.asname or alias.name)
    )
    return [(alias.name, name) for name in ("", *attributes)]


def _with_more_math(tree: ast.Module) -> ast.Module:
    nodes = list(ast.walk(tree))
    if any(last_name(n) in _MORE_MATH for n in nodes):
        for node in nodes:
            if isinstance(node, ast.ImportFrom) and node.module == "math":
                node.module = "_math"
            for alias in node.names if isinstance(node, ast.Import) else ():
                if alias.name == "math":
                    alias.name, alias.asname = "_math", alias.asname or "math"
    return tree


def find_module(root: Path, module: str) -> Path | None:
    stem = root.joinpath(*module.split("."))
    files = stem / "__init__.py", stem.parent / f"{stem.name}.py"
    # Some file systems ignore case, and `Mouse` is not mouse.py.
    return next((f for f in files if f.is_file() and stem.name in _stems(stem.parent)), None)


def _stems(folder: Path) -> set[str]:
    return {path.stem for path in folder.iterdir()}


@cache
def _stdlib_file(module: str) -> Path | None:
    return find_module(_STDLIB, module)


@cache
def _file_of(module: str) -> Path | None:
    for package, root in _ROOTS.items():
        if f"{module}.".startswith(f"{package}."):
            return find_module(root.parent, root.name + module.removeprefix(package))
    return _stdlib_file(module)


def parse(file: Path) -> ast.Module:
    try:
        return ast.parse(file.read_bytes(), str(file))
    except (OSError, SyntaxError, ValueError) as error:
        raise InputError(f"cannot read {file}: {error}.") from None


@cache
def _statements(module: str) -> list[ast.stmt]:
    """A module of ours as a board would have it, with one name to each import."""
    if not (file := _file_of(module)):
        public = _PUBLIC.items() if module == "tremaux" else ()
        lines = (f"from tremaux.robot.{m} import {name}" for m, names in public for name in names)
        return ast.parse("\n".join(lines)).body
    statements: list[ast.stmt] = []
    tree = parse(file)
    if not _stdlib_file(module):
        tree = without_host_branches(_with_more_math(rewrite(tree, module, _ENUMS, False)))
    for node in strip(tree).body:
        parts = [node]
        for method in _methods(node):
            if f"{binds(node)[0]}.{method.name}" in _HOST_ONLY_METHODS:
                node.body.remove(method)  # type: ignore[attr-defined]
        if isinstance(node, ast.ImportFrom):
            parts = [ast.ImportFrom(node.module, [alias], 0) for alias in node.names]
        for part in parts:
            names = binds(part)
            if getattr(part, "module", "") in _HOST_ONLY_MODULES or _HOST_ONLY_NAMES & set(names):
                statements += (ast.ImportFrom("_py", [ast.alias("left_out", n)], 0) for n in names)
            else:
                statements.append(part)
    return statements


def binds(node: ast.stmt) -> list[str]:
    """The names that a statement at the top of a module defines, or completes."""
    match node:
        case ast.FunctionDef() | ast.ClassDef():
            return [node.name]
        case ast.Import() | ast.ImportFrom():
            return [alias.asname or alias.name for alias in node.names]
        case ast.Assign():
            return [n.id for t in node.targets for n in ast.walk(t) if isinstance(n, ast.Name)]
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))):
            return [name]
    return []
