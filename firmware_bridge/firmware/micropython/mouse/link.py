"""The robot's end of the wire protocol: frames, and running each command exactly once."""

from array import array

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

MAX_FRAME = 47
SILENCE_MS = 500
DRIVING_VERBS = "MOVE", "CURVE", "RUN"
REPORTING_VERBS = DRIVING_VERBS + ("SENSE",)  # noqa: RUF005  (MicroPython cannot unpack here)


def _crc_of_byte(byte: int) -> int:
    crc = byte << 8
    for _ in range(8):
        crc = (crc << 1 ^ 0x1021 if crc & 0x8000 else crc << 1) & 0xFFFF
    return crc


_CRC_TABLE = array("H", map(_crc_of_byte, range(256)))


def crc16(data: bytes) -> int:
    crc = 0xFFFF
    for byte in data:
        crc = (crc << 8 & 0xFFFF) ^ _CRC_TABLE[crc >> 8 ^ byte]
    return crc


def whole(word: str, low: int, high: int) -> int:
    """Raises ValueError unless `word` is a decimal number in that range."""
    digits = word[1:] if low < 0 and word.startswith("-") else word
    if not (digits.isdigit() and low <= int(word) <= high):
        raise ValueError(word)
    return int(word)


def _hex4(word: str) -> int:
    if len(word) != 4 or word.strip("0123456789abcdefABCDEF"):
        raise ValueError(word)
    return int(word, 16)


def _parse(line: bytes) -> "tuple[int, int, str]":
    """The link id, sequence and body. Raises ValueError unless the line is a good frame."""
    if not 12 < len(line) <= MAX_FRAME or min(line) < 32 or max(line) > 126:
        raise ValueError(line)
    head, crc = line.decode().split("*")
    link, sequence, body = head[1:].split(" ", 2)
    if _hex4(crc) != crc16(line[:-5]) or not _hex4(link) or not body or "<" in body:
        raise ValueError(line)
    return _hex4(link), whole(sequence, 0, 255), body


class Link:
    """`brake(new_host)` must stop the robot and drop whatever command it is running."""

    def __init__(
        self,
        write: "Callable[[bytes], None]",
        brake: "Callable[[bool], None]",
        describe: "Callable[[], str]",
    ) -> None:
        self._write, self._brake, self._describe = write, brake, describe
        self._partial = b""
        self._id = self._last = 0
        self._stored = "ERR seq"
        self._fault = ""
        self._waiting: list[str] = []
        self._now_ms = self._heard_ms = self._began_ms = 0
        self.busy = False

    def receive(self, data: bytes, now_ms: int) -> None:
        """Call this often, with or without data."""
        self._now_ms = now_ms
        if not data:
            return
        lines = (self._partial + data).split(b"\n")
        self._partial = lines.pop()[-MAX_FRAME - 1 :]
        for line in lines:
            mark = line.rfind(b">")
            if mark >= 0:
                try:
                    link, sequence, body = _parse(line[mark : -1 if line[-1] == 13 else None])
                except ValueError:
                    continue
                self._send(link, sequence, self._answer(link, sequence, body))

    def take(self) -> "list[str]":
        """The words of a new command, once. Answer it with `finish`, `report` or `fail`."""
        words = self._waiting
        if words:
            self._waiting = []
        return words

    def host_is_silent(self) -> bool:
        return self._now_ms - self._heard_ms >= SILENCE_MS

    def finish(self, reply: str) -> None:
        self.busy, self._waiting, self._stored = False, [], reply
        self._send(self._id, self._last, reply)

    def report(self, outcome: str, cells: int, walls: str) -> None:
        self.finish(f"{outcome} {cells} {walls} ms={self._now_ms - self._began_ms}")

    def fail(self, fault: str) -> None:
        """End the command in progress. With none, the next SENSE or move gets the fault."""
        if self.busy:
            self.finish("ERR " + fault)
        elif not self._fault:
            self._fault = fault

    def _answer(self, link: int, sequence: int, body: str) -> str:
        ours, step = link == self._id, (sequence - self._last) % 256
        if ours:
            self._heard_ms = self._now_ms
        if body == "STOP":
            self._brake(False)
            if self.busy:
                self.finish("ERR stopped")
            if ours and step in (1, 2):
                self._last, self._stored = sequence, "OK"
            return "OK"
        if body == "HELLO":
            if not ours:
                self._brake(True)
                self._id, self._last, self._stored = link, sequence, "ERR seq"
                self.busy, self._waiting, self._fault = False, [], ""
            return "OK v1 " + self._describe()
        if not ours:
            return "ERR link"
        if step == 1 and not self.busy:
            self._last, self._began_ms = sequence, self._now_ms
            words = body.split(" ")
            if self._fault and words[0] in REPORTING_VERBS:
                self._stored, self._fault = "ERR " + self._fault, ""
            else:
                self.busy, self._waiting = True, words
        elif step != 0:
            return "ERR seq"
        return "BUSY" if self.busy else self._stored

    def _send(self, link: int, sequence: int, body: str) -> None:
        head = f"<{link:04x} {sequence} {body}".encode()
        self._write(head + f"*{crc16(head):04X}\n".encode())
