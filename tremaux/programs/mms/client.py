"""One of our explorers as a program for mms: the simulator is its robot and its display."""

from collections.abc import Iterable
from typing import BinaryIO

from tremaux.log.scene import Scene
from tremaux.robot.compass import HEADINGS, Cell, Heading, Side, Size, Walls, passage_between
from tremaux.robot.errors import RobotFault
from tremaux.robot.events import Cleared, Event, Finished, Mapped, Moved, Noted, Place, Started
from tremaux.robot.interface import Capabilities, Motion, Report, Robot

_TURNS = {
    Side.LEFT: ["turnLeft"],
    Side.AHEAD: [],
    Side.RIGHT: ["turnRight"],
    Side.BACK: ["turnRight", "turnRight"],
}
_GOAL, _WALKED, _ROUTE = "G", "B", "g"
_MAX_CHARACTERS = 10  # all that mms shows in a cell


class ResetPressed(RobotFault):
    """The mouse is back at the start, so this run is over and another should begin."""


class Simulator:
    """The far end of standard input and output."""

    def __init__(self, replies: BinaryIO, commands: BinaryIO) -> None:
        self._replies, self._commands = replies, commands

    def tell(self, command: str) -> None:
        self._commands.write(command.encode("ascii", "replace") + b"\n")

    def ask(self, command: str, *valid: str) -> str:
        """The reply, which must be one of `valid`, or else a count."""
        self.tell(command)
        self._commands.flush()
        line = self._replies.readline(100)
        reply = line.decode(errors="replace").strip()
        if reply in valid if valid else reply.isdecimal() and int(reply) > 0:
            return reply
        heard = f"the reply {reply!r}" if line else "no reply"
        raise RobotFault(
            f"{command} got {heard}. This command is for mms to run: make it the Run Command."
        )

    def asks_true(self, command: str) -> bool:
        return self.ask(command, "true", "false") == "true"

    def size(self) -> Size:
        return int(self.ask("mazeWidth")), int(self.ask("mazeHeight"))


class MmsRobot(Robot):
    """mms's mouse, at its start. It uses only the commands that v1.1.0 has too."""

    capabilities = Capabilities("mms", exact=True, styles=("pivot", "curve", "diagonal"))
    is_real = False

    def __init__(self, simulator: Simulator, goals: Iterable[Cell] = ()) -> None:
        self._simulator = simulator
        self._cell, self._heading = (0, 0), Heading.NORTH
        self._stops = {self._cell, *goals}
        """mms opens and closes a run only where the mouse stops."""
        self._walls = {Heading.SOUTH: True}
        """What is known of this cell, which mms cannot change."""

    def sense(self) -> Report:
        for side, query in zip(Side, ("wallLeft", "wallFront", "wallRight"), strict=False):
            if (towards := self._heading.turn(side)) not in self._walls:
                self._walls[towards] = self._simulator.asks_true(query)
        return Report(Walls(*(self._walls.get(self._heading.turn(side)) for side in Side)))

    def turn(self, side: Side) -> Report:
        self._turn(side)
        return self.sense()

    def move(self, motion: Motion) -> Report:
        if self._simulator.asks_true("wasReset"):
            self._simulator.ask("ackReset", "ack")
            raise ResetPressed("the Reset button was pressed.")
        straight = 0
        for side in motion.sides:
            if side is not Side.AHEAD or self._cell in self._stops:
                self._forward(straight)
                self._turn(side)
                straight = 0
            self._cell = self._heading.step(self._cell)
            straight += 1
        self._forward(straight)
        return Report(self.sense().walls, len(motion.sides))

    def true_pose(self) -> tuple[Cell, Heading]:
        """mms's mouse never slips."""
        return self._cell, self._heading

    def _turn(self, side: Side) -> None:
        for command in _TURNS[side]:
            self._simulator.ask(command, "ack")
        self._heading = self._heading.turn(side)

    def _forward(self, cells: int) -> None:
        if cells:
            command = "moveForward" if cells == 1 else f"moveForward {cells}"
            if self._simulator.ask(command, "ack", "crash") == "crash":
                raise RobotFault("the mouse crashed where mms had reported no wall.")
            self._walls = {self._heading.opposite: False}


class Painter:
    """A watcher that draws the map, the walk, the notes and the route in mms's window."""

    def __init__(self, simulator: Simulator) -> None:
        self._tell = simulator.tell
        self._scene = Scene()
        self._painted: set[Cell] = set()

    def __call__(self, event: Event) -> None:
        self._scene(event)
        match event:
            case Started(brief=brief):
                self._tell("clearAllColor")
                self._tell("clearAllText")
                self._paint(brief.goals, _GOAL)
                self._paint([brief.start], _WALKED)
            case Moved():
                self._paint(event.cells, _WALKED)
            case Mapped():
                for (x, y), heading, wall in event.walls:
                    if wall:
                        self._tell(f"setWall {x} {y} {str(heading)[0]}")
            case Noted():
                self._label(place for place, _ in event.notes)
            case Cleared():
                self._tell("clearAllText")
                self._label(place for notes in self._scene.notes.values() for place in notes)
            case Finished(route=route) if route:
                self._painted = set(self._scene.goals)
                self._paint(route, _ROUTE)

    def _paint(self, cells: Iterable[Cell], colour: str) -> None:
        for x, y in cells:
            if (x, y) not in self._painted:
                self._painted.add((x, y))
                self._tell(f"setColor {x} {y} {colour}")

    def _label(self, places: Iterable[Place]) -> None:
        for x, y in dict.fromkeys(cell for place in places for cell in _cells_of(place)):
            text = self._text_of((x, y))
            self._tell(f"setText {x} {y} {text}" if text else f"clearText {x} {y}")

    def _text_of(self, cell: Cell) -> str:
        """mms cannot write on a passage, so a 2 on the way north reads `n2` in the cell."""
        sides = {str(h)[0]: passage_between(cell, h.step(cell)) for h in HEADINGS}
        places: dict[str, Place] = {"": cell, **sides}
        text = " ".join(
            "".join(f"{side}{notes[place]}" for side, place in places.items() if place in notes)
            for notes in self._scene.notes.values()
        )
        return "".join(c if c.isprintable() else " " for c in text.strip()[:_MAX_CHARACTERS])


def _cells_of(place: Place) -> tuple[Cell, ...]:
    return (place,) if isinstance(place[0], int) else place
