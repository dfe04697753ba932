"""First contact: finds out whether our firmware is on a port, without driving any other.

Many home-made robots act on single letters, and HELLO with its hex digits is full of them. So
HELLO is sent only to a board that has answered the probe, a frame with no letter in it.
"""

import re
from collections import Counter
from time import monotonic

from tremaux.firmware_bridge.link.codec import FROM_HOST, Frame
from tremaux.firmware_bridge.link.port import Port, advise_on_baud
from tremaux.robot.errors import RobotFault

PROBE = Frame(0x3034, 5, "0").encode(FROM_HOST)
"""Our firmware answers it with `ERR link`, and changes nothing.

It has no letter, even in its CRC, and none of the digits that keypads use for forward: 1, 2 and 8.
Nor does it garble into a letter when it is sent at 115200 baud and heard at 9600.
"""
NOISY = (
    "Shorten the cable and keep it away from the motors, move a radio nearer, "
    "or lower the baud rate at both ends."
)

_QUIET_S = 0.5
_CHATTER_S = 1.0  # a board that prints all the time is probed all the same
_SAME_ANSWERS = 3
_KEPT_BYTES = 2048
_OUR_ANSWER = re.compile(rb"<3034 |ERR link\*")  # either half will do, since the line may be noisy
_OTHER_FIRMWARE = (
    "If it takes commands of its own, such as F and L, describe them with `kind: text` "
    "(`tremaux init --text` writes an example).\n"
    "To use our firmware, `tremaux robot firmware` writes it out."
)


def await_firmware(port: Port, connect_s: float) -> None:
    """Return once our firmware has answered. Raises RobotFault if other firmware does, or none.

    Other firmware promptly gives the same answer to each probe, and then falls silent. Each
    silence must be longer than the last, so a board that prints steadily as it boots cannot pass
    for that.
    """
    deadline = monotonic() + connect_s
    heard, last_words, same = b"", b"", 0
    while True:
        sent_at, quiet_s = monotonic(), _QUIET_S * (1 + same)
        port.write(PROBE)
        until = max(min(sent_at + quiet_s + _CHATTER_S, deadline), sent_at + _QUIET_S)
        answer, fell_silent = _listen(port, quiet_s, until)
        heard = (heard + answer)[-_KEPT_BYTES:]
        if _OUR_ANSWER.search(heard):
            return
        words = re.sub(rb"\d+", b"0", answer)  # an answer may hold readings
        is_answer = words and fell_silent and not advise_on_baud(port, answer)
        same, last_words = (same * (words == last_words) + 1 if is_answer else 0), words
        if same == _SAME_ANSWERS or sent_at >= deadline:
            raise RobotFault(advise_on_contact(port, heard, connect_s))


def _listen(port: Port, quiet_s: float, until: float) -> tuple[bytes, bool]:
    """A prompt answer, up to a silence of `quiet_s`, and whether that silence came in time."""
    answer, heard_at = b"", monotonic()
    while (now := monotonic()) - heard_at < (quiet_s if answer else _QUIET_S):
        if now > until or _OUR_ANSWER.search(answer):
            return answer, False
        if data := port.read():
            answer, heard_at = (answer + data)[-2 * _KEPT_BYTES :], monotonic()
    return answer, True


def advise_on_contact(port: Port, heard: bytes, waited_s: float) -> str:
    """Why no good frame was among the bytes `heard`."""
    url, baud = port.url, port.baud
    if not heard:
        return (
            f"nothing answered on {url} in {waited_s:g} s.\n"
            f"Check that the robot is on, and runs Tremaux firmware at {baud} baud.\n"
            + _OTHER_FIRMWARE
        )
    if replies := re.findall(rb"(?i)(?:<[0-9a-f]{4} |OK v1 )[^<\n]*(?=[<\n])", heard):
        # A bug spoils every reply alike, and noise each in its own way.
        shapes = Counter(re.sub(rb"mv=\d+|\*\w*", b"", reply) for reply in replies)
        if max(shapes.values()) > max(1, len(replies) / 2):
            return (
                f"the robot on {url} answers, but its frames are malformed: {replies[-1]!r}.\n"
                "Check the firmware's CRC against the protocol's check value, 29B1."
            )
        return (
            f"the robot on {url} answers, but each reply is damaged in another way, so the "
            f"line is too noisy.\n{NOISY}"
        )
    return advise_on_baud(port, heard) or (
        f"{url} answered, but not in the Tremaux protocol: {heard[-60:]!r}.\n"
        f"It runs other firmware, only echoes, or is not at {baud} baud.\n{_OTHER_FIRMWARE}"
    )
