"""`tremaux robot`: hardware, real or emulated."""

import json
from dataclasses import asdict

import typer

from tremaux.cli import options
from tremaux.cli.calibrate import calibrate
from tremaux.cli.check import check
from tremaux.cli.draw import draw
from tremaux.cli.drive import drive
from tremaux.cli.firmware import firmware
from tremaux.cli.flash import flash
from tremaux.cli.record import record
from tremaux.cli.virtual import virtual
from tremaux.firmware_bridge.link.discovery import find_ports
from tremaux.terminal.console import say

app = typer.Typer(help="Hardware, real or emulated.", no_args_is_help=True)


@app.command()
def ports(as_json: options.AsJson = False) -> None:
    """List serial ports, the likely robots first. No port is opened."""
    found = find_ports()
    if as_json:
        print(json.dumps({"ports": [asdict(port) for port in found]}))
        return
    for port in found:
        say(f"{port.device:<24} {'likely' if port.likely else '':<7} {port.description}".rstrip())
        if port.stable_name:
            say(f"  keeps its name as {port.stable_name}")
    if not any(port.likely for port in found):
        say("No likely robot is plugged in. Some USB cables carry only power.")
        say("To try without hardware: tremaux robot virtual")


for command in check, draw, firmware, flash, calibrate, drive, record, virtual:
    app.command()(command)
