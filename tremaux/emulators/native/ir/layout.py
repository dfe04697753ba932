"""The sizes of types on the chip, and where their members lie."""

from functools import cache

from tremaux.emulators.native.chips import Chip
from tremaux.emulators.native.ir.syntax import split

_FLOAT_BYTES = {"half": 2, "float": 4, "double": 8}


def round_up(size: int, step: int) -> int:
    return -(-size // step) * step


def signed(value: int, bits: int) -> int:
    half = 1 << bits - 1
    return (value + half) % (2 * half) - half


def is_aggregate(kind: str) -> bool:
    return kind[0] in "%[{<"


class Layout:
    def __init__(self, chip: Chip, types: dict[str, str]) -> None:
        self._chip, self._types = chip, types
        self._measure = cache(self._measure_anew)

    def size(self, kind: str) -> int:
        return self._measure(kind)[0]

    def alignment(self, kind: str) -> int:
        return self._measure(kind)[1]

    def member(self, kind: str, index: int) -> tuple[int, str]:
        """Its offset and its type."""
        if kind[0] == "[":
            element = kind[1:-1].split(" x ", 1)[1]
            return index * self.size(element), element
        return self._measure(kind)[2][index]

    def count(self, kind: str) -> int:
        return int(kind[1:].split()[0]) if kind[0] == "[" else len(self._measure(kind)[2])

    def walk(self, kind: str, indices: list[str]) -> tuple[int, list[tuple[str, int]]]:
        """A getelementptr's fixed offset, and each index that varies, with its stride."""
        offset, varying, kind = 0, [], f"[0 x {kind}]"
        for index in indices:
            value = index.split()[1]
            step, kind = self.member(kind, 1 if value[0] == "%" else _number(value))
            if value[0] == "%":
                varying.append((index, step))
            else:
                offset += step
        return offset, varying

    def _measure_anew(self, kind: str) -> tuple[int, int, list[tuple[int, str]]]:
        kind = self._types.get(kind, kind)
        if kind[0] == "[":
            size, element = self.member(kind, self.count(kind))
            return size, self.alignment(element), []
        if is_aggregate(kind):
            size, widest, members = 0, 1, []
            for member in split(kind.strip("<>")[1:-1]):
                alignment = 1 if kind[0] == "<" else self.alignment(member)
                members.append((size := round_up(size, alignment), member))
                size, widest = size + self.size(member), max(widest, alignment)
            return round_up(size, widest), widest, members
        if kind == "ptr":
            size = self._chip.pointer_bytes
        else:
            size = _FLOAT_BYTES.get(kind) or round_up(int(kind[1:]), 8) // 8
        alignment = 1 if self._chip.is_avr else min(8, 1 << (size - 1).bit_length())
        return round_up(size, alignment), alignment, []


def _number(value: str) -> int:
    return int(value) if value[-1].isdigit() else int(value == "true")
