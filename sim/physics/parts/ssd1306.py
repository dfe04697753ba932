"""The SSD1306, which drives most 0.91 and 0.96 inch OLED screens."""

from dataclasses import dataclass

from tremaux.sim.physics.parts.oled import PAGES, WIDTH, Oled

_HORIZONTAL, _VERTICAL, _BY_PAGE = range(3)


@dataclass(kw_only=True)
class Ssd1306(Oled):
    """A 0.91 or 0.96 inch OLED screen. Hardware scrolling is not modelled.

    It accepts the commands, but its picture holds still.
    """

    ARGUMENTS = Oled.ARGUMENTS | {
        **dict.fromkeys(b"\x20\x23\x8d\xd6", 1),
        **dict.fromkeys(b"\x21\x22\xa3", 2),
        **dict.fromkeys(b"\x29\x2a", 5),
        **dict.fromkeys(b"\x26\x27\x2c\x2d", 6),
    }

    kind: str = "ssd1306"

    def reboot(self) -> None:
        super().reboot()
        self._mode = _BY_PAGE
        self._columns, self._pages = (0, WIDTH - 1), (0, PAGES - 1)

    def obey(self, command: int, *arguments: int) -> None:
        if command == 0x20:
            self._mode = min(arguments[0] & 3, _BY_PAGE)
        elif command == 0x21:
            self._columns = arguments[0] % WIDTH, arguments[1] % WIDTH
            self.column = self._columns[0]
        elif command == 0x22:
            self._pages = arguments[0] % PAGES, arguments[1] % PAGES
            self.page = self._pages[0]
        elif command == 0x8D:
            self.is_powered = bool(arguments[0] & 4)  # a module has no supply but the charge pump
        else:
            super().obey(command, *arguments)
            self.column %= WIDTH

    def write_ram(self, data: bytes) -> None:
        first, last = (0, WIDTH - 1) if self._mode == _BY_PAGE else self._columns
        while data:
            end = (last if self.column <= last else WIDTH - 1) + 1
            count = 1 if self._mode == _VERTICAL else min(len(data), end - self.column)
            self.ram[self.page][self.column : self.column + count] = data[:count]
            data = data[count:]
            if self._mode == _VERTICAL and not self._next_page():
                continue
            self.column += count
            if self.column == end:
                self.column = first
                if self._mode == _HORIZONTAL:
                    self._next_page()

    def fetch(self, register: int, at_s: float) -> int:
        """Over I2C, only its status can be read."""
        return 0x03 | (0 if self.is_on else 0x40)

    def _next_page(self) -> bool:
        """Whether it wrapped round."""
        wraps = self.page == self._pages[1]
        self.page = self._pages[0] if wraps else (self.page + 1) % PAGES
        return wraps
