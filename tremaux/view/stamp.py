"""Tells a replay of a simulated run, which another may replace, from every other file.

Such a page ends with a digest of itself, so a copy that somebody has edited is no longer one.
"""

import base64
import gzip
import json
import re
import zlib
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from tremaux.files import head_of_output, writing
from tremaux.view.page import SIGNATURE, replay_page
from tremaux.view.timeline import Timeline

_UNSTAMPED_RELEASE = f'{SIGNATURE} 0.1.0">'
_DATA = re.compile(rb'<script id="data" type="application/gzip">([^<]*)')


def saved_page(timelines: Sequence[Timeline], **opening: Any) -> bytes:
    page = replay_page(timelines, **opening).encode()
    return _stamped(page) if are_simulated(timelines) else page


def are_simulated(timelines: Sequence[Timeline]) -> bool:
    """An overlay holds what a real robot printed."""
    return all(each.is_simulated and not each.trajectory.overlay for each in timelines)


def _stamped(page: bytes) -> bytes:
    return page + f"<!-- A simulated run: {sha256(page).hexdigest()} -->\n".encode()


def is_simulated_replay(path: Path) -> bool:
    if SIGNATURE not in (head := head_of_output(path)):
        return False
    with writing(path):
        page = path.read_bytes()
    if _UNSTAMPED_RELEASE in head:
        return _has_only_physics(page)
    return page == _stamped(page[: -len(_stamped(b""))])


def _has_only_physics(page: bytes) -> bool:
    """Only the physics has a true pose. A robot's name proves nothing, since any may be "grid"."""
    with suppress(ValueError, LookupError, TypeError, OSError, EOFError, zlib.error):
        (data,) = _DATA.findall(page)
        runs = json.loads(gzip.decompress(base64.b64decode(data)))["runs"]
        return page.rstrip().endswith(b"</html>") and all(run["samples"] for run in runs)
    return False
