"""The state of a timeline at one step, for drawing as a picture."""

from bisect import bisect_right

from tremaux.robot.events import Note
from tremaux.view.shapes import Spot
from tremaux.view.timeline import Step, Timeline


class Frame:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self.index = 0
        self.layers: list[dict[Spot, Note]] = [{} for _ in timeline.layers.names]
        self._applied = 0

    @property
    def step(self) -> Step:
        return self.timeline.steps[self.index]

    @property
    def at_end(self) -> bool:
        return self.index == len(self.timeline.steps) - 1

    def seek(self, move: int) -> None:
        """Go to the last step of that move."""
        steps, journal = self.timeline.steps, self.timeline.layers
        self.index = max(0, bisect_right(steps, move, key=lambda step: step.moves) - 1)
        end = len(journal.changes) if self.at_end else steps[self.index + 1].first_change
        if end < self._applied:
            self.layers, self._applied = [{} for _ in self.layers], 0
        for slot, value in journal.changes[self._applied : end]:
            layer, i, j = journal.slots[slot]
            if value is None:
                self.layers[layer].pop((i, j), None)
            else:
                self.layers[layer][i, j] = value
        self._applied = end
