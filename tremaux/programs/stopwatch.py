"""Times the command during which a real robot fails, because no report comes for it."""

from collections.abc import Callable
from time import monotonic

from tremaux.robot.compass import UNSEEN
from tremaux.robot.interface import Report, Robot, RobotWrapper


class Stopwatch(RobotWrapper):
    """It adds a time only for a robot whose own reports have times."""

    def __init__(self, robot: Robot) -> None:
        super().__init__(robot)
        self._tells_times = False
        self._sent_at: float | None = None

    def take_unreported(self) -> Report | None:
        sent_at, self._sent_at = self._sent_at, None
        own = self._robot.take_unreported()
        if own or sent_at is None or not self._tells_times:
            return own
        return Report(UNSEEN, seconds=round(monotonic() - sent_at, 4))

    def _send(self, command: Callable[[], Report]) -> Report:
        self._sent_at = monotonic()
        report = command()
        self._sent_at = None
        self._tells_times |= report.seconds is not None
        return report
