"""What a module takes on a board, read from the `.mpy` that MicroPython's compiler makes of it."""

from functools import lru_cache
from io import BytesIO
from typing import Any

from tremaux.firmware_bridge.export.mpy import compile_mpy

_BLOCK = 16
_MAX_DETAILED = 80_000  # so that the answer, compressed, fits in one record
_LOAD_NAME = 0x11  # the first instruction of a class's body, and of no function
_STR, _BYTES, _TUPLE = 5, 6, 10  # kinds of constant; those below these have no data


@lru_cache(maxsize=256)
def measure(source: bytes, name: str) -> dict[str, Any]:
    """The compiler's `error`, or the module's `bytes` of heap, its `names` and its `scope`.

    A scope is its name, the bytes of its locals and operands, and the scopes inside it. Its name is
    empty if it is one that every board has in flash, such as `__init__`.
    """
    try:
        compiled = compile_mpy(source, name)
    except SyntaxError as error:
        return {"error": [error.msg, error.lineno]}
    if compiled is None or len(compiled) > _MAX_DETAILED:
        size = len(compiled) if compiled else len(source) // 3
        return {"bytes": size, "names": [], "scope": ["", 0, []]}
    mpy = _Mpy(compiled[4:])
    name_count, constant_count = mpy.number(), mpy.number()
    names = [mpy.qstr() for _ in range(name_count)]
    for _ in range(constant_count):
        mpy.constant()
    mpy.take(2 * name_count + 4 * constant_count)
    scope = mpy.scope(names, True, False)
    return {"bytes": mpy.heap_bytes, "names": [name for name in names if name], "scope": scope}


class _Mpy(BytesIO):
    heap_bytes = 0

    def take(self, size: int) -> None:
        self.heap_bytes += -(-size // _BLOCK) * _BLOCK

    def byte(self) -> int:
        return self.read(1)[0]

    def group(self) -> list[int]:
        """Bytes up to the first whose top bit is clear."""
        found = [self.byte()]
        while found[-1] & 0x80:
            found.append(self.byte())
        return found

    def number(self) -> int:
        return sum((byte & 0x7F) << 7 * at for at, byte in enumerate(reversed(self.group())))

    def qstr(self) -> str:
        length, in_flash = divmod(self.number(), 2)
        return "" if in_flash else self.read(length + 1)[:-1].decode(errors="replace")

    def constant(self) -> None:
        if (kind := self.byte()) < _STR:
            return
        length = self.number()
        if kind == _TUPLE:
            self.take(8 + 4 * length)
            for _ in range(length):
                self.constant()
        elif kind in (_STR, _BYTES):
            self.take(_BLOCK + len(self.read(length + 1)))
        else:
            digits = self.read(length)
            is_small = digits.lstrip(b"-").isdigit() and length < 10
            self.take(0 if is_small else _BLOCK)

    def scope(self, names: list[str], is_module: bool, is_nested: bool) -> list[Any]:
        """The code of a module or of a class's body runs once, and is then collected."""
        head = self.number()
        end = self.tell() + (head >> 3)
        first, *more = self.group()
        slots = 1 + (first >> 3 & 15) + sum((byte & 0x30) << 2 * n for n, byte in enumerate(more))
        handlers = (first >> 2 & 1) + sum((byte & 2) << n for n, byte in enumerate(more))
        sizes = self.group()
        cells = sum((byte & 1) << n for n, byte in enumerate(sizes))
        start = self.tell() + cells + sum((byte >> 1 & 63) << 6 * n for n, byte in enumerate(sizes))
        name = names[self.number()]
        self.seek(start)
        is_function = not is_module and self.byte() != _LOAD_NAME
        self.seek(end)
        inside = [self.scope(names, False, is_function) for _ in range(head & 4 and self.number())]
        self.take(is_function * (head >> 3))
        self.take(is_function * 4 * len(inside) + is_nested * _BLOCK)
        return [name, 4 * slots + 12 * handlers, inside]
