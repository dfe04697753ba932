"""`tremaux robot record`: read the map and the runs off a robot that raced by itself."""

import json
from pathlib import Path

from tremaux.cli import options
from tremaux.cli.options import argument
from tremaux.cli.outputs import OutputFlags
from tremaux.files import read_bytes
from tremaux.firmware_bridge.link.defaults import DEFAULT_BAUD
from tremaux.robot.errors import InputError
from tremaux.terminal.console import say

_MAX_FILE_BYTES = 8 * 2**20
_OUTCOMES = {
    "reset": "cut off by a reset",
    "done": "done",
    "fault": "ended by a fault",
    "mismatch": "the walls did not match its map",
    "no_route": "found no route",
    "button": "stopped by the button",
}


def record(
    file: Path | None = argument(
        "[FILE]", "What the robot printed, in place of --port.", default=None
    ),
    port: options.PortUrl = None,
    baud: options.Baud = DEFAULT_BAUD,
    log: options.LogFile = None,
    html: options.HtmlFile = None,
    overwrite: options.Overwrite = False,
    as_json: options.AsJson = False,
) -> None:
    """Read the map and the runs off a robot that raced by itself."""
    from tremaux.firmware_bridge.link.record import fetch_record
    from tremaux.robot.contest.record import record_in, record_json
    from tremaux.runtime.on_board import show_record

    if bool(file) == bool(port):
        raise InputError("give either --port, or a file that holds what the robot printed.")
    with OutputFlags(log=log, html=html, overwrite=overwrite).session() as session:
        session.check([file])
        kept = (
            record_in(read_bytes(file, _MAX_FILE_BYTES)) if file else fetch_record(port or "", baud)
        )
        show_record(kept, session)
        if as_json:
            print(json.dumps(record_json(kept)))
            return
        width, height = kept.size
        inner = 2 * width * height - width - height
        say(f"Its map of {width} x {height} cells holds {len(kept.walls)} of {inner} inner sides.")
        for leg in kept.legs:
            kind = f"speed run at {leg.percent}%" if leg.kind == "speed" else leg.kind
            say(f"  {kind:<18}{leg.moves:>5} moves{leg.seconds:>8.2f} s  {_OUTCOMES[leg.outcome]}")
        if not kept.legs:
            say("It has made no run.")
        for path in session.written.values():
            say(f"Wrote {path}")
        if not (log or html):
            say("Add --html FILE for a replay.")
