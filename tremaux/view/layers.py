"""Everything drawn on the maze, as a journal of changes that can be played either way."""

from tremaux.log.scene import Spot
from tremaux.robot.events import Note

MAP, VISITS, TRAIL = range(3)
"""The layers that every run has. Those of an explorer's notes come after."""


class Layers:
    """A slot is one spot on one layer. The three public lists only ever grow."""

    def __init__(self) -> None:
        self.names = ["map", "visits", "trail"]
        self.slots: list[tuple[int, int, int]] = []
        """Each slot's layer and spot."""
        self.changes: list[tuple[int, Note | None]] = []
        self._numbers: dict[str, int] = {}
        self._slot_at: list[dict[Spot, int]] = [{}, {}, {}]
        self._values: list[Note | None] = []
        self._pending: dict[int, Note | None] = {}

    def number_of(self, name: str) -> int:
        if name not in self._numbers:
            self._numbers[name] = len(self.names)
            self.names.append(name)
            self._slot_at.append({})
        return self._numbers[name]

    def set(self, layer: int, spot: Spot, value: Note | None) -> None:
        self._pending[self._slot(layer, spot)] = value

    def count(self, layer: int, spot: Spot) -> None:
        slot = self._slot(layer, spot)
        self._pending[slot] = int(self._pending.get(slot) or self._values[slot] or 0) + 1

    def size(self, layer: int) -> int:
        return len(self._slot_at[layer])

    def clear_notes(self, name: str | None) -> None:
        for other, layer in self._numbers.items():
            if name in (None, other):
                self._pending.update(dict.fromkeys(self._slot_at[layer].values()))

    def commit(self) -> int:
        """Journal only what has changed, so that wiping and rewriting a layer costs nothing."""
        for slot, value in self._pending.items():
            if self._values[slot] != value:
                self._values[slot] = value
                self.changes.append((slot, value))
        self._pending.clear()
        return len(self.changes)

    def _slot(self, layer: int, spot: Spot) -> int:
        slot = self._slot_at[layer].setdefault(spot, len(self.slots))
        if slot == len(self.slots):
            self.slots.append((layer, *spot))
            self._values.append(None)
        return slot
