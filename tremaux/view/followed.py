"""Drives a real robot a cell at a time, so that a live page can show and pause it at each."""

from collections.abc import Sequence

from tremaux.robot.interface import Motion, Robot, RobotWrapper
from tremaux.robot.planning.profile import profile_for
from tremaux.terminal.console import warn
from tremaux.view.control import RunControl

_NO_FASTER = (
    "Under --live a speed run goes cell by cell, at search speed, so that Pause can hold it. "
    "Leave out --live to race at full speed."
)


class FollowedRobot(RobotWrapper):
    """Firmware says nothing of its place until a command ends, so each cell is one command."""

    def __init__(self, robot: Robot, control: RunControl) -> None:
        super().__init__(robot)
        self._control, self._has_warned = control, False
        self._search_mm_s = profile_for(robot.capabilities, robot.time_model).search_mm_s

    def legs(self, motion: Motion) -> Sequence[Motion]:
        if len(motion.sides) < 2:
            return [motion]
        # It must be able to stop in every cell, and does that best as it does in a search.
        is_slower = (motion.speed_mm_s or self._search_mm_s) < self._search_mm_s
        if motion.speed_mm_s and not (is_slower or self._has_warned):
            self._has_warned = True
            warn(_NO_FASTER)
        return [Motion((side,), motion.speed_mm_s if is_slower else None) for side in motion.sides]

    def await_go(self) -> None:
        self._control.hold(come_to_rest=self._robot.sense)
