"""`tremaux robot`: hardware, real or emulated."""

import json
import signal
import sys
import threading
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from tremaux.cli import options
from tremaux.config import load_config
from tremaux.firmware_bridge.device import Device, RobotDevice
from tremaux.firmware_bridge.discovery import find_ports
from tremaux.firmware_bridge.virtual import VirtualPort
from tremaux.robot.errors import InputError
from tremaux.sim.simulated import SimulatedRobot
from tremaux.terminal.console import say, warn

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
def virtual(
    maze: Annotated[
        Path | None, Option(metavar="FILE", help="The maze that it is in. Default: the demo's.")
    ] = None,
    robot: options.RobotKind = None,
    settings: options.Settings = None,
    cell_time: Annotated[
        float, Option(min=0, max=10, metavar="S", help="Seconds that each cell takes to drive.")
    ] = 0,
    use_socket: Annotated[
        bool, Option("--socket", help="Serve a loopback socket, as on Windows, not a pty.")
    ] = False,
    stay: Annotated[
        bool, Option("--stay", help="Do not put the robot back at the start for each new host.")
    ] = False,
) -> None:
    """Serve a simulated robot on a port, which is the first line printed."""
    config = load_config({}, {"--maze": maze, "--robot": robot}, settings or (), demo=True)
    simulated = config.robot.open(config.maze)
    if not isinstance(simulated, SimulatedRobot):
        simulated.close()
        raise InputError("a virtual robot is simulated: --robot is grid or physics.")
    brief = config.brief(simulated)
    device: Device = RobotDevice(
        simulated, partial(simulated.place, brief.start, brief.heading), cell_time
    )
    device.place()
    port = VirtualPort(device, use_socket=use_socket, stay=stay)
    _take_requests(port)
    say(port.url)
    layout = f" --maze {maze}" if maze else ""
    warn(f"Drive it from another terminal: tremaux run --port {port.url}{layout}")
    warn("Enter puts it back at the start, r and Enter reboots it, Ctrl-C ends.")
    with suppress(KeyboardInterrupt):  # being stopped is how a server ends well
        port.serve()


def _take_requests(port: VirtualPort) -> None:
    """The operator's hands: the keyboard for people, and two signals for scripts."""
    if sys.platform != "win32":
        signal.signal(signal.SIGUSR1, lambda *_: port.place())
        signal.signal(signal.SIGUSR2, lambda *_: port.reset())
        signal.signal(signal.SIGTTIN, signal.SIG_IGN)  # or `&` would suspend it at its first read

    def listen() -> None:
        # Unbuffered, so that this thread holds no lock when Python exits.
        with suppress(OSError, ValueError, AttributeError), open(0, "rb", 0, closefd=False) as keys:
            for line in keys:
                port.reset() if line.strip().lower() == b"r" else port.place()

    threading.Thread(target=listen, daemon=True).start()
