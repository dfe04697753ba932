"""Fetches the record of a contest from a robot that raced by itself."""

import time
from contextlib import closing

from tremaux.firmware_bridge.link.port import Port
from tremaux.robot.contest.record import MAX_RECORD_BYTES, Record, last_whole_record, parse_record
from tremaux.robot.errors import RobotFault

_ASK_EVERY_S = 0.5
_MAX_HEARD_BYTES = 4 * MAX_RECORD_BYTES


def fetch_record(url: str, baud: int, timeout_s: float = 8.0) -> Record:
    """Ask a robot that is waiting for its start. Opening the port may reset it, which is safe."""
    heard, asked_s, deadline_s = b"", 0.0, time.monotonic() + timeout_s
    with closing(Port(url, baud)) as port:
        while (now_s := time.monotonic()) < deadline_s:
            if now_s - asked_s > _ASK_EVERY_S:
                port.write(b"?")
                asked_s = now_s
            heard = (heard + port.read())[-_MAX_HEARD_BYTES:]
            if data := last_whole_record(heard):
                return parse_record(data)
    raise RobotFault(
        f"no {'whole ' * (b'record ' in heard)}record came from {url} in {timeout_s:g} s.\n"
        "Only firmware written with --explorer keeps one. Check the baud rate, and reset the robot."
    )
