"""The host's end of the protocol: one command in flight, repeated until it has a final reply."""

import logging
import secrets
from collections import deque
from contextlib import suppress
from time import monotonic

from tremaux.firmware_bridge.codec import FROM_HOST, FROM_ROBOT, SEQUENCES, Decoder, Frame
from tremaux.firmware_bridge.defaults import CONNECT_S, SILENCE_S
from tremaux.firmware_bridge.messages import Hello
from tremaux.firmware_bridge.port import Port
from tremaux.robot.errors import RobotFault
from tremaux.robot.events import LinkHealth

_POLL_S = 0.05
_STOP_S = 1.0
_EAGER_REPEATS = 10
_LONGEST_ROUND_S = 0.25


class Link:
    """Owns `port`, and closes it if the robot does not answer HELLO."""

    def __init__(
        self, port: Port, connect_s: float = CONNECT_S, silence_s: float = SILENCE_S
    ) -> None:
        self.port = port
        self.id = 1 + secrets.randbelow(0xFFFF)
        self.sequence = 0
        self._silence_s = silence_s
        self._decoder = Decoder(FROM_ROBOT)
        self._inbox: deque[Frame] = deque()
        self._heard = b""
        # Never repeat faster than the line can carry a command and its reply.
        self._shortest_wait_s = max(0.01, 1000 / port.baud)
        self._round_trip_s = _POLL_S
        self._commands = self._repeats = 0
        try:
            self.hello = self._greet(connect_s)
        except BaseException:
            port.close()
            raise

    def ask(self, body: str, timeout_s: float) -> str:
        """Have the robot run a command exactly once, and return its final reply."""
        self.sequence = (self.sequence + 1) % SEQUENCES
        self._commands += 1
        reply = self.exchange(Frame(self.id, self.sequence, body), self._silence_s, timeout_s)
        if reply is None:
            raise RobotFault(
                f"the robot on {self.port.url} has not answered for {self._silence_s:g} s.\n"
                "Check its power, and its cable or Bluetooth range. It may have crashed."
            )
        if reply.split()[:2] == ["ERR", "link"]:
            raise RobotFault(
                "the robot rebooted, so its last move may or may not have happened.\n"
                "A weak battery is the usual cause: the supply dips when the motors start."
            )
        return reply

    def stop(self) -> None:
        """Brake, and log a warning if the robot does not confirm it. Never raises."""
        self.sequence = (self.sequence + 1) % SEQUENCES
        frame, until = Frame(self.id, self.sequence, "STOP"), monotonic() + _STOP_S
        with suppress(RobotFault):
            while (left_s := until - monotonic()) > 0:
                with suppress(KeyboardInterrupt):  # a second Ctrl-C must not cancel the braking
                    if self.exchange(frame, left_s, left_s):
                        return
        logging.getLogger("tremaux").warning(
            "warning: the robot did not confirm the stop. If it is still moving, switch it off."
        )

    def exchange(self, frame: Frame, silence_s: float, timeout_s: float) -> str | None:
        """Repeat a frame until its final reply. None if the robot is silent for `silence_s`."""
        line = frame.encode(FROM_HOST)
        began = heard = next_send = now = monotonic()
        sends, busy = 0, False
        while now - heard < silence_s:
            if busy and now - began > timeout_s:
                raise RobotFault(
                    f"the robot is still busy with {frame.body} after {timeout_s:g} s.\n"
                    "It may be stuck. If it is only slow, raise robot.move_timeout_s."
                )
            if now >= next_send:
                self.port.write(line)
                self._repeats += sends > 0 and not busy
                sends += 1
                eager = not busy and sends <= _EAGER_REPEATS
                wait_s = min(3 * self._round_trip_s, _POLL_S) if eager else _POLL_S
                next_send = now + max(wait_s, self._shortest_wait_s)
            reply = self.receive()
            if reply and (reply.link, reply.sequence) == (frame.link, frame.sequence):
                heard = monotonic()
                if sends == 1 and not busy:  # after a repeat, which one it answers is unknown
                    self._round_trip_s += (heard - began - self._round_trip_s) / 2
                if reply.body.split()[:1] != ["BUSY"]:
                    return reply.body
                busy = True
            before, now = now, monotonic()
            # Time in which we were suspended, as by Ctrl-Z, is not the robot's silence.
            away_s = max(0.0, now - before - _LONGEST_ROUND_S)
            began, heard = began + away_s, min(heard + away_s, now)
        return None

    def receive(self) -> Frame | None:
        """The next good frame, if one arrives within a few milliseconds."""
        if not self._inbox:
            data = self.port.read()
            self._heard = (self._heard + data)[-256:]
            self._inbox.extend(self._decoder.feed(data))
        return self._inbox.popleft() if self._inbox else None

    def health(self) -> LinkHealth:
        round_trip_ms = round(self._round_trip_s * 1000, 1)
        return LinkHealth(self._commands, self._repeats, self._decoder.bad_lines, round_trip_ms)

    def _greet(self, connect_s: float) -> Hello:
        reply = self.exchange(Frame(self.id, 0, "HELLO"), connect_s, connect_s)
        if reply is None:
            raise RobotFault(self._advise_on_silence(connect_s))
        self._repeats = 0  # waiting out a reset says nothing of the line's health
        try:
            return Hello.parse(reply)
        except ValueError as error:
            raise RobotFault(f"the robot answered HELLO with {reply!r}: {error}.") from None

    def _advise_on_silence(self, waited_s: float) -> str:
        url, baud, heard = self.port.url, self.port.baud, self._heard
        flash = "`tremaux robot firmware` writes out firmware to flash."
        if not heard:
            return (
                f"nothing answered on {url} in {waited_s:g} s.\n"
                f"Check that the robot is on, and runs Tremaux firmware at {baud} baud.\n{flash}"
            )
        if sum(byte > 126 or byte < 9 for byte in heard) > len(heard) / 10:
            return (
                f"only garbage came from {url}, so {baud} is probably the wrong baud rate.\n"
                "Set robot.baud to the firmware's rate. A new HC-05 or HC-06 runs at 9600."
            )
        if b"<%04x " % self.id in heard.lower():
            return (
                f"the robot on {url} answers, but its frames are malformed: {heard[-60:]!r}.\n"
                "Check the firmware's CRC against the protocol's check value, 29B1."
            )
        return (
            f"{url} answered, but not in the Tremaux protocol: {heard[-60:]!r}.\n"
            f"It runs other firmware, only echoes, or is not at {baud} baud.\n{flash}"
        )


def broken_reply(command: str, reply: str, why: object) -> str:
    return (
        f"the robot answered {command} with {reply!r}: {why}.\n"
        "`tremaux robot check` tests firmware against the protocol."
    )
