"""A Robot that gives the answers of a recorded run, as long as it is asked the same things."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from tremaux.robot.compass import SIDES, Side
from tremaux.robot.errors import InputError, RobotFault
from tremaux.robot.events import MMS_PREFIX, RACE_SUFFIX, Event, Finished, Moved, Sensed, Started
from tremaux.robot.interface import Motion, Report, Robot, lengthened

Command = Motion | Side | None
"""A move, a turn in place, or sensing."""


class Diverged(RobotFault):
    """The explorer has left the recorded run, which cannot say what the robot would have met."""


class ReplayRobot(Robot):
    """A run on it takes its mission and maze from the log."""

    is_real = False

    def __init__(self, events: Iterable[Event], maze: object = None) -> None:
        recorded = [e for e in events if isinstance(e, Started | Sensed | Moved | Finished)]
        if not recorded or not isinstance(started := recorded[0], Started):
            raise InputError("the log holds no run to replay.")
        self.capabilities = capabilities = started.capabilities
        ideal = capabilities.name == "grid" and capabilities.exact and capabilities.sensors == SIDES
        if started.explorer.startswith(MMS_PREFIX) and ideal:
            raise InputError(
                "the log is of an mms program on the grid, so it holds no robot's answers to "
                "replay. Run the program again, or watch it with `tremaux view LOG`."
            )
        if started.explorer.endswith(RACE_SUFFIX):
            raise InputError(
                "the log is of a race, whose speed runs no explorer would repeat. "
                "Watch it with `tremaux view LOG`."
            )
        self.known_brief, self.known_maze = started.brief, maze
        self.firmware = started.firmware
        self.ending = recorded[-1] if isinstance(recorded[-1], Finished) else None
        self._answers = [event for event in recorded if isinstance(event, Sensed | Moved)]
        self._next = self._moves = 0
        self._unreported_s = 0.0

    def sense(self) -> Report:
        return self._answer(None)

    def turn(self, side: Side) -> Report:
        return self._answer(side)

    def move(self, motion: Motion) -> Report:
        return self._answer(motion)

    def take_unreported(self) -> Report | None:
        seconds, self._unreported_s = self._unreported_s, 0.0
        return lengthened(None, seconds)

    def legs(self, motion: Motion) -> Sequence[Motion]:
        """As the recorded robot split it, if that is the same way."""
        legs: list[Motion] = []
        rest = motion.sides
        for event in self._answers[self._next : self._next + len(rest)]:
            if not isinstance(event, Moved):
                break
            sides = event.motion.sides
            is_leg = legs or event.continues or (event.blocked and sides != rest)
            if not (is_leg and rest and sides == rest[: len(sides)]):
                break
            legs.append(event.motion)
            rest = rest[len(sides) :]
            if not event.continues:
                break
        return [*legs, replace(motion, sides=rest)] if rest or not legs else legs

    def check_finished(self) -> None:
        for event in self._answers[self._next :]:
            if isinstance(event, Moved):
                raise Diverged(self._difference(event.motion, "stops", 0))
        if self.ending and self.ending.outcome == "robot_fault":
            raise self._past_the_end(None)

    def _answer(self, asked: Command) -> Report:
        if self._next == len(self._answers):
            if self.ending and self.ending.seconds:  # the command that failed took the rest
                answered_s = sum(answer.seconds or 0.0 for answer in self._answers)
                self._unreported_s = max(0.0, round(self.ending.seconds - answered_s, 6))
            raise self._past_the_end(asked)
        event = self._answers[self._next]
        recorded = event.motion if isinstance(event, Moved) else event.turn
        if asked != recorded:
            agreed = _steps_in_common(asked, recorded)
            raise Diverged(self._difference(recorded, _describe(asked, agreed), agreed))
        self._next += 1
        if isinstance(event, Sensed):
            return Report(event.walls, goal=event.goal, seconds=event.seconds)
        self._moves += len(event.cells)
        return Report(event.walls, len(event.cells), event.blocked, event.goal, event.seconds)

    def _difference(self, recorded: Command, instead: str, agreed: int) -> str:
        return (
            f"the explorer differs from the log at move {self._moves + agreed + 1}: "
            f"it {instead}, where the recorded run {_describe(recorded, agreed)}."
        )

    def _past_the_end(self, asked: Command) -> RobotFault:
        if self.ending and self.ending.outcome == "robot_fault":
            why = self.ending.message.rpartition(" The run ended")[0] or self.ending.message
            return RobotFault(f"the recorded run failed here: {why}")
        if self.ending is None or self.ending.outcome == "interrupted":
            return RobotFault(f"the recorded run was cut short after move {self._moves}.")
        return Diverged(
            f"the explorer differs from the log at move {self._moves + 1}: "
            f"it {_describe(asked, 0)}, where the recorded run ends."
        )


def _steps_in_common(a: Command, b: Command) -> int:
    if not (isinstance(a, Motion) and isinstance(b, Motion)) or a.sides == b.sides:
        return 0
    differ = (i for i, (x, y) in enumerate(zip(a.sides, b.sides, strict=False)) if x != y)
    return next(differ, min(len(a.sides), len(b.sides)))


def _describe(command: Command, step: int) -> str:
    if not isinstance(command, Motion):
        return "reads the walls" if command is None else f"turns {command} in place"
    if step >= len(command.sides):
        return "ends its motion"
    speed = f" at {command.speed_mm_s:g} mm/s" if command.speed_mm_s else ""
    style = f" in {command.style} style" if command.style != "pivot" else ""
    return f"goes {command.sides[step]}{speed}{style}"
