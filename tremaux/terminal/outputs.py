"""The terminal as an output of a run. Rich is imported only to draw, which `--json` never does."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from tremaux.log.scene import Scene
from tremaux.robot.events import Event, Moved, Started, Watcher
from tremaux.robot.result import Result
from tremaux.runtime.session import Header, Output
from tremaux.terminal.console import console, say

_MAX_CELLS_DRAWN = 256 * 256  # past this, keeping a scene costs more than the run itself
_MAX_CELLS_WITH_NOTES = 32 * 32  # past this, a drawing has no room for them
_FRAME_S = 0.03


class Summary(Output):
    """Follows a run, and afterwards prints its drawing, its figures and any scores."""

    is_printed = True
    """If not, only its `facts` are wanted."""
    is_animated = False

    def __init__(self, print_scores: Callable[[Any], None] = lambda result: None) -> None:
        self.scene, self._print_scores = Scene(), print_scores

    def open(self, header: Header) -> AbstractContextManager[Watcher | None]:
        scene = self.scene = Scene(header.maze)
        cells = header.maze.walls.size if header.maze else 0
        scene.shows_notes = self.is_animated or (self.is_printed and cells <= _MAX_CELLS_WITH_NOTES)
        # An ideal robot neither misreads nor touches a wall, so its facts need no watching.
        is_wanted = self.is_printed or not (header.robot and header.robot.is_ideal)
        watches = self.is_animated or header.is_real or (is_wanted and cells <= _MAX_CELLS_DRAWN)
        return nullcontext(scene if watches else None)

    def facts(self) -> dict[str, Any]:
        """What `--json` has beside the result."""
        return self.scene.facts()

    def warnings(self, result: Any) -> Sequence[str]:
        return ()

    def print(self, header: Header, result: Result, files: Mapping[str, object]) -> None:
        say(header.title)
        self._print_result(result, files)

    def _print_result(self, result: Result, details: Mapping[str, object]) -> None:
        from tremaux.terminal.show import print_scene, print_summary

        if self.scene.path:
            print_scene(self.scene)
        say()
        print_summary(result, self.scene, details)
        self._print_scores(result)


class Animation(Output):
    """Redraws a summary's scene as the robot moves: a simulated one at `moves_per_s` at most."""

    def __init__(self, summary: Summary, moves_per_s: float) -> None:
        self._summary, self._moves_per_s = summary, moves_per_s

    @contextmanager
    def open(self, header: Header) -> Iterator[Watcher]:
        from rich.live import Live

        from tremaux.terminal.show import picture

        scene, out = self._summary.scene, console()
        live = Live(console=out, auto_refresh=False, transient=True)
        period_s, due, drawn = 0 if header.is_real else 1 / self._moves_per_s, 0.0, 0.0

        def watch(event: Event) -> None:
            nonlocal due, drawn
            if not isinstance(event, Started | Moved):
                return
            status = f"move {scene.moves}: at {scene.cell}, facing {scene.heading}"
            if not out.is_terminal:
                out.print(status)  # a pipe cannot be redrawn, so it gets a line per move
                return
            if (now := time.monotonic()) - drawn > _FRAME_S:
                live.update(picture(scene, out, out.height - 4).append(f"\n{status}"), refresh=True)
                drawn = now
            time.sleep(max(0.0, due - time.monotonic()))
            due = max(due, now) + period_s

        with live if out.is_terminal else nullcontext():
            yield watch
