"""The SH1106, which drives most 1.3 inch OLED screens.

It has 132 columns and is written a page at a time, so an SSD1306's driver garbles its picture.
"""

from dataclasses import dataclass

from tremaux.sim.physics.parts.oled import Oled


@dataclass(kw_only=True)
class Sh1106(Oled):
    """A 1.3 inch OLED screen."""

    COLUMNS = 132

    kind: str = "sh1106"

    def reboot(self) -> None:
        super().reboot()
        self.is_powered = True
        self._modified_from: int | None = None
        self._read_buffer = 0

    def obey(self, command: int, *arguments: int) -> None:
        if command == 0xAD and arguments[0] in (0x8A, 0x8B):
            self.is_powered = bool(arguments[0] & 1)
        elif command == 0xE0:  # read, modify and write: a read leaves the column as it is
            self._modified_from = self.column
        elif command == 0xEE and self._modified_from is not None:
            self.column, self._modified_from = self._modified_from, None
        else:
            super().obey(command, *arguments)

    def write_ram(self, data: bytes) -> None:
        data = data[: max(0, self.COLUMNS - self.column)]
        self.ram[self.page][self.column : self.column + len(data)] = data
        self.column += len(data)

    def fetch(self, register: int, at_s: float) -> int:
        """RAM is read through a buffer, so the first byte is a stale one."""
        if not self.is_data:
            return 0x08 | (0 if self.is_on else 0x40)
        column = min(self.column, self.COLUMNS - 1)
        byte, self._read_buffer = self._read_buffer, self.ram[self.page][column]
        self.column = column + (self._modified_from is None)
        return byte
