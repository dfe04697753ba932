"""A character LCD: an HD44780 behind the usual PCF8574 backpack. It is never busy."""

from dataclasses import dataclass

from tremaux.sim.physics.parts.indicator import I2cDisplay, Look

_RS, _READ, _ENABLE, _BACKLIGHT = 1, 2, 4, 8  # the expander's pins. Its upper four are D4 to D7
_LINE, _SECOND_LINE = 40, 0x40
_LIT, _UNLIT = "#cfe8ff", "#66748c"
_SHADES = " ░▒▓█"
# The usual character ROM, A00, from 0x20.
_ROM = (
    bytes(range(0x20, 0x7E)).decode().replace("\\", "¥")
    + "→←"
    + " " * 33
    + bytes(range(0xA1, 0xDF)).decode("shift_jis")
    + "°αäβεμσρg√¹jˣ¢£ñöpqθ∞ΩüΣπxy千万円÷ █"
)


@dataclass(kw_only=True)
class Hd44780(I2cDisplay):
    """A character LCD behind a PCF8574. It is never busy."""

    RANGES = {"columns": (8, 40), "rows": (1, 4)}
    ADDRESSES = 0x27, 0x3F

    kind: str = "hd44780"
    address: int = 0x27
    columns: int = 16
    """The size in characters."""
    rows: int = 2
    """The size in characters."""

    def reboot(self) -> None:
        self._port = 0xFF
        self._characters, self._glyphs = bytearray(b" " * 128), bytearray(64)
        self._ram, self._cursor, self._shift, self._step = self._characters, 0, 0, 1
        self._has_4_bits = self._has_2_lines = self._is_on = self._scrolls = False
        self._upper: int | None = None  # the first half of a byte

    def take(self, data: bytes) -> None:
        for port in data:
            if self._port & ~port & _ENABLE:
                self._clock(self._port)
            self._port = port

    def fetch(self, register: int, at_s: float) -> int:
        """The expander's pins. The backlight's transistor holds its pin low."""
        pins = self._port & ~_BACKLIGHT
        if pins & _READ and pins & _ENABLE:
            byte = self._ram[self._cursor] if pins & _RS else self._cursor
            pins &= (byte if self._upper is None else byte << 4) | 0x0F
        return pins

    def shows(self) -> Look:
        self.catch_up()
        text = "\n".join(self._row(row) for row in range(self.rows))
        return Look(text=text, colour=_LIT if self._port & _BACKLIGHT else _UNLIT)

    def _clock(self, port: int) -> None:
        byte = port & 0xF0
        if self._has_4_bits:
            upper, self._upper = self._upper, byte if self._upper is None else None
            if upper is None:
                return
            byte = upper | byte >> 4
        if port & _RS:
            if not port & _READ:
                self._ram[self._cursor] = byte
                self._shift += self._step * (self._scrolls and self._ram is self._characters)
            self._move(self._step)
        elif not port & _READ:
            self._obey(byte)

    def _obey(self, command: int) -> None:
        """An instruction is known by its highest bit."""
        match command.bit_length():
            case 8:
                self._ram, self._cursor = self._characters, command & 0x7F
            case 7:
                self._ram, self._cursor = self._glyphs, command & 0x3F
            case 6:
                self._has_4_bits, self._has_2_lines = not command & 0x10, bool(command & 8)
            case 5 if command & 8:
                self._shift += -1 if command & 4 else 1
            case 5:
                self._move(1 if command & 4 else -1)
            case 4:
                self._is_on = bool(command & 4)
            case 3:
                self._step, self._scrolls = 1 if command & 2 else -1, bool(command & 1)
            case 1 | 2:
                self._ram, self._cursor, self._shift = self._characters, 0, 0
                if command == 1:
                    self._characters[:], self._step = b" " * 128, 1

    def _move(self, step: int) -> None:
        if self._ram is self._glyphs:
            self._cursor = (self._cursor + step) % len(self._glyphs)
        elif self._has_2_lines:
            line, place = divmod(self._cursor, _SECOND_LINE)
            line, place = divmod((line * _LINE + place + step) % (2 * _LINE), _LINE)
            self._cursor = line * _SECOND_LINE + place
        else:
            self._cursor = (self._cursor + step) % (2 * _LINE)

    def _row(self, row: int) -> str:
        """The third and fourth rows go on from the first and second."""
        if not self._is_on or (row % 2 and not self._has_2_lines):
            return " " * self.columns
        first, length = row // 2 * self.columns + self._shift, _LINE * (2 - self._has_2_lines)
        places = (row % 2 * _SECOND_LINE + (first + n) % length for n in range(self.columns))
        return "".join(self._character(self._characters[place]) for place in places)

    def _character(self, code: int) -> str:
        """One that the program has drawn is shown as a block of its shade."""
        if code >= 0x10:
            return _ROM[max(0, code - 0x20)]
        dots = sum((row & 0x1F).bit_count() for row in self._glyphs[code % 8 * 8 :][:8])
        return _SHADES[-(-dots // 10)]
