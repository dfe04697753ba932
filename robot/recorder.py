"""Hands a run's events to its watchers, along with what changed on the map and in the notes."""

import math
import operator
from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any

from tremaux.robot.compass import HEADINGS, Cell, Heading, Passage, heading_between, passage_between
from tremaux.robot.events import Cleared, Event, Mapped, Note, Noted, Place, Watcher
from tremaux.robot.mouse import Mouse


class Recorder:
    def __init__(self, mouse: Mouse, watchers: Sequence[Watcher]) -> None:
        self._mouse = mouse
        self._watchers = watchers
        self._synced = 0
        self._walls: dict[Passage, bool | None] = {}
        self._notes: dict[tuple[str, Place], Note | None] = {}

    def emit(self, *events: Event) -> None:
        for event in events:
            for watcher in self._watchers:
                watcher(event)

    def emit_map_changes(self) -> None:
        known = self._mouse.map
        changed = known.changes(self._synced)
        changes: list[tuple[Cell, Heading, bool | None]] = []
        for cell in changed:
            for heading in HEADINGS:
                passage, wall = passage_between(cell, heading.step(cell)), known.wall(cell, heading)
                if self._walls.get(passage) is not wall:
                    self._walls[passage] = wall
                    changes.append((cell, heading, wall))
        self._synced += len(changed)
        if changes:
            self.emit(Mapped(tuple(changes)))

    def emit_notes(self) -> None:
        pending = self._mouse._notes
        if not pending:
            return
        layers: dict[str, list[tuple[Place, Note | None]]] = {}
        for (layer, given), raw in pending.items():
            # A note that fits nowhere is dropped: being watched must not change a run.
            place, value = _place(given), _value(raw)
            if place and self._notes.get((layer, place)) != value:
                self._notes[layer, place] = value
                layers.setdefault(str(layer), []).append((place, value))
        pending.clear()
        self.emit(*(Noted(layer, tuple(notes)) for layer, notes in layers.items()))

    def clear_notes(self) -> None:
        if self._notes:
            self._notes.clear()
            self.emit(Cleared())


def _place(given: Any) -> Place | None:
    try:
        a, b = given
        if isinstance(a, Integral):
            return int(a), operator.index(b)
        ends = [(operator.index(x), operator.index(y)) for x, y in (a, b)]
        heading_between(*ends)
        return passage_between(*ends)
    except (TypeError, ValueError):
        return None


def _value(raw: object) -> Note | None:
    if raw is None or type(raw) in (int, str):
        return raw  # type: ignore[return-value]
    if isinstance(raw, Real) and not isinstance(raw, Integral) and math.isfinite(raw):
        return float(raw)
    return str(raw)
