"""`tremaux robot`: hardware, real or emulated."""

import json
from contextlib import closing
from dataclasses import asdict
from typing import Annotated

import typer
from typer import Option

from tremaux.cli import options
from tremaux.cli.calibrate import calibrate
from tremaux.cli.draw import draw
from tremaux.cli.drive import drive
from tremaux.cli.firmware import firmware
from tremaux.cli.record import record
from tremaux.cli.virtual import virtual
from tremaux.firmware_bridge.conformance import Finding, check_firmware
from tremaux.firmware_bridge.defaults import DEFAULT_BAUD
from tremaux.firmware_bridge.discovery import find_ports
from tremaux.firmware_bridge.serial_robot import SerialRobot
from tremaux.robot.errors import RobotFault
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


@app.command()
def check(
    port: options.RequiredPort,
    baud: options.Baud = DEFAULT_BAUD,
    move: Annotated[
        bool,
        Option(
            "--move",
            help="Also drive, and time a stop. Stand it in a maze first.",
        ),
    ] = False,
    as_json: options.AsJson = False,
) -> None:
    """Test firmware against the protocol. The robot stays still without --move."""
    findings = []
    try:
        robot = SerialRobot(port, baud)
    except RobotFault as fault:
        if as_json:
            failed = Finding("HELLO is answered", "wrong", str(fault))
            print(json.dumps({"name": None, "ok": False, "checks": [asdict(failed)]}))
        raise
    with closing(robot):
        hello = robot.link.hello
        if not as_json:
            say(f"{hello.capabilities.name} on {port}: {' '.join(hello.words)}")
        for finding in check_firmware(robot.link, move):
            findings.append(finding)
            if not as_json:
                say(
                    f"  {finding.verdict:<8}{finding.rule}{finding.detail and ': '}{finding.detail}"
                )
    wrong = sum(finding.verdict == "wrong" for finding in findings)
    if as_json:
        listed = [asdict(finding) for finding in findings]
        print(json.dumps({"name": hello.capabilities.name, "ok": not wrong, "checks": listed}))
    elif wrong:
        say(f"Checks failed: {wrong}. docs/protocol.md gives each rule.")
    else:
        say("All is well." + " Put the robot back at the start before a run." * move)
    raise typer.Exit(3 if wrong else 0)


for command in draw, firmware, calibrate, drive, record, virtual:
    app.command()(command)
