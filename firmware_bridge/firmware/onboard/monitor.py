"""Tells a robot in a new maze from one that is lost."""

from tremaux.robot.compass import SIDES, TURN, Heading, Walls
from tremaux.robot.localisation.by_map import MapMonitor
from tremaux.robot.localisation.monitor import Pose

MAX_VOTES = 1_000_000
"""A margin of votes beyond this is the outer wall, or a passage that has been driven."""


class InheritedMapMonitor(MapMonitor):
    """While the map is inherited, a contradiction counts against the map and not the pose."""

    is_inherited = False
    """The map holds readings from before this start."""
    is_refuted = False
    """A second look has confirmed a reading that contradicts that map."""
    disputed: dict[Heading, int]
    """The sides of this cell that its latest readings deny, with the map's votes as it arrived."""

    def reset(self) -> None:
        super().reset()
        self.disputed = {}

    def _check(self, pose: Pose, walls: Walls, moved: bool) -> None:
        self._note_disputes(pose, walls, moved)
        for side in SIDES if self.is_inherited and not self.is_refuted else ():
            seen, votes = walls[side], self._mapper.votes(pose.cell, TURN[pose.heading][side])
            disputed = seen is not None and 0 < abs(votes) < MAX_VOTES and seen != (votes > 0)
            if disputed and self._look_again()[side] in (seen, None):
                self.is_refuted = True
                self._mapper._may_raise_margin = False  # the sensors have not erred
                break
        if not self.is_refuted:
            super()._check(pose, walls, moved)

    def _note_disputes(self, pose: Pose, walls: Walls, moved: bool) -> None:
        if moved:
            self.disputed.clear()
        for side in SIDES:
            seen, way = walls[side], TURN[pose.heading][side]
            votes = self._mapper.votes(pose.cell, way) if moved else self.disputed.get(way, 0)
            if seen is None or not votes:
                continue
            if seen != (votes > 0):
                self.disputed[way] = votes
            elif not moved:
                del self.disputed[way]
