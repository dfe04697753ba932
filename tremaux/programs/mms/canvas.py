"""What a program has drawn.

A flood fill redraws every cell at every step, so strokes only overwrite one another here, and
the net change becomes events when the mouse next moves.
"""

from collections.abc import Callable, Iterator
from functools import partial

from tremaux.programs.mms.protocol import COLOURS, DRAWING, Invalid, integer, words
from tremaux.robot.compass import HEADINGS, Cell, Size, inside, passage_between
from tremaux.robot.events import Cleared, Event, Note, Noted, Place

MAX_TEXT_BYTES = 64
_SIZE_IF_UNKNOWN = (256, 256)
_DIRECTIONS = {str(heading)[0].encode(): heading for heading in HEADINGS}


class _Layer:
    def __init__(self, name: str, read: Callable[[bytes], Note]) -> None:
        self._name = name
        self._read = read
        self._shown: dict[Place, bytes] = {}
        self._wiped = False
        self.strokes: dict[Place, bytes] = {}
        """The latest for each place, as the program wrote it. An empty one erases."""

    def wipe(self) -> None:
        self.strokes.clear()
        self._wiped = True

    def has_changed(self) -> bool:
        """Most redrawing repeats what is shown, and this finds that out quickly."""
        if self._wiped or not self.strokes.items() <= self._shown.items():
            return True
        self.strokes.clear()
        return False

    def changes(self) -> Iterator[Event]:
        shown, strokes = self._shown, self.strokes
        if self._wiped and shown and not strokes:
            shown.clear()
            yield Cleared(self._name)
        elif self._wiped:
            strokes = dict.fromkeys(shown, b"") | strokes
        changed = {place: new for place, new in strokes.items() if shown.get(place, b"") != new}
        shown.update(changed)
        self.strokes.clear()
        self._wiped = False
        if changed:
            notes = ((place, self._read(new) if new else None) for place, new in changed.items())
            yield Noted(self._name, tuple(notes))


class Canvas:
    def __init__(self, size: Size | None) -> None:
        self._size = size or _SIZE_IF_UNKNOWN
        self._colours = _Layer("color", COLOURS.__getitem__)
        self._texts = _Layer("text", lambda text: text[:MAX_TEXT_BYTES].decode(errors="replace"))
        self._walls = _Layer("wall", lambda _: 1)
        self.texts = self._texts.strokes
        self.text_cells: dict[bytes, Cell] = {}
        """The cell of each `setText X Y` seen so far, so that the next one needs no parsing."""

    def changes(self) -> list[Event]:
        layers = self._colours, self._texts, self._walls
        return [event for layer in layers if layer.has_changed() for event in layer.changes()]

    def parse(self, line: bytes) -> Callable[[], None]:
        """The stroke that a drawing command asks for."""
        name, *arguments = words(line)
        if line.startswith(b" "):
            raise Invalid("A drawing command may not begin with a space.")
        match name, arguments:
            case b"clearAllColor", []:
                return self._colours.wipe
            case b"clearAllText", []:
                return self._texts.wipe
            case b"setText", _ if len(parts := line.split(b" ", 3)) == 4:
                layer, (_, x, y, value) = self._texts, parts
            case b"clearText", [x, y]:
                layer, value = self._texts, b""
            case b"setColor", [x, y, value] if value in COLOURS:
                layer = self._colours
            case b"clearColor", [x, y]:
                layer, value = self._colours, b""
            case b"setWall" | b"clearWall", [x, y, value] if value in _DIRECTIONS:
                layer = self._walls
            case _:
                raise _misused(name)
        column, row = integer(x), integer(y)
        if column is None or row is None:
            raise _misused(name)
        cell = column, row
        if not inside(cell, self._size):
            return lambda: None
        place: Place = cell
        if layer is self._walls:
            place = passage_between(cell, _DIRECTIONS[value].step(cell))
            value = b"1" if name == b"setWall" else b""
        elif name == b"setText":
            self.text_cells[b"setText %d %d" % cell] = cell
        return partial(layer.strokes.__setitem__, place, value[:MAX_TEXT_BYTES])


def _misused(name: bytes) -> Invalid:
    return Invalid(f"{name.decode()} takes {DRAWING[name]}.")
