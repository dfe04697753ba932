"""Runs to look at: in a browser, in a notebook, or as pictures. See docs/reference/viewer.md."""

from tremaux.view.notebook import View, show, watch

__all__ = ["View", "show", "watch"]
