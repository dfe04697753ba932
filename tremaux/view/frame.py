"""The state of a timeline at one instant, for drawing as a picture."""

from tremaux.log.scene import Spot
from tremaux.robot.events import Note
from tremaux.view.attempts import Attempt, Instant
from tremaux.view.timeline import Step, Timeline


class Frame:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self.now = Instant(0, None)
        self.layers: list[dict[Spot, Note]] = [{} for _ in timeline.layers.names]
        self._applied = 0

    @property
    def step(self) -> Step:
        return self.timeline.steps[self.now.step]

    @property
    def at_end(self) -> bool:
        return self.now.step == len(self.timeline.steps) - 1

    @property
    def attempt(self) -> Attempt | None:
        """The latest run of a race to have begun."""
        begun = [each for each in self.timeline.attempts.all if self.has_passed(each.began)]
        return begun[-1] if begun else None

    def has_passed(self, instant: Instant) -> bool:
        return instant.step <= self.now.step and (instant.seconds or 0) <= (self.now.seconds or 0)

    def seek(self, now: Instant) -> None:
        self.now = now
        steps, journal = self.timeline.steps, self.timeline.layers
        end = len(journal.changes) if self.at_end else steps[now.step + 1].first_change
        if end < self._applied:
            self.layers, self._applied = [{} for _ in self.layers], 0
        for slot, value in journal.changes[self._applied : end]:
            layer, i, j = journal.slots[slot]
            if value is None:
                self.layers[layer].pop((i, j), None)
            else:
                self.layers[layer][i, j] = value
        self._applied = end
