"""Tests a text robot against its config. Only the `_MOVING` checks move it."""

from collections import Counter
from collections.abc import Callable, Iterator

from tremaux.firmware_bridge.link.conformance import (
    CannotTell,
    Finding,
    Wrong,
    describe,
    run_checks,
)
from tremaux.firmware_bridge.link.text.robot import TextRobot
from tremaux.robot.compass import Side, Walls, walls_after, walls_agree
from tremaux.robot.interface import Motion

_LOOKS = 5


def _sense(robot: TextRobot) -> str:
    walls = robot.sense().walls
    return f"{robot.last_reading!r} is {describe(walls)}"


def _steady(robot: TextRobot) -> None:
    looks = [(robot.sense().walls, robot.last_reading) for _ in range(_LOOKS)]
    lines = dict(looks)
    if (
        max(Counter(walls for walls, _ in looks).values()) < _LOOKS - 1
    ):  # a run tolerates one misread
        hint = " Is its threshold too near a reading?" * robot.dialect.sense.is_analogue
        raise Wrong(f"standing still, it gave {' and '.join(map(repr, lines.values()))}.{hint}")


def _expect(before: Walls, turn: Side, seen: Walls, doing: str) -> None:
    if not walls_agree(walls_after(before, turn), seen):
        raise Wrong(
            f"walls {before} became {seen} after {doing}. Check that left and right are not "
            "swapped, in the commands or in the reply, and whether a turn needs `moves: true`"
        )


def _turns(robot: TextRobot) -> None:
    if robot.dialect.way_to_face(Side.BACK) is None:
        raise CannotTell("it cannot turn in place")
    before = robot.sense().walls
    for side in Side.RIGHT, Side.LEFT, Side.LEFT, Side.RIGHT, Side.BACK, Side.BACK:
        seen = robot.turn(side).walls
        _expect(before, side, seen, f"a turn {side}")
        before = seen


def _there_and_back(robot: TextRobot) -> None:
    before = robot.sense().walls
    if before.ahead:
        raise CannotTell("there is a wall ahead")
    for side in Side.AHEAD, Side.BACK:
        if (report := robot.move(Motion((side,)))).blocked:
            raise Wrong(f"it met a wall going {side}, where the way should be open")
    _expect(before, Side.BACK, report.walls, "a cell ahead and back")
    robot.turn(Side.BACK)


_Check = Callable[[TextRobot], str | None]
_STILL: dict[str, _Check] = {
    "it reports the walls": _sense,
    "its readings are steady": _steady,
}
_MOVING: dict[str, _Check] = {
    "the walls turn as it turns": _turns,
    "it drives one cell and back": _there_and_back,
}


def check_text_robot(robot: TextRobot, may_move: bool) -> Iterator[Finding]:
    return run_checks(_STILL, _MOVING, may_move, lambda check: check(robot))
