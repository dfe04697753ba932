"""The terminal as an output of a run."""

from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field

from tremaux.log.scene import Scene
from tremaux.robot.events import Watcher
from tremaux.robot.result import Result
from tremaux.runtime.session import Header, Output
from tremaux.terminal.console import say

_MAX_CELLS_DRAWN = 256 * 256  # past this, keeping a scene costs more than the run itself
_MAX_CELLS_WITH_NOTES = 32 * 32  # past this, a drawing has no room for them


@dataclass
class Summary(Output):
    """Keeps the scene that is printed after a run. If not `drawn`, only its counts matter."""

    drawn: bool
    animated: bool
    scene: Scene = field(default_factory=Scene)

    def open(self, header: Header) -> AbstractContextManager[Watcher | None]:
        scene = self.scene = Scene(header.maze)
        cells = header.maze.walls.size if header.maze else 0
        scene.shows_notes = self.animated or (self.drawn and cells <= _MAX_CELLS_WITH_NOTES)
        has_news = self.drawn or not (header.robot and header.robot.is_ideal)
        kept = self.animated or header.is_real or (has_news and cells <= _MAX_CELLS_DRAWN)
        return nullcontext(scene if kept else None)

    def print(self, title: str, result: Result, files: Mapping[str, object]) -> None:
        from tremaux.terminal.show import print_scene, print_summary

        say(title)
        if self.scene.path:
            print_scene(self.scene)
        say()
        print_summary(result, self.scene, files)


@dataclass
class Animated(Output):
    summary: Summary
    moves_per_s: float

    def open(self, header: Header) -> AbstractContextManager[Watcher]:
        from tremaux.terminal.show import Animation

        return Animation(self.summary.scene, float("inf") if header.is_real else self.moves_per_s)
