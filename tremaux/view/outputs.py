"""The browser as an output of a run."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from tremaux.files import next_free, write_atomically
from tremaux.log import Log
from tremaux.robot.errors import InputError
from tremaux.robot.events import Watcher
from tremaux.runtime.operator import TerminalOperator
from tremaux.runtime.session import Header, Output
from tremaux.terminal.console import warn
from tremaux.view.browser import open_browser
from tremaux.view.live import LiveView
from tremaux.view.stamp import is_simulated_replay, saved_page
from tremaux.view.timeline import Timeline

_NO_PAGE = (".png", ".gif", ".svg", ".jpg", ".jpeg", ".webp", ".pdf", ".mp4", ".jsonl")


class Recording(Output):
    """Keeps a run in memory."""

    def open(self, header: Header) -> AbstractContextManager[Watcher]:
        self.log = Log(header.config, header.maze, [], header.is_simulated)
        return nullcontext(self.log.events.append)


@dataclass
class PageFile(Recording):
    path: Path
    overwrite: bool = False
    label = "page"

    def __post_init__(self) -> None:
        if self.path.suffix.lower() in _NO_PAGE:
            raise InputError(
                f"{self.path} is no name for a web page. End it with .html.\n"
                "For a picture, use --log run.jsonl, and then: tremaux view run.jsonl -o run.png"
            )

    def may_replace(self, is_simulated: bool) -> bool:
        return self.overwrite or (is_simulated and is_simulated_replay(self.path))

    def finish(self) -> None:
        page = saved_page([Timeline.of(self.log)])
        if self.path.is_file() and not self.may_replace(self.log.is_simulated):
            write_atomically(other := next_free(self.path), page)
            raise InputError(
                f"this run may not replace what is now in {self.path}, so its replay is in {other}."
            )
        write_atomically(self.path, page)


@dataclass
class LivePage(Output):
    pace: float
    """Moves a second, or for a program that drives the motors, a multiple of real time.

    A real robot keeps its own pace.
    """
    opens_browser: bool
    operator: TerminalOperator
    outlasts_run = True

    @contextmanager
    def open(self, header: Header) -> Iterator[Watcher]:
        pace, timed = None if header.is_real else self.pace, not header.reports_moves
        live = LiveView(
            header.config,
            header.maze,
            pace,
            robot=header.robot,
            timed=timed,
            question=lambda: self.operator.question,
        )
        with live:
            warn(f"Live view: {live.url}")
            if self.opens_browser:
                open_browser(live.url)
            yield live
            live.linger()
