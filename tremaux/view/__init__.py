"""Runs to look at: in a browser, in a notebook, or as pictures. See docs/viewer.md."""

from pathlib import Path

from tremaux.log import Log
from tremaux.sim.formats.text import write_atomically
from tremaux.view.live import LiveView as LiveView
from tremaux.view.notebook import View, show, watch
from tremaux.view.page import replay_page
from tremaux.view.timeline import Timeline

__all__ = ["View", "show", "watch"]


def write_html(log: Log, path: Path) -> None:
    write_atomically(path, replay_page([Timeline.of(log)]))
