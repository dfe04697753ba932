"""Reads what an AVR's .elf or .hex file puts into the chip."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from struct import error as StructError
from struct import unpack_from

from tremaux.robot.errors import InputError

_MAX_FILE_BYTES = 64 << 20
_RAM_ADDRESS, _EEPROM_ADDRESS, _FUSE_ADDRESS = 0x800000, 0x810000, 0x820000
_ELF_AVR, _ELF_LOADED = 83, 1
_HEX_DATA, _HEX_END, _HEX_SEGMENT, _HEX_LINEAR = 0, 1, 2, 4


@dataclass(frozen=True)
class ChipImage:
    flash: bytes
    eeprom: bytes = b""

    @property
    def vector_count(self) -> int:
        """How many jumps the flash starts with. Each chip has its own number of vectors."""
        count = 0
        while 4 * count + 4 <= len(self.flash):
            first, second = unpack_from("<HH", self.flash, 4 * count)
            if first & 0xFE0E != 0x940C and (first >> 12, second) != (0xC, 0):
                break
            count += 1
        return count


def read_chip_image(path: Path) -> ChipImage:
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_FILE_BYTES)
        pieces = list(_elf_pieces(data) if data.startswith(b"\x7fELF") else _hex_pieces(data))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}.") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    flash, eeprom = bytearray(), bytearray()
    for address, piece in pieces:
        if address >= _FUSE_ADDRESS + 0x100000:
            raise InputError(f"{path}: it has data at {address:#x}, so it is not for an AVR.")
        if address < _RAM_ADDRESS:
            _put(flash, address, piece)
        elif _EEPROM_ADDRESS <= address < _FUSE_ADDRESS:
            _put(eeprom, address - _EEPROM_ADDRESS, piece)
    if not flash:
        raise InputError(f"{path}: it holds no program.")
    return ChipImage(bytes(flash), bytes(eeprom))


def _put(memory: bytearray, address: int, piece: bytes) -> None:
    memory += b"\xff" * (address - len(memory))
    memory[address : address + len(piece)] = piece


def _elf_pieces(data: bytes) -> Iterator[tuple[int, bytes]]:
    try:
        machine, table, entry_size, count = unpack_from("<18xH8xI10xHH", data)
        if machine != _ELF_AVR:
            raise InputError(
                "it is not built for an AVR. For another chip, name the sketch itself."
            )
        for index in range(count):
            kind, offset, _, address, size = unpack_from("<5I", data, table + index * entry_size)
            if kind == _ELF_LOADED and size:
                yield address, unpack_from(f"{size}s", data, offset)[0]
    except StructError:
        raise InputError("it is cut short.") from None


def _hex_pieces(data: bytes) -> Iterator[tuple[int, bytes]]:
    base = 0
    for number, line in enumerate(data.decode("utf-8-sig", errors="replace").splitlines(), 1):
        if not (line := line.strip()):
            continue
        try:
            record = bytes.fromhex(line[1:]) if line.startswith(":") else b""
        except ValueError:
            record = b""
        if len(record) < 5 or len(record) != record[0] + 5:
            raise InputError(
                f"line {number} is no Intel HEX record, and the file is no ELF either."
            )
        if sum(record) % 256:
            raise InputError(f"line {number} has a wrong checksum.")
        kind, body = record[3], record[4:-1]
        if kind == _HEX_END:
            return
        if kind == _HEX_DATA:
            yield base + int.from_bytes(record[1:3]), body
        elif kind in (_HEX_SEGMENT, _HEX_LINEAR):
            base = int.from_bytes(body) << (4 if kind == _HEX_SEGMENT else 16)
    raise InputError("it is cut short: it has no end record.")
