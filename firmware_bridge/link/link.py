"""The host's end of the protocol: one command in flight, repeated until it has a final reply."""

from abc import ABC, abstractmethod

from tremaux.firmware_bridge.link.codec import SEQUENCES, Frame
from tremaux.firmware_bridge.link.defaults import MOVE_S
from tremaux.firmware_bridge.link.messages import Hello
from tremaux.robot.errors import RobotFault


class Link(ABC):
    """A subclass carries the frames, over a port or to an emulator, and says HELLO as it opens."""

    id: int
    hello: Hello
    sequence = commands_sent = 0

    def ask(self, body: str, timeout_s: float = MOVE_S) -> str:
        """Have the robot run a command exactly once, and return its final reply."""
        self.sequence = (self.sequence + 1) % SEQUENCES
        self.commands_sent += 1
        return self.ask_again(body, timeout_s)

    def ask_again(self, body: str, timeout_s: float = MOVE_S) -> str:
        """Fetch the stored reply to the last command, which does not run it again."""
        return self._request(Frame(self.id, self.sequence, body), timeout_s)

    def _request(self, frame: Frame, timeout_s: float) -> str:
        reply = self._final_reply(frame, timeout_s)
        if reply.split()[:2] == ["ERR", "link"]:
            raise RobotFault(
                "the robot rebooted, so its last move may or may not have happened.\n"
                "A weak battery is the usual cause: the supply dips when the motors start."
            )
        return reply

    @abstractmethod
    def _final_reply(self, frame: Frame, timeout_s: float) -> str:
        """Repeat the frame until the reply is not BUSY. Raises RobotFault if none comes."""
