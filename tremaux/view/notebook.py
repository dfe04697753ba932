"""Runs shown inline in a notebook."""

import os
from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path

from tremaux.log import read_log
from tremaux.reports import render
from tremaux.robot.errors import InputError
from tremaux.robot.interface import Robot
from tremaux.robot.mission import Mission
from tremaux.robot.mouse import Explorer
from tremaux.robot.result import Result
from tremaux.runtime.api import call, job_of
from tremaux.sim.maze import Maze
from tremaux.view.export import export
from tremaux.view.outputs import Recording
from tremaux.view.page import replay_page
from tremaux.view.style import WEB
from tremaux.view.timeline import Timeline, refusing_overflow

_STILL_PX = 420


class View:
    """A replay, which a notebook shows inline.

    `watch` and `show` make one.
    """

    def __init__(self, timelines: Sequence[Timeline], result: Result | None = None) -> None:
        self._timelines = timelines
        self._tracebacks = [text] if result and (text := result._traceback()) else []
        self._png: bytes | None = None
        self.result = result
        """How the run ended, if `watch` made this view."""

    def save(
        self, path: str | os.PathLike[str], *, move: int | None = None, dark: bool = False
    ) -> None:
        """Write a .html, .svg, .png or .gif file.

        It shows the run at `move`, or else at the end.
        """
        export(self._timelines, Path(path), move, dark)

    def _repr_html_(self) -> str:
        return render(
            WEB / "notebook.html",
            tracebacks=self._tracebacks,
            page=replay_page(self._timelines),
            title=repr(self)[1:-1],
            width=_STILL_PX * len(self._timelines),
            png=b64encode(self._repr_png_()).decode(),
        )

    def _repr_png_(self) -> bytes:
        """The end of the run, for whatever shows no HTML."""
        if self._png is None:
            from tremaux.view.figure import Figure

            with refusing_overflow():
                self._png = Figure(self._timelines, _STILL_PX, dark=False).png()
        return self._png

    def __repr__(self) -> str:
        return f"<View of {' and '.join(timeline.title for timeline in self._timelines)}>"


def watch(
    explorer: Explorer | str,
    robot: Maze | Robot,
    mission: Mission | None = None,
    *,
    maze: Maze | None = None,
) -> View:
    """Do what `run` does, and return a `View`."""
    recording = Recording()
    result = call(job_of(explorer, robot, mission, maze), outputs=[recording])
    return View([Timeline.of(recording.log)], result)


def show(
    run: View | str | os.PathLike[str], other: View | str | os.PathLike[str] | None = None
) -> View:
    """The `View` of a log, or of two side by side.

    Either may be a View from `watch`.
    """
    timelines: list[Timeline] = []
    for source in [run] if other is None else [run, other]:
        if isinstance(source, View):
            timelines += source._timelines
        elif isinstance(source, str | os.PathLike):
            timelines.append(Timeline.of(read_log(source), Path(source).name))
        else:
            raise InputError(
                f"show takes a log's path or a View, not a {type(source).__name__}. "
                "tremaux.view.watch(explorer, maze) makes a run and shows it."
            )
    if len(timelines) > 2:
        raise InputError("at most two runs fit side by side.")
    view = View(timelines)
    view._tracebacks = [t for v in (run, other) if isinstance(v, View) for t in v._tracebacks]
    return view
