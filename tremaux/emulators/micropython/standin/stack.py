"""The port's stack: what each call takes of it, as measured on the rp2 port."""

import ast
import sys
import traceback
from collections import Counter
from inspect import CO_ASYNC_GENERATOR, CO_COROUTINE, CO_GENERATOR, CO_VARARGS
from types import CodeType, FrameType
from typing import Any

from .cpu import Cpu, cpu
from .ports import port
from .sources import Sources
from .threads import stack_limit
from .trees import name_of

_CALL, _RESUME, _COMPREHENSION, _IMPORT, _MAIN = 200, 192, 256, 608, 476
_STATE_HEAD, _MAX_STATE, _USUAL_STATE = 20, 44, 12
"""Locals and operands are on the stack if they are few, and otherwise on the heap."""
# What the way to a function adds.
_METHOD, _CLOSURE, _CONSTRUCTOR, _OPERATOR, _BUILT_IN, _STARRED = 16, 96, 128, 136, 152, 88
_SOFT, _HARD, _SCHEDULER = 160, 256, 496
_UNCHECKED = 224
"""The port checks on its way into a call, before it has taken the frame."""
_MAX_STEP = 800  # from one function to the next, as through a comprehension
_INLINES = sys.version_info >= (3, 12)
_GENERATOR = CO_GENERATOR | CO_COROUTINE | CO_ASYNC_GENERATOR


class Stack:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._codes: list[CodeType] = []  # kept, so that their ids stay theirs
        self._bytes = {id(Cpu._serve_soft.__code__): _SOFT, id(Cpu._serve_latched.__code__): _HARD}
        self._inlined: dict[int, set[int]] = {}
        """The lines of a function's comprehensions, to which CPython 3.12 on gives no frame."""
        self._safe_calls = 0
        """How many more certainly fit, so that the frames are not added up at every call."""

    def add_module(self, code: CodeType, nodes: list[Any], scope: list[Any], is_main: bool) -> None:
        """`scope` is the compiler's account of the same code."""
        known = len(self._codes)
        self._add(code, scope, _ways_in(nodes))
        if _INLINES:
            lines = {
                line
                for node in nodes
                if isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp)
                for line in range(node.lineno, (node.end_lineno or 0) + 1)
            }
            for inner in self._codes[known:]:
                if inner.co_name not in ("<lambda>", "<genexpr>"):
                    self._inlined[id(inner)] = lines
        self._bytes[id(code)] = _MAIN if is_main else _IMPORT

    def add_scheduler(self, code: CodeType) -> None:
        self._bytes[id(code)] = _SCHEDULER

    def used(self, frame: FrameType | None) -> int:
        total, sizes = 0, self._bytes
        while frame:
            total += sizes.get(key := id(frame.f_code), 0)
            if (lines := self._inlined.get(key)) and frame.f_lineno in lines:
                total += _COMPREHENSION
            frame = frame.f_back
        return total

    def enter(self, us: int) -> None:
        """Each function begins with this. A callback's frames lie on those that it interrupted."""
        self._safe_calls -= 1
        if self._safe_calls < 0:
            limit = port().stack_bytes if cpu.priority else stack_limit()
            self._safe_calls = (limit + _UNCHECKED - self.used(sys._getframe(1))) // _MAX_STEP
            if self._safe_calls < 0:
                raise self._overflow(limit)
        cpu.spend(us)

    def _overflow(self, limit: int) -> Exception:
        names = [frame.f_code.co_name for frame in self._sources.frames()]
        name, repeats = Counter(names).most_common(1)[0]
        why = f"{len(names)} calls fill the {limit} bytes of stack that it has."
        if 2 * repeats > len(names):
            why += f" {repeats} are of `{name}`: use a loop and a list in its place."
        for frame, _ in traceback.walk_stack(None):
            if frame.f_code is Cpu._run_handler.__code__:
                why += f" An interrupt's handler ran on top of {self._sources.place(frame)}."
        error = RuntimeError("maximum recursion depth exceeded")
        return self._sources.ran_out(error, "the stack overflowed", why)

    def _add(self, code: CodeType, scope: list[Any], ways: dict[tuple[str, int], int]) -> None:
        self._codes.append(code)
        self._bytes[id(code)] = _frame_bytes(code, scope[1], ways)
        scopes = list(scope[2])
        for inner in code.co_consts:
            if isinstance(inner, CodeType):
                # The two compilers differ a little in which scopes they make.
                named = [s for s in scopes if s[0] == inner.co_name]
                found = named or [s for s in scopes if not s[0]]
                if found:
                    scopes.remove(found[0])
                self._add(inner, found[0] if found else ["", _USUAL_STATE, []], ways)


def _ways_in(nodes: list[Any]) -> dict[tuple[str, int], int]:
    """For the name and first line of each property and key function, what calling it adds."""
    ways, keys = {}, set()
    for node in nodes:
        match node:
            case ast.keyword("key", key) | ast.Call(ast.Name("map" | "filter"), [key, *_]):
                keys.add(name_of(key))
                ways["<lambda>", key.lineno] = _BUILT_IN
    for node in nodes:
        match node:
            case ast.FunctionDef(
                name, decorator_list=[ast.Name("property") | ast.Attribute(attr="setter") as first]
            ):
                ways[name, first.lineno] = _OPERATOR
            case ast.FunctionDef(name) if name in keys:
                ways[name, node.lineno] = _BUILT_IN
    return ways


def _frame_bytes(code: CodeType, state: int, ways: dict[tuple[str, int], int]) -> int:
    name = code.co_name
    if code.co_flags & _GENERATOR:
        return _RESUME + _BUILT_IN * (name == "<genexpr>")
    size = _CALL + (-(-(_STATE_HEAD + state) // 8) * 8 if state <= _MAX_STATE else 0)
    size += _CLOSURE * bool(code.co_freevars) + _STARRED * bool(code.co_flags & CO_VARARGS)
    if name == "__init__":
        return size + _CONSTRUCTOR
    if name.startswith("__") and name.endswith("__"):
        return size + _OPERATOR
    is_method = code.co_varnames[:1] in (("self",), ("cls",))
    return size + ways.get((name, code.co_firstlineno), _METHOD * is_method)
