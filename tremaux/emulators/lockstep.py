"""A link that shares a processor's simulated clock, so that a run never depends on real time."""

from weakref import WeakKeyDictionary

from tremaux.emulators.processor import Processor
from tremaux.firmware_bridge.link.codec import FROM_HOST, FROM_ROBOT, Decoder, Frame
from tremaux.firmware_bridge.link.link import Link
from tremaux.firmware_bridge.link.messages import Hello
from tremaux.robot.errors import RobotFault

_REPEAT_S = 0.1
_SILENCE_S = 2.0
_LAST_IDS: WeakKeyDictionary[Processor, int] = WeakKeyDictionary()
"""Counted for each processor, since an id's digits affect the firmware's timing."""


class LockstepLink(Link):
    """The processor runs only while a command is in flight. A slow move never times out."""

    def __init__(self, processor: Processor) -> None:
        self.id = _LAST_IDS[processor] = _LAST_IDS.get(processor, 0) % 0xFFFF + 1
        self.processor, self._decoder = processor, Decoder(FROM_ROBOT)
        self.hello = Hello.parse(self.ask_again("HELLO"))

    def _final_reply(self, frame: Frame, timeout_s: float) -> str:
        processor, line = self.processor, frame.encode(FROM_HOST)
        heard_s = repeat_s = processor.seconds
        while processor.seconds - heard_s < _SILENCE_S:
            due = processor.seconds >= repeat_s
            if due:
                repeat_s = processor.seconds + _REPEAT_S
            sent = processor.step(line if due else b"")
            for reply in self._decoder.feed(sent) if sent else ():
                if (reply.link, reply.sequence) == (frame.link, frame.sequence):
                    if reply.body != "BUSY":
                        return reply.body
                    heard_s = processor.seconds
        raise RobotFault(f"the simulated firmware did not answer {frame.body}.")
