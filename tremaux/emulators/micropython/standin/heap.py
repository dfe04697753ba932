"""The port's heap, and its pauses to collect garbage.

The program's code reports what it allocates, at MicroPython's sizes. When that has filled the heap,
a collection adds up what the program can still reach. The heap never fragments here.
"""

import gc
import sys
from array import array
from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterable
from itertools import islice
from types import (
    CellType,
    CodeType,
    CoroutineType,
    FunctionType,
    GeneratorType,
    MethodType,
    ModuleType,
)
from typing import Any, TypeVar

from .cpu import HARD, NEVER, Interrupt, cpu
from .ports import Port, port
from .sources import Sources

T = TypeVar("T")

_BLOCK = 16
_SMALL = 1 << 30
_AT_BOOT = 4300
_NAME_BYTES = 9  # besides its letters
# Measured on the rp2 port.
_US_A_LIVE_BYTE, _US_AN_OBJECT, _US_A_DEAD_BYTE = 0.068, 0.6, 0.018
_COUNTING_US = 9000
_MAX_WAITING, _RESCAN = 64, 1.75
"""With more objects found than it can hold, the collector reads the whole heap a second time."""
_LONG_PAUSE_US = 30_000
_TABLE_SIZES = 0, 2, 4, 6, 8, 10, 12, 17, 23, 29, 37, 47, 59, 73, 97, 127, 167, 223, 293, 389, 521
_EMPTY_LIST = [].__sizeof__()


def _scaled(us: float) -> int:
    """A Pico's time, on this board."""
    return int(us * port().us_a_node / Port.us_a_node)


def _blocks(size: int) -> int:
    return -(-size // _BLOCK) * _BLOCK


def _table(count: int, slot: int = 8) -> int:
    slots = (
        _TABLE_SIZES[bisect_left(_TABLE_SIZES, count)]
        if count <= _TABLE_SIZES[-1]
        else count * 6 // 5
    )
    return _BLOCK + _blocks(slot * slots)


def _list(items: list[Any]) -> int:
    """One that has grown has doubled each time. CPython's spare room shows that it has."""
    count = len(items)
    if (items.__sizeof__() - _EMPTY_LIST) // 8 > count + 1:
        count = 1 << (count - 1).bit_length()
    return _BLOCK + _blocks(4 * max(count, 4))


def _text(text: Any) -> int:
    return _BLOCK + _blocks(len(text) + 1) if text else 0


_SIZES: dict[type, Callable[[Any], int]] = {
    float: lambda _: _BLOCK,
    complex: lambda _: _BLOCK,
    int: lambda n: 0 if -_SMALL <= n < _SMALL else _BLOCK + _blocks(n.bit_length() // 8 + 1),
    str: _text,
    bytes: _text,
    bytearray: lambda data: _BLOCK + _blocks(len(data)),
    array: lambda a: _BLOCK + _blocks(len(a) * (4 if a.typecode in "lL" else a.itemsize)),
    tuple: lambda items: _blocks(8 + 4 * len(items)) if items else 0,
    list: _list,
    dict: lambda items: _table(len(items)),
    set: lambda items: _table(len(items), 4),
    frozenset: lambda items: _table(len(items), 4),
    deque: lambda items: 2 * _BLOCK + _blocks(4 * (items.maxlen or 0) + 4),
    FunctionType: lambda function: _BLOCK * (1 + bool(function.__closure__)),
    GeneratorType: lambda _: 6 * _BLOCK,
    CoroutineType: lambda _: 6 * _BLOCK,
    **dict.fromkeys((MethodType, CellType, memoryview, range, property), lambda _: _BLOCK),
    **dict.fromkeys((enumerate, zip, map, filter, reversed), lambda _: _BLOCK),
}
_HOLDERS = {
    dict, set, frozenset, deque, GeneratorType, CoroutineType, MethodType, CellType,
    property, staticmethod, classmethod,
}  # fmt: skip


class Heap:
    def __init__(self, modules: dict[str, Any], sources: Sources) -> None:
        self._modules, self._sources, self._files = modules, sources, sources.files
        self._code_bytes = self._live = _AT_BOOT
        self._names: set[str] = set()
        self._constants: dict[int, object] = {}
        self._allocated = 0
        """Since the last collection."""
        self._due = 0
        """What `_allocated` may reach before anything has to be done."""
        self._threshold, self._enabled, self._locks = NEVER, True, 0
        self._sweeps = 0
        self._plan()

    # What the program's code reports

    def load(self, code: CodeType, size: int, names: list[str]) -> None:
        size += sum(len(name) + _NAME_BYTES for name in set(names) - self._names)
        self._names.update(names)
        self._keep_constants(code)
        self.allocate(size)
        self._code_bytes += size

    def made(self, value: T) -> T:
        """The result of an operator, a display or a built-in."""
        kind = type(value)
        if kind is float:
            self._allocated += _BLOCK
            if self._allocated > self._due:
                self._make_room(_BLOCK, value)
        elif (kind is not int or not -_SMALL <= value < _SMALL) and kind in _SIZES:  # type: ignore[operator]
            self.allocate(_SIZES[kind](value), value)
        return value

    def building(self) -> int:
        return self._sweeps

    def built(self, sweeps: int, items: T) -> T:
        """A collection cannot see a container that is still being filled, so it is counted now."""
        if sweeps == self._sweeps:
            return self.made(items)
        self._sweep(items)
        if self._live > port().heap_bytes:
            self._make_room(_SIZES.get(type(items), bool)(items), items)
        return items

    def updated(self, value: T) -> T:
        """The result of `+=` and its kind, which change a container in place."""
        if type(value) in (list, set, dict, bytearray):
            return self.growing(value)
        return self.made(value)

    def growing(self, items: T) -> T:
        """It is about to take another item. A list doubles when it is full."""
        if isinstance(items, list):
            if (count := len(items)) >= 4 and not count & count - 1 and not self._has_room(items):
                self.allocate(4 * count)
        elif isinstance(items, set | dict | bytearray | array) and not self._locks:
            self.allocate(8)
        return items

    def passed(self, function: T, name: str) -> T:
        """Naming a method without calling it allocates."""
        if isinstance(function, MethodType) and name not in vars(function.__self__):
            self.allocate(_BLOCK)
        return function

    def allocate(self, size: int, value: object = None) -> None:
        self._allocated += size
        if size and self._allocated > self._due:
            self._make_room(size, value)

    def serve(self, interrupt: Interrupt) -> None:
        if interrupt.priority != HARD:
            interrupt.handler(interrupt.argument)
            return
        self.heap_lock()
        try:
            interrupt.handler(interrupt.argument)
        finally:
            self.heap_unlock()

    # `gc`, and part of `micropython`

    def collect(self) -> None:
        if not self._locks:
            self._pause(self._sweep(None))

    def enable(self) -> None:
        self._enabled = True

    def disable(self) -> None:
        self._enabled = False

    def isenabled(self) -> bool:
        return self._enabled

    def threshold(self, size: int | None = None) -> int | None:
        if size is None:
            return -1 if self._threshold == NEVER else self._threshold
        self._threshold = NEVER if size < 0 else size
        self._plan()
        return None

    def mem_alloc(self) -> int:
        cpu.hold(_scaled(_COUNTING_US), "a count of the heap")
        return self._used()

    def mem_free(self) -> int:
        return max(port().heap_bytes - self.mem_alloc(), 0)

    def heap_lock(self) -> None:
        self._locks += 1
        self._plan()

    def heap_unlock(self) -> int:
        self._locks = max(self._locks - 1, 0)
        self._plan()
        return self._locks

    # Collecting

    def _used(self) -> int:
        return self._live + self._allocated

    def _plan(self) -> None:
        self._due = -NEVER if self._locks else min(port().heap_bytes - self._live, self._threshold)

    def _has_room(self, items: list[Any]) -> bool:
        """A list that has been longer keeps its room."""
        return (items.__sizeof__() - _EMPTY_LIST) // 8 > len(items) * 3 // 2 + 3

    def _make_room(self, size: int, value: object) -> None:
        if self._locks:
            self._allocated -= size
            what = "memory" if value is None else f"a new {type(value).__name__}"
            where = "A hard interrupt" if cpu.priority == HARD else "Code under heap_lock"
            why = f"{where} may not allocate, and this line needs {what}."
            error = MemoryError("memory allocation failed, heap is locked")
            raise self._sources.ran_out(error, "an allocation failed", why)
        if self._enabled:
            pause_us = self._sweep(value)
            if pause_us > _LONG_PAUSE_US and any(map(cpu.written, cpu.pwm_pins)):
                cpu.warn_once(
                    "pause",
                    f"collecting garbage stopped the program for {pause_us // 1000} ms at "
                    f"{cpu.place()}, with PWM running. The pause grows with the data that it "
                    f"keeps, which is {self._live // 1000} KB.",
                )
            self._allocated = size if value is None else 0  # or the collection has counted it
            fits = self._used() <= port().heap_bytes
            self._pause(pause_us)
            if fits:
                return
            why = "The program's code and data do not fit"
        elif self._used() <= port().heap_bytes:
            return
        else:
            why = "The collector is off, and there is no more room"
        self._sweep(None)  # so that what did not fit is no longer counted
        why += f" in the {cpu.board['title']}'s heap of {port().heap_bytes // 1000} KB."
        error = MemoryError(f"memory allocation failed, allocating {size} bytes")
        raise self._sources.ran_out(error, "the heap ran out", why)

    def _pause(self, us: int) -> None:
        cpu.hold(us, "a garbage collection")

    def _sweep(self, value: object) -> int:
        """Returns how many microseconds it takes."""
        used = min(self._used(), port().heap_bytes)
        size, count, rescans = self._reach([*self._roots(), value])
        self._live, self._allocated = self._code_bytes + size, 0
        self._sweeps += 1
        self._plan()
        live = min(self._live, used)
        marking_us = live * _US_A_LIVE_BYTE + min(count, live // _BLOCK) * _US_AN_OBJECT
        return _scaled(marking_us * (_RESCAN if rescans else 1) + (used - live) * _US_A_DEAD_BYTE)

    def _roots(self) -> Iterable[object]:
        """Like the port, it begins with the globals of the code that is running."""
        for frame in islice(self._sources.frames(), 1):
            yield self._modules.get(frame.f_globals["__name__"])
        yield from self._modules.values()
        for interrupt in *cpu.timers, *cpu.pin_interrupts.values():
            yield interrupt.handler
        for top in sys._current_frames().values():
            for frame in self._sources.frames(top):
                yield from _values(frame.f_locals)

    def _reach(self, roots: list[object]) -> tuple[int, int, bool]:
        """The bytes and the number of the objects that they lead to, and whether it rescans."""
        seen, size, count, rescans = {id(None), id(True), id(False), *self._constants}, 0, 0, False
        for root in roots:
            waiting: list[Any] = []
            inside: Iterable[Any] = (root,)
            while True:
                for item in inside:
                    if not (id(item) in seen or (type(item) is int and -_SMALL <= item < _SMALL)):
                        seen.add(id(item))
                        waiting.append(item)
                if not waiting:
                    break
                if len(waiting) > _MAX_WAITING:
                    rescans = True
                own, inside = self._inspect(waiting.pop())
                if own:
                    size, count = size + own, count + 1
        return size, count, rescans

    def _inspect(self, item: Any) -> tuple[int, Iterable[Any]]:
        """Its own size, and what it holds. The stand-in's own objects take nothing."""
        kind = type(item)
        if kind is float:
            return _BLOCK, ()
        if kind is FunctionType:
            if item.__code__.co_filename not in self._files:
                return 0, ()
            module, cells = self._modules.get(item.__module__), item.__closure__ or ()
            return _BLOCK * (1 + bool(cells)), (module, *cells, *(item.__defaults__ or ()))
        if kind is tuple or kind is list:
            return _SIZES[kind](item), item
        if kind in _HOLDERS:
            return _SIZES.get(kind, _SIZES[property])(item), gc.get_referents(item)
        if kind in _SIZES:
            return _SIZES[kind](item), ()
        if kind is ModuleType or isinstance(item, type):
            if not self._is_the_programs(item):
                return 0, ()
            values = _values(vars(item))
            return (4 if kind is not ModuleType else 1) * _BLOCK + _table(len(values) + 2), values
        for base in tuple, list, dict, set, deque:
            if isinstance(item, base):
                return _SIZES[base](item), gc.get_referents(item)
        if not self._is_the_programs(kind):
            return 0, ()
        fields = getattr(item, "__dict__", None) if kind.__dictoffset__ else None
        values = gc.get_referents(item) if fields is None else list(fields.values())
        return _table(len(values)), values

    def _is_the_programs(self, owner: Any) -> bool:
        module = self._modules.get(owner.__module__) if isinstance(owner, type) else owner
        return isinstance(module, ModuleType) and vars(module).get("__file__") in self._files

    def _keep_constants(self, value: object) -> None:
        """They are counted with the code."""
        self._constants[id(value)] = value
        if isinstance(value, CodeType | tuple):
            for inner in value if isinstance(value, tuple) else value.co_consts:
                self._keep_constants(inner)


def _values(names: Any) -> list[Any]:
    """Without what CPython or the stand-in added."""
    return [
        value
        for name, value in list(names.items())
        if not name.startswith(("__", "_tremaux_")) or type(value) is FunctionType
    ]
