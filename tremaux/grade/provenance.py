"""Tells, without running it, whether an explorer is one that comes with Tremaux.

It is so only if the student's code makes no choice of move: it is a copy that differs in nothing
but comments, layout, names and printing, or it passes on another's moves. In any doubt, it is the
student's own.
"""

import ast
import inspect
from collections.abc import Callable, Iterator
from functools import cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

from tremaux.config.fill import SHIPPED
from tremaux.grade.shapes import Bindings, bindings_of, shape_of
from tremaux.programs.explorers import built_in_name
from tremaux.robot.explorers import BUILT_IN

STARTER, A_BUILT_IN = "the starter, unchanged", "a built-in explorer"

_NOTEBOOK_STARTER = """
def explore(mouse):
    visits = {mouse.cell: 0}
    while 0 in visits.values():
        visits[mouse.cell] += 1
        mouse.note("visits", mouse.cell, visits[mouse.cell])
        yield min(mouse.exits, key=lambda side: visits.setdefault(mouse.neighbour(side), 0))
"""
_SHIPPED_STARTER = "tremaux.configs.starter.my_mouse.explore"
_OBVIOUS = "left-hand", "right-hand"
"""Anyone who writes a wall follower may write these very lines."""
_MAX_STEPS = 200
_DECISIONS = ast.If, ast.IfExp, ast.Match, ast.Try, ast.Break, ast.Continue, ast.AugAssign


class _Value(NamedTuple):
    """What is known of an expression."""

    kind: str
    """`name`, `module`, `explorer`, `mouse`, `moves` or `move`; or empty if nothing is."""
    text: str = ""
    """An installed thing's dotted name, a module's path, or whose the moves are."""


_UNKNOWN = _Value("")


class _Scope(NamedTuple):
    file: Path
    names: Bindings
    outer: "_Scope | None" = None


def provided(file: Path, name: str, read: Callable[[Path], Bindings]) -> str:
    """STARTER, A_BUILT_IN, or nothing if it is the student's own. `read` parses a file."""
    try:
        value = _Tracer(read).lookup(name, _Scope(file, read(file)))
    except RecursionError:
        return ""
    return value.text if value.kind == "explorer" else ""


class _Tracer:
    """Follows names through assignments, imports and calls."""

    def __init__(self, read: Callable[[Path], Bindings]) -> None:
        self._read, self._steps = read, count()

    def lookup(self, name: str, scope: _Scope) -> _Value:
        if next(self._steps) > _MAX_STEPS:
            return _UNKNOWN
        if name not in scope.names:
            if scope.outer:
                return self.lookup(name, scope.outer)
            star = scope.names.get("*")
            is_pythons = name in ("iter", "next")
            if isinstance(star, str) and not is_pythons:
                return self._imported(f"{star.removesuffix('*')}{name}", scope)
            return _Value("name", name) if is_pythons else _UNKNOWN
        match bound := scope.names[name]:
            case str():
                return self._imported(bound, scope)
            case ast.arg():
                return _Value("mouse")
            case ast.For() | ast.comprehension():
                return _as("move", self._value(bound.iter, scope), "moves")
            case ast.FunctionDef():
                return self._function(bound, scope)
        return self._value(bound, scope)

    def _imported(self, dotted: str, scope: _Scope) -> _Value:
        first, *rest = dotted.split(".")
        beside = module_beside(scope.file, first)
        value = _Value("module", str(beside)) if beside else _Value("name", first)
        for name in rest:
            value = self._member(value, name)
        return value

    def _member(self, owner: _Value, name: str) -> _Value:
        if owner.kind == "module":
            return self.lookup(name, _Scope(file := Path(owner.text), self._read(file)))
        if owner.kind != "name":
            return _UNKNOWN
        dotted = f"{owner.text}.{name}"
        if any(dotted == f"{f.__module__}.{f.__name__}" for f in BUILT_IN.values()):
            return _Value("explorer", A_BUILT_IN)
        return _Value("explorer", STARTER) if dotted == _SHIPPED_STARTER else _Value("name", dotted)

    def _value(self, node: ast.AST | None, scope: _Scope) -> _Value:
        match node:
            case ast.Name():
                return self.lookup(node.id, scope)
            case ast.Attribute():
                return self._member(self._value(node.value, scope), node.attr)
            case ast.Subscript() if _is_ours(self._value(node.value, scope), "BUILT_IN"):
                return _Value("explorer", A_BUILT_IN)
            case ast.Call():
                return self._call(node, scope)
            case ast.Lambda():
                return _as("explorer", self._value(node.body, _inside(node, scope)), "moves")
            case ast.GeneratorExp(generators=[ast.comprehension(ifs=[]) as loop]):
                inside = _Scope(scope.file, {getattr(loop.target, "id", ""): loop}, scope)
                return _as("moves", self._value(node.elt, inside), "move")
            case ast.YieldFrom():
                return self._value(node.value, scope)
        return _UNKNOWN

    def _call(self, call: ast.Call, scope: _Scope) -> _Value:
        given = [*call.args, *(keyword.value for keyword in call.keywords)]
        first = next(iter(given), None)
        if not all(self._is_fixed(option, scope) for option in given[1:]):
            return _UNKNOWN  # the student's code works out how it is to search
        function, argument = self._value(call.func, scope), self._value(first, scope)
        if function.kind == "explorer":
            return _Value("moves", function.text) if argument.kind == "mouse" else _UNKNOWN
        if _is_ours(function, "BUILT_IN.get") or (
            _is_ours(function, "load_explorer")
            and isinstance(first, ast.Constant)
            and built_in_name(str(first.value)) in BUILT_IN
        ):
            return _Value("explorer", A_BUILT_IN)
        if _is_ours(function, "runs_on") or function == ("name", "functools.partial"):
            return _as("explorer", argument, "explorer")
        if function.kind == "name" and function.text in ("iter", "next"):
            return _as("moves" if function.text == "iter" else "move", argument, "moves")
        return _UNKNOWN

    def _is_fixed(self, option: ast.expr, scope: _Scope) -> bool:
        """Whether it is made of literals and Tremaux's own names, such as Side.LEFT."""
        names = (node for node in ast.walk(option) if isinstance(node, ast.Name))
        return all(self.lookup(name.id, scope).kind == "name" for name in names)

    def _function(self, function: ast.FunctionDef, scope: _Scope) -> _Value:
        if not all(_is_ours(self._value(d, scope), "runs_on") for d in function.decorator_list):
            return _UNKNOWN
        if whose := _copied(function, scope):
            return _Value("explorer", whose)
        nodes, inside = list(ast.walk(function)), _inside(function, scope)
        if any(isinstance(node, _DECISIONS) for node in nodes):
            return _UNKNOWN
        yields: list[ast.Yield | ast.YieldFrom | ast.Return]
        yields = [node for node in nodes if isinstance(node, ast.Yield | ast.YieldFrom)]
        given = yields or [node for node in nodes if isinstance(node, ast.Return)]
        sources = {
            _as(
                "explorer",
                self._value(n.value, inside),
                "move" if type(n) is ast.Yield else "moves",
            )
            for n in given
        }
        return sources.pop() if len(sources) == 1 else _UNKNOWN


def module_beside(file: Path, name: str) -> Path | None:
    beside = file.with_name(f"{name[:200]}.py")
    return beside if name != "tremaux" and beside.is_file() else None


def _as(kind: str, value: _Value, needed: str) -> _Value:
    return _Value(kind, value.text) if value.kind == needed else _UNKNOWN


def _is_ours(value: _Value, name: str) -> bool:
    is_installed = value.kind == "name" and value.text.startswith("tremaux.")
    return is_installed and value.text.endswith(f".{name}")


def _inside(function: ast.FunctionDef | ast.Lambda, scope: _Scope) -> _Scope:
    names = bindings_of(function.body, once=True) if isinstance(function.body, list) else {}
    arguments = [node for node in ast.walk(function.args) if isinstance(node, ast.arg)]
    for place, argument in enumerate(arguments):
        names[argument.arg] = None if place or argument.arg in names else argument
    return _Scope(scope.file, names, scope)


def _copied(function: ast.FunctionDef, scope: _Scope) -> str:
    """STARTER or A_BUILT_IN, if the function and all that it uses are as we ship them."""
    shape, used = shape_of(function, scope.names)
    if not (original := _originals().get(shape)):
        return ""
    whose, names = original

    def definition(name: str, names: Bindings) -> object:
        bound = names.get(name, "")
        if isinstance(bound, str):  # only an import of their own module is a change
            return bool(module_beside(scope.file, bound.partition(".")[0]))
        return bound and shape_of(bound)[0]

    return whose * all(definition(name, scope.names) == definition(name, names) for name in used)


@cache
def _originals() -> dict[object, tuple[str, Bindings]]:
    return {
        shape_of(function, names)[0]: (whose, names)
        for whose, source, name in _shipped()
        if (function := (names := bindings_of(ast.parse(source).body))[name])
        if isinstance(function, ast.AST)
    }


def _shipped() -> Iterator[tuple[str, str, str]]:
    starter = (SHIPPED / "starter" / "my_mouse.py").read_text("utf-8")
    without_notes = "\n".join(line for line in starter.splitlines() if "mouse.note(" not in line)
    yield from ((STARTER, text, "explore") for text in (starter, without_notes, _NOTEBOOK_STARTER))
    for name, function in BUILT_IN.items():
        if name not in _OBVIOUS:
            yield A_BUILT_IN, Path(inspect.getfile(function)).read_text("utf-8"), function.__name__
