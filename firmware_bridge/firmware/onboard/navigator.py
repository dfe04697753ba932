"""A Navigator that begins with the stored map, and stores only what a crash cannot have spoilt.

A robot that has slipped maps walls in the wrong place until it finds out. So a cell's walls are
stored once it has driven `_LAG` cells further, or is home.
"""

import gc
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from tremaux.firmware_bridge.firmware.onboard.logbook import (
    DRIVEN,
    OPEN,
    SEARCH,
    UNKNOWN,
    WALL,
    Leg,
    Logbook,
)
from tremaux.firmware_bridge.firmware.onboard.packed import (
    Cells,
    CellTable,
    Trusted,
    Votes,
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
from tremaux.robot.errors import RobotFault
from tremaux.robot.interface import Motion, Report, Robot
from tremaux.robot.localisation.monitor import Lost
from tremaux.robot.mission import Brief
from tremaux.robot.navigator import Navigator

_LAG = 12
_SAVE_EVERY = 40  # moves of a search. Each save is a stop of some tenths of a second.
_READINGS = (None, False, True, False)


class StoringNavigator(Navigator):
    """`save` brings the robot to rest and saves the logbook."""

    def __init__(
        self, robot: Robot, brief: Brief, proving: bool, logbook: Logbook, save: Callable[[], None]
    ) -> None:
        super().__init__(robot, brief, (), proving)
        self._logbook, self._save = logbook, save
        self._stored = self._saved = 0  # places in the path
        width, height = brief.size or (0, 0)
        mapper: Any = self.mapper
        mapper._cells = mapper.map._cells = CellTable((width, height))
        mapper._votes = Votes((width, height))
        mapper._trusted = mapper.map._trusted = Trusted(mapper._votes)
        mapper._journal = mapper.map._journal = Cells()
        self.leg: Leg | None = None
        """The leg that its moves are added to."""
        mapper.map.route = partial(shortest_route, (width, height), mapper.map.neighbours)
        for index in range(width * height):
            cell = index % width, index // width
            sides = [logbook.side(cell, heading) for heading in TURN[Heading.NORTH]]
            if DRIVEN in sides:
                self.mapper.read(cell, Heading.NORTH, Walls(*[_READINGS[side] for side in sides]))
                self.mapper.take_correction(cell)
        self._set_out()

    def resolve(self, sides: Sequence[Side] = SIDES) -> None:
        """The run loop calls this after every move."""
        super().resolve(sides)
        fresh = len(self._bits)
        self._note_moves()
        self._pack_low(fresh)
        if self.is_wedged:
            raise Lost("it was blocked in a passage that it has driven before.")
        self.mapper.gaps.clear()  # they serve only a host's advice on the maze's size
        self._bits[-1] = self.mouse._bits
        if self.leg and self.leg.kind == SEARCH:
            self._store(len(self.path) - _LAG)
            if len(self.path) - self._saved >= _SAVE_EVERY:
                self._saved = len(self.path)
                self._save()

    def speed_run(self, motion: Motion) -> Report:
        """Without the clock's check, since timing a whole route would not fit in the heap."""
        clocked, self.robot = self.robot, self.monitor or self.robot
        try:
            return self.move(motion)
        finally:
            self.robot = clocked

    def never_driven(self, route: Sequence[Cell]) -> list[tuple[Cell, Cell]]:
        """Only a host's report needs them, and finding them takes much memory."""
        return []

    def arrive_home(self) -> None:
        """Being home bears out all that it has read."""
        self._store(len(self.path))
        self.path[:] = self.path[-1:]
        self._set_out()

    def fail(self, fault: BaseException | None) -> None:
        """Store what is old enough, and take back what it stored while already lost."""
        self._note_moves()
        if isinstance(fault, RobotFault):
            self._store(len(self.path) - _LAG)
        else:
            self._store(len(self.path))
        if isinstance(fault, Lost) and fault.sure_until is not None:
            logbook = self._logbook
            for cell in self.path[fault.sure_until + 1 : self._stored]:
                for heading in HEADINGS:
                    logbook.set_side(cell, heading, logbook.side(cell, heading, self._confirmed))

    def _set_out(self) -> None:
        self._bits = bytearray(1)  # for each cell of the path, as the map then had it
        self._stored = self._saved = 0
        self._confirmed = bytearray(self._logbook.sides)
        if self.monitor:
            self.monitor.reset()

    def _pack_low(self, fresh: int) -> None:
        """What outlives a move must be made just after a collection, or it fragments the heap.

        That is the path's cells from `fresh` on, and whatever the explorer is about to keep.
        """
        gc.collect()
        path = self.path
        for place in range(fresh, len(path)):
            path[place] = path[place][0], path[place][1]
        self.mouse._cell = path[-1]

    def _note_moves(self) -> None:
        cells = self.path[len(self._bits) - 1 :]
        self._bits.extend(bytes(len(cells) - 1))
        if self.leg:
            self.leg.extend(cells)
            self.leg.runs += cells[:-1].count(self.mouse.start)

    def _store(self, end: int) -> None:
        logbook, path = self._logbook, self.path
        for place in range(self._stored, end):
            cell, bits = path[place], self._bits[place]
            for heading in HEADINGS:
                bit = BIT[heading]
                state = WALL if bits & bit else OPEN if bits >> 4 & bit else UNKNOWN
                if state and logbook.side(cell, heading) != DRIVEN:
                    logbook.set_side(cell, heading, state)
            if place:
                logbook.set_side(cell, heading_between(cell, path[place - 1]), DRIVEN)
        self._stored = max(self._stored, end)
