"""A robot with no maze behind it, for readings that no maze would give."""

from collections import deque

from tremaux.robot.compass import Side, Walls
from tremaux.robot.errors import InputError, RobotFault
from tremaux.robot.interface import Capabilities, Motion, Report, Robot


class ScriptedRobot(Robot):
    """A robot with one answer for the start and one for each move: `"1011"` for the walls left,
    ahead, right and back, `"1011 goal"`, `"blocked"`, or an exception.

    Running out of answers is a fault. Sensing again or turning in place uses up no answer.
    """

    capabilities = Capabilities("scripted", marker=True, styles=("pivot", "curve", "diagonal"))
    is_real = False

    def __init__(self, *answers: str | BaseException) -> None:
        script = [_parse(answer) for answer in answers]
        if not script or not isinstance(start := script[0], Report):
            raise InputError('a script begins with the walls at the start, such as "1011".')
        self._walls, self._goal = start.walls, start.goal
        self._script = deque(script[1:])
        self.moves: list[Side] = []
        """The side of each move that it was asked for."""

    def sense(self) -> Report:
        return Report(self._walls, goal=self._goal)

    def turn(self, side: Side) -> Report:
        self._walls = Walls(*(self._walls[(side + each - 1) % 4] for each in Side))
        return self.sense()

    def move(self, motion: Motion) -> Report:
        for steps, side in enumerate(motion.sides):
            self.moves.append(side)
            if not self._script:
                raise RobotFault(f"the script has no answer for move {len(self.moves)}, {side}.")
            answer = self._script.popleft()
            if isinstance(answer, BaseException):
                raise answer
            if answer is None:
                self._walls = self.turn(side).walls._replace(ahead=True)
                return Report(self._walls, steps, blocked=True, goal=self._goal)
            self._walls, self._goal = answer.walls, answer.goal
        return Report(self._walls, len(motion.sides), goal=self._goal)


def _parse(answer: object) -> Report | BaseException | None:
    """None stands for a blocked move."""
    if isinstance(answer, BaseException):
        return answer
    match answer.lower().split() if isinstance(answer, str) else None:
        case ["blocked"]:
            return None
        case [walls, *rest] if len(walls) == 4 and not walls.strip("01") and rest in ([], ["goal"]):
            return Report(Walls.parse(walls), goal=bool(rest))
    raise InputError(
        f'{answer!r:.60} is no answer. Give the walls left, ahead, right and back, as in "1011" '
        'or "1011 goal"; or "blocked"; or an exception.'
    )
