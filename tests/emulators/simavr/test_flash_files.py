"""Machine code as a user hands it over."""

import struct

import pytest

from tests.emulators.running import board_for, run
from tests.firmware_bridge.firmware.bench import needs_avr
from tremaux.emulators.simavr.builder import chip_image
from tremaux.emulators.simavr.flash_files import ChipImage, read_chip_image
from tremaux.emulators.sketch.files import as_folder
from tremaux.robot.errors import InputError


def elf(segments, machine=83):
    """With a loadable segment for each physical address. 83 is an AVR."""
    identity = b"\x7fELF\1\1\1"
    head = struct.pack(
        "<16sHH5I6H", identity, 2, machine, 1, 0, 52, 0, 0, 52, 32, len(segments), 40, 0, 0
    )
    offset = 52 + 32 * len(segments)
    for address, data in segments.items():
        head += struct.pack("<8I", 1, offset, 0x800100, address, len(data), len(data), 0, 1)
        offset += len(data)
    return head + b"".join(segments.values())


def intel_hex(flash):
    pieces = [(at, flash[at : at + 16]) for at in range(0, len(flash), 16)]
    records = [bytes([len(piece), *at.to_bytes(2), 0, *piece]) for at, piece in pieces]
    return (
        "".join(f":{record.hex()}{-sum(record) % 256:02x}\r\n" for record in records)
        + ":00000001FF\r\n"
    )


@pytest.mark.slow
@needs_avr
def test_a_hex_file_runs_on_its_own_chip_only(tmp_path):
    sketch = b'void setup() { Serial.begin(9600); }\nvoid loop() { Serial.println("12345678"); }'
    with as_folder({"sketch.ino": sketch}) as folder:
        text = intel_hex(chip_image(folder, "uno").flash)
    with board_for({"a.hex": text}, named="a.hex") as board:
        assert run(board, 0.05)[0] == "12345678"
    (tmp_path / "a.hex").write_text(text)
    with pytest.raises(InputError, match="another chip than the atmega2560"):
        chip_image(tmp_path / "a.hex", "mega")
    with pytest.raises(InputError, match="board is esp32"):
        chip_image(tmp_path / "a.hex", "esp32")


def test_an_elf_fills_the_flash_and_the_eeprom_and_leaves_out_the_fuses(tmp_path):
    (tmp_path / "a.elf").write_bytes(elf({0: b"ab", 4: b"c", 0x810001: b"e", 0x820000: b"f"}))
    assert read_chip_image(tmp_path / "a.elf") == ChipImage(b"ab\xff\xffc", b"\xffe")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r", "  \r\n\r\n"])
def test_a_hex_file_is_read_however_it_was_saved(tmp_path, encoding, line_end):
    text = intel_hex(flash := bytes(range(40))).replace("\r\n", line_end)
    (tmp_path / "a.hex").write_bytes(text.encode(encoding))
    assert read_chip_image(tmp_path / "a.hex").flash == flash


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b":0100000001FF\n:00000001FF\n", "line 1 has invalid checksum"),
        (b":0100000001FE\n", "cut short"),
        (b"void setup() {}", "neither ELF nor .* line 1"),
        (":é\n".encode(), "neither ELF nor .* line 1"),
        (b":00000001FF\n", "no program"),
        (b":020000040800F2\n:0100000001FE\n:00000001FF\n", "not for an AVR"),
        pytest.param(b"\n" * (5 << 20), "larger than the limit", id="oversized"),
        (elf({0: b"ab"}, machine=40), "not built for an AVR"),
        (elf({0: b"ab"})[:-1], "cut short"),
        (elf({0: b"ab"})[:60], "cut short"),
        (b"\x7fELF", "cut short"),
    ],
)
def test_a_bad_image_is_refused(tmp_path, data, message):
    (tmp_path / "a.hex").write_bytes(data)
    with pytest.raises(InputError, match=message):
        read_chip_image(tmp_path / "a.hex")
