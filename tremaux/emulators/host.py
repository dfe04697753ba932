"""A host that shares a board's simulated clock, so that a run never depends on the wall's."""

from itertools import count

from tremaux.emulators.board import EmulatedBoard
from tremaux.firmware_bridge.link.codec import FROM_HOST, FROM_ROBOT, SEQUENCES, Decoder, Frame
from tremaux.robot.errors import RobotFault

_REPEAT_S = 0.1
_SILENCE_S = 2.0
_LINKS = count()


class LockstepHost:
    """The board runs only while a command is in flight, or during `wait`."""

    def __init__(self, board: EmulatedBoard) -> None:
        self.board = board
        self._decoder = Decoder(FROM_ROBOT)
        self._link = self._sequence = 0

    def greet(self) -> str:
        """Open a new link, and return the reply to HELLO."""
        self._link, self._sequence = next(_LINKS) % 0xFFFF + 1, -1
        return self.ask("HELLO")

    def ask(self, body: str) -> str:
        """Have the board run a command, and return its final reply."""
        self._sequence = (self._sequence + 1) % SEQUENCES
        board, line = self.board, Frame(self._link, self._sequence, body).encode(FROM_HOST)
        heard_s = repeat_s = board.seconds
        while board.seconds - heard_s < _SILENCE_S:
            due = board.seconds >= repeat_s
            if due:
                repeat_s = board.seconds + _REPEAT_S
            sent = board.step(line if due else b"")
            for frame in self._decoder.feed(sent) if sent else ():
                if (frame.link, frame.sequence) == (self._link, self._sequence):
                    if frame.body != "BUSY":
                        return frame.body
                    heard_s = board.seconds
        raise RobotFault(f"the simulated firmware did not answer {body}.")

    def wait(self, seconds: float) -> None:
        until_s = self.board.seconds + seconds
        while self.board.seconds < until_s:
            self.board.step()
