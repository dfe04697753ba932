"""Link ids that are safe to send to an Arduino's bootloader.

Opening the port resets the board, so what we send can reach the bootloader, from any byte on. To
Optiboot a `d` means "program a page", and it erases the sketch's first page before it checks
what follows. The old Nano bootloader has the same command but listens at 57600 baud, where other
bytes can garble into a `d`. Neither writes anything without one.
"""

import secrets

from tremaux.firmware_bridge.link.codec import FROM_HOST, Frame

_PROGRAM_PAGE = ord("d")
# One bit of the old bootloader's in ours at 115200 baud: as a 16 MHz clock makes it, and in theory.
_SLOW_BITS = 115200 / 58824, 2.0
_SAMPLING_POINTS = 0.44, 0.5, 0.56


def new_link_id() -> int:
    """A random id whose HELLO holds no command to write flash."""
    while True:
        link = 1 + secrets.randbelow(0xFFFF)
        if is_harmless(Frame(link, 0, "HELLO").encode(FROM_HOST)):
            return link


def is_harmless(line: bytes) -> bool:
    return _PROGRAM_PAGE not in line and _PROGRAM_PAGE not in _misheard(line)


def _misheard(line: bytes) -> set[int]:
    """Every byte that a receiver at half the rate could read, whichever edge it starts from."""
    bits = [1, *(bit for byte in line for bit in (0, *(byte >> i & 1 for i in range(8)), 1))]
    edges = [at for at in range(1, len(bits)) if bits[at - 1] > bits[at]]
    bits += [1] * 20
    heard = set()
    for length in _SLOW_BITS:
        for point in _SAMPLING_POINTS:
            start, *data = (int(length * (bit + point)) for bit in range(9))
            heard |= {
                sum(bits[edge + offset] << i for i, offset in enumerate(data))
                for edge in edges
                if not bits[edge + start]
            }
    return heard
