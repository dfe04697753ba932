"""A link that a program on the board commands, in place of a host."""

from .link import Link, crc16


class LocalLink(Link):
    """Ticks come from an interrupt, so `submit` hands a command over in a single assignment."""

    racing = False
    """While it is set, bytes from a host are ignored."""
    record_wanted = False
    reply = ""
    _submitted: "list[str] | None" = None

    def has_host(self) -> bool:
        return self._id != 0

    def describe(self) -> "list[str]":
        """The words of a reply to HELLO."""
        return self._describe().split()

    def begin_race(self) -> None:
        """The robot has been put at a cell's centre by hand."""
        self.racing = True
        self._brake(True)
        self._fault = ""

    def submit(self, command: str) -> None:
        """Wait for `reply` after this."""
        self.reply = ""
        self._submitted = command.split()

    def print_record(self, record: bytes) -> None:
        self.record_wanted = False
        self._write(b"record ")
        for first in range(0, len(record), 64):
            self._write("".join([f"{byte:02X}" for byte in record[first : first + 64]]).encode())
        self._write(f" {crc16(record):04X}\n".encode())

    def receive(self, data: bytes, now_ms: int) -> None:
        if data and b"?" in data:  # no host's frame has one
            self.record_wanted = not self.racing
        super().receive(b"" if self.racing else data, now_ms)

    def take(self) -> "list[str]":
        words = self._submitted
        if words:
            self._submitted, self._began_ms = None, self._now_ms
            if self._fault:
                self.reply, self._fault = "ERR " + self._fault, ""
            else:
                self.busy, self._waiting = True, words
        return super().take()

    def host_is_silent(self) -> bool:
        return not self.racing and super().host_is_silent()

    def _send(self, link: int, sequence: int, body: str) -> None:
        if self.racing:
            self.reply = body
        else:
            super()._send(link, sequence, body)
