"""Opens a page in the user's browser, where there is one to see."""

import os
import re
import subprocess
import sys
import threading
from contextlib import suppress

_TEXT_MODE = re.compile(r"\b(lynx|w3m|e?links2?|www-browser|browsh)\b")


def open_browser(url: str) -> None:
    """Returns at once. A browser that fails is no error: the caller has printed the address."""
    environment = dict(os.environ)
    environment.pop("TERM", None)  # without it, `webbrowser` tries no text-mode browser
    if _TEXT_MODE.search(environment.get("BROWSER", "")):
        del environment["BROWSER"]
    has_desktop = sys.platform in ("win32", "darwin")
    if not (has_desktop or any(map(environment.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))):
        return
    with suppress(OSError):
        # In a process of its own, it neither writes to our terminal nor dies of our Ctrl-C.
        opener = subprocess.Popen(
            [sys.executable, "-I", "-m", "webbrowser", "-t", url],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=environment,
            start_new_session=True,
        )
        threading.Thread(target=opener.wait, daemon=True).start()
