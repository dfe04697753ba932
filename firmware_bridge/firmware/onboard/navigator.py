"""A Navigator that begins with the stored map, and stores new readings after a delay.

A robot that has slipped maps walls in the wrong place until it finds out. So a cell's walls are
stored once it has driven `_COMMIT_DELAY` cells further, or is home. The stored map may be of
another maze, so it is forgotten at the first wall that proves to differ.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from tremaux.firmware_bridge.firmware.onboard.hardware import BoardRobot
from tremaux.firmware_bridge.firmware.onboard.monitor import MAX_VOTES, InheritedMapMonitor
from tremaux.firmware_bridge.firmware.onboard.packed import (
    Cells,
    CellTable,
    Trusted,
    Votes,
    share_cells,
    shared,
    shortest_route,
)
from tremaux.robot.compass import (
    BIT,
    HEADINGS,
    SIDES,
    TURN,
    Cell,
    Heading,
    Side,
    Walls,
    heading_between,
)
from tremaux.robot.contest.record import DRIVEN, OPEN, UNKNOWN, WALL, Leg, Record
from tremaux.robot.errors import RobotFault
from tremaux.robot.interface import Motion, Report
from tremaux.robot.localisation.monitor import Lost
from tremaux.robot.mapper import TRUSTED
from tremaux.robot.navigator import Navigator

_COMMIT_DELAY = 12
_SAVE_EVERY = 40  # moves of a search. Each save is a stop of some tenths of a second.
_READINGS = (None, False, True, False)


class StoringNavigator(Navigator):
    """`save` brings the robot to rest and saves the record."""

    monitor: InheritedMapMonitor
    path: Any
    move = Navigator._drive  # a board reports no motion in parts, and its stack needs the call

    def __init__(
        self, robot: BoardRobot, proving: bool, record: Record, save: Callable[[], None]
    ) -> None:
        super().__init__(robot, record.brief, (), proving, by_map=InheritedMapMonitor)
        self._record, self._save, self._proving = record, save, proving
        self._stored = self._saved = 0  # indexes in the path
        self.leg: Leg | None = None
        """The leg that its moves are added to."""
        width, height = record.size
        self.leg_began_s, self._collect_garbage = 0.0, robot.collect_garbage
        share_cells(record.size)
        neighbour = self.mouse.neighbour
        self.mouse.neighbour = lambda side: shared(neighbour(side))  # type: ignore[method-assign]
        self.path = Cells()
        self.monitor._path = self.path
        mapper: Any = self.mapper
        mapper._cells = mapper.map._cells = CellTable((width, height))
        mapper._votes = Votes((width, height))
        mapper._trusted = mapper.map._trusted = Trusted(mapper._votes)
        mapper._journal = mapper.map._journal = Cells()
        mapper.map.changes = lambda since=0: list(mapper._journal[since:])
        mapper.map.route = partial(shortest_route, (width, height), mapper.map.neighbours)
        for index in range(width * height):
            cell = index % width, index // width
            sides = [record.side(cell, heading) for heading in TURN[Heading.NORTH]]
            if DRIVEN in sides:
                self.monitor.is_inherited = True
                self._load_cell(cell, sides)
        self._restart_path()

    def resolve(self, sides: Sequence[Side] = SIDES) -> None:
        """The run loop calls this after every move."""
        super().resolve(sides)
        if self.monitor.is_refuted:
            self._forget_inherited()
            super().resolve(sides)
        self._note_moves()
        self._collect_garbage()  # so that what the explorer keeps lies together in the heap
        self.mouse._cell = shared(self.mouse._cell)
        if self.is_wedged:
            raise Lost("it was blocked in a passage that it has driven before.")
        self.mapper.gaps.clear()  # they serve only a host's advice on the maze's size
        self._bits[-1] = self.mouse._bits
        if self.leg and self.leg.kind == "search":
            self._store(len(self.path) - _COMMIT_DELAY)
            if len(self.path) - self._saved >= _SAVE_EVERY:
                self._saved = len(self.path)
                self._save()

    def speed_run(self, motion: Motion) -> Report:
        """Without the clock's check, since timing a whole route would not fit in the heap."""
        clocked, self.robot = self.robot, self.monitor
        try:
            return self.move(motion)
        finally:
            self.robot = clocked

    def confirm_arrival(self, knows_cell: bool) -> None:
        """Look again at rest, and raise Lost if the walls still deny that it is in this cell.

        Unless it `knows_cell` from an earlier visit, a side that was read only once is excused.
        """
        disputed, min_votes = self.monitor.disputed, 1 if knows_cell else TRUSTED
        clocked, self.robot = self.robot, self.monitor
        try:
            self.sense()
            for way in HEADINGS:
                if abs(disputed.get(way, 0)) >= min_votes:
                    self.look(self.mouse.heading.side_of(way))
                    if way in disputed:
                        raise Lost(f"the walls about it are not those of {self.mouse.cell}.")
        finally:
            self.robot = clocked

    def has_driven(self, cell: Cell, heading: Heading) -> bool:
        """Whether it has been through that passage since this start."""
        return self.mapper.votes(cell, heading) < -MAX_VOTES

    def forget_goal(self) -> None:
        """Mark the goal as not reached, so that the run loop drives there again."""
        self.moves_to_goal, self.mouse._reached_goal = None, False

    def never_driven(self, route: Sequence[Cell]) -> list[tuple[Cell, Cell]]:
        """Only a host's report needs them, and finding them takes much memory."""
        return []

    def arrive_home(self) -> None:
        """Reaching the start verifies its pose, so every reading can be stored."""
        self._store(len(self.path))
        self._restart_path()

    def fail(self, fault: BaseException | None) -> None:
        """Store the readings that are past the delay, and undo those stored after a slip."""
        self._note_moves()
        if isinstance(fault, RobotFault):
            self._store(len(self.path) - _COMMIT_DELAY)
        else:
            self._store(len(self.path))
        if isinstance(fault, Lost) and fault.last_good_index is not None:
            record = self._record
            for cell in self.path[fault.last_good_index + 1 : self._stored]:
                for heading in HEADINGS:
                    record.set_side(cell, heading, record.side(cell, heading, self._confirmed))

    def _load_cell(self, cell: Cell, sides: list[int]) -> None:
        self.mapper.read(cell, Heading.NORTH, Walls(*[_READINGS[side] for side in sides]))
        self.mapper.take_correction(cell)

    def _forget_inherited(self) -> None:
        """Keep only the cells of its path. A search that does this begins a new contest."""
        record, path, mapper = self._record, self.path, self.mapper
        self.monitor.is_inherited = self.monitor.is_refuted = False
        for table in mapper._cells, mapper._votes, mapper._journal:
            table.clear()
        mapper.map._board = None
        mapper._may_raise_margin, mapper._rereads, mapper._errors = self._proving, 0, 0
        self._note_moves()
        for place in range(len(path) - 1):
            cell, bits = path[place], self._bits[place]
            self._load_cell(cell, [_state(bits, heading) for heading in TURN[Heading.NORTH]])
            mapper.walked(cell, heading_between(cell, path[place + 1]))
        record.forget_map()
        self._stored = self._bits[-1] = 0
        self._store(len(path))
        self._restart_path()
        if self.leg and self.leg.kind == "search":
            self.mouse._seconds = (self.mouse._seconds or 0) - self.leg_began_s
            self.leg_began_s, record.legs[:] = 0, [self.leg]
        self.replan_reason = "the stored map is of another maze"
        print(self.replan_reason)
        self._save()
        self.sense()

    def _restart_path(self) -> None:
        """Begin the path afresh from this cell."""
        self.path.clear()
        self.path.append(self.mouse.cell)
        self._bits = bytearray(1)  # for each cell of the path, as the map then had it
        self._stored = self._saved = 0
        self._confirmed = bytearray(self._record.sides)
        self.monitor.reset()

    def _note_moves(self) -> None:
        cells = self.path[len(self._bits) - 1 :]
        self._bits.extend(bytes(len(cells) - 1))
        if self.leg:
            self.leg.extend(cells)
            self.leg.runs += sum(cell == self.mouse.start for cell in cells[:-1])

    def _store(self, end: int) -> None:
        record, path = self._record, self.path
        for place in range(self._stored, end):
            cell, bits = path[place], self._bits[place]
            for heading in HEADINGS:
                state = _state(bits, heading)
                if state and record.side(cell, heading) != DRIVEN:
                    record.set_side(cell, heading, state)
            if place:
                record.set_side(cell, heading_between(cell, path[place - 1]), DRIVEN)
        self._stored = max(self._stored, end)


def _state(bits: int, heading: Heading) -> int:
    """One side of a cell as the record has it, from the Mapper's bits."""
    bit = BIT[heading]
    return WALL if bits & bit else OPEN if bits >> 4 & bit else UNKNOWN
