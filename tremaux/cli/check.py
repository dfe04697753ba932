"""`tremaux robot check`."""

import json
from collections.abc import Iterator
from dataclasses import asdict

import typer

from tremaux.backends.backend import Backend
from tremaux.cli import options
from tremaux.cli.options import switch
from tremaux.cli.real_robot import with_real_robot
from tremaux.firmware_bridge.link.conformance import Finding, check_firmware
from tremaux.firmware_bridge.link.serial_robot import SerialRobot
from tremaux.firmware_bridge.link.text.checks import check_text_robot
from tremaux.firmware_bridge.link.text.dialect import Dialect
from tremaux.firmware_bridge.link.text.robot import TextRobot
from tremaux.robot.errors import InputError, RobotFault
from tremaux.robot.interface import Robot
from tremaux.terminal.console import say


@with_real_robot
def check(
    backend: Backend,
    move: bool = switch("--move", "Also turn and drive. Stand it in a maze first."),
    as_json: options.AsJson = False,
) -> None:
    """Test firmware against the protocol, or a text robot against its config.

    The robot stays still without --move.
    """
    if not backend.is_ours:
        raise InputError("test a Robot class of your own with tremaux.testing.check_robot.")
    dialect = backend if isinstance(backend, Dialect) else None
    try:
        robot = backend.open(None)
    except RobotFault as fault:
        if as_json:
            failed = Finding("it answers" if dialect else "HELLO is answered", "wrong", str(fault))
            print(json.dumps({"name": None, "ok": False, "checks": [asdict(failed)]}))
        raise
    findings, name = [], robot.capabilities.name
    with robot:
        words, checks = _checks(robot, move)
        if not as_json:
            say(f"{name} on {backend.address}: {words}")
        for finding in checks:
            findings.append(finding)
            if not as_json:
                detail = finding.detail and f": {finding.detail}"
                say(f"  {finding.verdict:<8}{finding.rule}{detail}")
    wrong = sum(finding.verdict == "wrong" for finding in findings)
    limits = dialect.limits() if dialect else []
    if as_json:
        listed = [asdict(finding) for finding in findings]
        print(json.dumps({"name": name, "ok": not wrong, "checks": listed, "limits": limits}))
    elif wrong:
        say(
            f"Checks failed: {wrong}."
            + " docs/reference/protocol.md gives each rule." * (not dialect)
        )
    else:
        say("\n  - ".join(["All is well." + " Bear in mind:" * bool(limits), *limits]))
        if move:
            say("Put the robot back at the start before a run.")
    raise typer.Exit(3 if wrong else 0)


def _checks(robot: Robot, may_move: bool) -> tuple[str, Iterator[Finding]]:
    """What the robot is known to have, and the checks of its kind."""
    if isinstance(robot, TextRobot):
        commands = robot.dialect.commands.items()
        words = ", ".join(f"{name} {command.send!r}" for name, command in commands)
        return words, check_text_robot(robot, may_move)
    assert isinstance(robot, SerialRobot)
    return " ".join(robot.link.hello.words), check_firmware(robot.link, may_move)
