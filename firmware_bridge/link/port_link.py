"""A link over a real port, which decides when to repeat a command.

A slow line needs fewer repeats, and a lossy line more. The round-trip time is estimated as the
minimum of the recent answers' delays, which a lost frame does not inflate.
"""

import logging
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from time import monotonic

from tremaux.firmware_bridge.link.bootloader import new_link_id
from tremaux.firmware_bridge.link.codec import FROM_HOST, FROM_ROBOT, SEQUENCES, Decoder, Frame
from tremaux.firmware_bridge.link.contact import NOISY, advise_on_contact, await_firmware
from tremaux.firmware_bridge.link.link import Link
from tremaux.firmware_bridge.link.messages import Hello
from tremaux.firmware_bridge.link.port import SUSPENDED_S, Cancelled, Port
from tremaux.robot.errors import UNCONFIRMED_STOP, RobotFault
from tremaux.robot.events import LinkHealth

_POLL_S = 0.05
_MAX_WAIT_S = 0.3  # between repeats: the robot halts after 0.5 s of silence
_EAGER_REPEATS = 10
_ROUND_TRIPS_KEPT = 32
_STOP_S = 1.0


class PortLink(Link):
    """Raises RobotFault if the robot does not answer HELLO. For one thread at a time.

    A command raises Cancelled as soon as `cancelled()` is true.
    """

    def __init__(
        self, port: Port, connect_s: float, silence_s: float, cancelled: Callable[[], bool]
    ) -> None:
        self.port, self.id = port, new_link_id()
        self.delay_s = 0.0
        """How long the last exchange took to get its first BUSY, or 0 if it had none."""
        self.longest_gap_s = 0.0
        """The longest that the last exchange went without an answer."""
        self._silence_s, self._cancelled = silence_s, cancelled
        self._decoder = Decoder(FROM_ROBOT)
        self._inbox: deque[Frame] = deque()
        self._received = b""
        self._waiting_since: float | None = None
        # Never repeat faster than the port can carry a command and its reply.
        self._min_wait_s = max(0.01, 1000 / port.baud)
        self._round_trips_s: deque[float] = deque(maxlen=_ROUND_TRIPS_KEPT)
        self._first_guess_s = _MAX_WAIT_S
        self._repeats = 0
        self.hello = self._greet(connect_s)

    @property
    def round_trip_s(self) -> float:
        return min(self._round_trips_s, default=self._first_guess_s)

    @property
    def poll_s(self) -> float:
        """How often a command is repeated while the robot is busy with it."""
        wait_s = min(max(1.25 * self.round_trip_s, _POLL_S), _MAX_WAIT_S)
        return max(wait_s, self._min_wait_s)

    @property
    def silent_s(self) -> float:
        """How long an answer has been due. Any thread may read it."""
        since = self._waiting_since
        return 0.0 if since is None else max(0.0, monotonic() - since)

    def ping(self) -> None:
        """Raise RobotFault if the robot is silent or has rebooted. It changes nothing there."""
        out_of_turn = (self.sequence + SEQUENCES // 2) % SEQUENCES
        self._request(Frame(self.id, out_of_turn, "SENSE"), self._silence_s)

    def stop(self) -> bool:
        """Brake. Returns whether the robot confirmed it, and logs a warning if not."""
        self.sequence = (self.sequence + 1) % SEQUENCES
        frame = Frame(self.id, self.sequence, "STOP")
        until = monotonic() + _STOP_S + 2 * self.round_trip_s
        with suppress(RobotFault):
            while (left_s := until - monotonic()) > 0:
                with suppress(KeyboardInterrupt):  # a second Ctrl-C must not cancel the braking
                    if (self.exchange(frame, left_s, left_s) or "").startswith("OK"):
                        return True
        logging.getLogger("tremaux").warning("warning: %s", UNCONFIRMED_STOP)
        return False

    def exchange(
        self, frame: Frame, silence_s: float, timeout_s: float, cancelled: Callable[[], bool] = bool
    ) -> str | None:
        """Repeat a frame until its final reply. None if the robot is silent for `silence_s`."""
        line, poll_s = frame.encode(FROM_HOST), self.poll_s
        overdue_s = max(2 * self.round_trip_s, self._min_wait_s)
        eager_s = max(min(overdue_s, _MAX_WAIT_S), self._min_wait_s)
        began = heard = sent = next_send = now = monotonic()
        sends, late_replies, busy, bad_lines = 0, 0, False, self._decoder.bad_lines
        self.delay_s = self.longest_gap_s = 0.0
        try:
            while now - heard < silence_s:
                self._waiting_since = heard
                if cancelled():
                    raise Cancelled
                if now - began > (timeout_s if busy else timeout_s + silence_s):
                    raise RobotFault(
                        f"the robot is still busy with {frame.body} after {timeout_s:g} s.\n"
                        "It may be stuck. If it is only slow, raise robot.move_timeout_s."
                    )
                if now >= next_send:
                    self.port.write(line)
                    # On a very slow line, the early repeats only keep the robot going.
                    self._repeats += sends > 0 and not busy and now - began >= overdue_s
                    sends, sent = sends + 1, now
                    next_send = now + (eager_s if not busy and sends <= _EAGER_REPEATS else poll_s)
                reply = self.receive()
                before, now = now, monotonic()
                # Time in which we were suspended, as by Ctrl-Z, is not the robot's silence.
                away_s = max(0.0, now - before - SUSPENDED_S)
                began, heard = began + away_s, min(heard + away_s, now)
                if reply and (reply.link, reply.sequence) == (frame.link, frame.sequence):
                    self.longest_gap_s, heard = max(self.longest_gap_s, now - heard), now
                    if not busy:
                        self._time_answer(frame, now - began, now - sent)
                    if reply.body.split()[:1] != ["BUSY"]:
                        return reply.body
                    if not busy:
                        busy, self.delay_s, next_send = True, now - began, sent + poll_s
                elif reply and reply.link == frame.link:
                    # Earlier repeats are still being answered: let that queue drain.
                    heard, late_replies = now, late_replies + 1
                    if late_replies > 2 and now - began > 2 * _POLL_S:  # the line has turned slow
                        self._round_trips_s.clear()
                        self._first_guess_s = eager_s = poll_s = _MAX_WAIT_S
                    next_send = max(next_send, min(now + eager_s, sent + _MAX_WAIT_S))
                elif self._decoder.bad_lines > bad_lines and not busy:
                    # The answer came and was damaged, so there is no more to wait for.
                    next_send = min(next_send, sent + self._min_wait_s)
                bad_lines = self._decoder.bad_lines
            return None
        finally:
            self._waiting_since = None

    def receive(self) -> Frame | None:
        """The next good frame, if one arrives within a few milliseconds."""
        if not self._inbox and (data := self.port.read()):
            self._received = (self._received + data)[-2048:]
            self._inbox.extend(self._decoder.feed(data))
        return self._inbox.popleft() if self._inbox else None

    def health(self) -> LinkHealth:
        round_trip_ms = round(self.round_trip_s * 1000, 1)
        return LinkHealth(self.commands_sent, self._repeats, self._decoder.bad_lines, round_trip_ms)

    def _time_answer(self, frame: Frame, since_first_s: float, since_last_s: float) -> None:
        if frame.body == "HELLO":  # the board may have been busy for the first ones
            self._first_guess_s = since_last_s
        elif frame.sequence == self.sequence:
            self._round_trips_s.append(since_first_s)

    def _final_reply(self, frame: Frame, timeout_s: float) -> str:
        bad_lines = self._decoder.bad_lines
        reply = self.exchange(frame, self._silence_s, timeout_s, self._cancelled)
        if reply is None:
            advice = "Check its power, and its cable or Bluetooth range. It may have crashed."
            if (damaged := self._decoder.bad_lines - bad_lines) > 0:
                advice = f"{damaged} replies came damaged, so the line is too noisy. {NOISY}"
            raise RobotFault(
                f"the robot on {self.port.url} has not answered for {self._silence_s:g} s.\n"
                + advice
            )
        return reply

    def _greet(self, connect_s: float) -> Hello:
        await_firmware(self.port, connect_s)
        reply = self.exchange(Frame(self.id, 0, "HELLO"), connect_s, connect_s)
        if reply is None:
            raise RobotFault(advise_on_contact(self.port, self._received, connect_s))
        self._repeats = 0  # waiting out a reset says nothing of the line's health
        try:
            return Hello.parse(reply)
        except ValueError as error:
            raise RobotFault(f"the robot answered HELLO with {reply!r}: {error}.") from None
