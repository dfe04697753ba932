"""What a run looks like at one moment, built up from its events."""

from typing import Any

from tremaux.log.plain import to_plain
from tremaux.robot.compass import TURN, Cell, Heading, Passage, passage_between
from tremaux.robot.events import (
    Cleared,
    Event,
    Finished,
    Mapped,
    Moved,
    Note,
    Noted,
    Place,
    Placed,
    Restarted,
    Sensed,
    Started,
    Traced,
)
from tremaux.robot.mission import Brief
from tremaux.sim.maze import Maze

Spot = tuple[int, int]
"""A place in half cells: odd and odd is a cell's centre, odd and even the middle of a wall."""


def spot_of(place: Place) -> Spot:
    a, b = place
    if isinstance(a, tuple) and isinstance(b, tuple):
        return a[0] + b[0] + 1, a[1] + b[1] + 1
    assert isinstance(a, int) and isinstance(b, int)
    return 2 * a + 1, 2 * b + 1


class Scene:
    """A watcher. `maze` is the true maze, where that is known."""

    shows_notes = True
    """If no watcher shows an explorer's notes, the run does not collect them."""

    def __init__(self, maze: Maze | None = None) -> None:
        self.maze = maze
        self.brief = maze._brief if maze else Brief()
        self.cell: Cell | None = None
        self.heading = self.brief.heading
        self.goals = set(self.brief.goals)
        self.walls: dict[Passage, bool | None] = {}
        """The robot's map."""
        self.path: list[Cell] = []
        self.moves = 0
        self.notes: dict[str, dict[Place, Note]] = {}
        self.route: tuple[Cell, ...] | None = None
        self.misreads: list[tuple[Cell, Heading, bool]] = []
        """Each reading that the true maze contradicts, and whether it said wall."""
        self.restarts = 0
        self.motions_with_contact = 0
        self.finished: Finished | None = None

    def __call__(self, event: Event) -> None:
        match event:
            case Started(brief=brief):
                self.brief, self.cell, self.heading = brief, brief.start, brief.heading
                self.goals = set(self.maze.goals if brief.marker and self.maze else brief.goals)
                self.path = [brief.start]
            case Moved():
                self.path += event.cells
                self.moves += len(event.cells)
                self._arrive(self.path[-1], event)
            case Sensed():
                self._arrive(event.cell, event)
            case Placed():
                self.cell, self.heading = event.cell, event.heading
                self.path.append(event.cell)
            case Mapped():
                for cell, heading, wall in event.walls:
                    self.walls[passage_between(cell, heading.step(cell))] = wall
            case Noted():
                notes = self.notes.setdefault(event.layer, {})
                for place, value in event.notes:
                    if value is None:
                        notes.pop(place, None)
                    else:
                        notes[place] = value
            case Cleared(layer=layer):
                self.notes = {k: v for k, v in self.notes.items() if layer not in (None, k)}
            case Restarted():
                self.restarts += 1
            case Traced(touched=True):
                self.motions_with_contact += 1
            case Finished():
                self.finished, self.route = event, event.route

    def facts(self) -> dict[str, Any]:
        """The keys of `--json` that come from the ground truth, and not from the robot."""
        return {"misreads": to_plain(self.misreads), "touches": self.motions_with_contact}

    def _arrive(self, cell: Cell, event: Moved | Sensed) -> None:
        self.cell, self.heading = cell, event.heading
        if event.goal and self.brief.marker:
            self.goals.add(cell)
        if self.maze:
            for heading, wall in zip(TURN[event.heading], event.walls, strict=True):
                if wall is not None and wall != self.maze.wall(cell, heading):
                    self.misreads.append((cell, heading, wall))
