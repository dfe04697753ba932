"""`tremaux robot virtual`."""

import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Option

from tremaux.cli import options
from tremaux.cli.maze_options import with_read_options
from tremaux.config import load_config
from tremaux.firmware_bridge.virtual import VirtualPort
from tremaux.robot.errors import InputError
from tremaux.runtime.virtual import virtual_device
from tremaux.sim.formats.options import ReadKeywords
from tremaux.terminal.console import say, warn


@with_read_options
def virtual(
    maze: Annotated[
        Path | None, Option(metavar="FILE", help="The maze that it is in. Default: the demo's.")
    ] = None,
    firmware: Annotated[
        str | None,
        Option(metavar="NAME", help="Emulate firmware: arduino, avr (in simavr) or micropython."),
    ] = None,
    robot: options.RobotKind = None,
    model: options.Model = None,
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
    *,
    reading: ReadKeywords,
) -> None:
    """Serve a simulated robot on a port, which is the first line printed."""
    emulated = bool(firmware or model)
    if emulated and (cell_time or robot not in (None, "physics")):
        flag = "--firmware" if firmware else "--model"
        raise InputError(f"{flag} runs on the physics model. Drop --robot and --cell-time.")
    flags = {"--maze": maze, "--robot": "physics" if emulated else robot}
    flags |= {"--model": model, "--firmware": firmware and firmware.lower()}
    config = load_config({}, flags, settings or (), demo=True, reading=reading)
    device = virtual_device(config, emulated, cell_time)
    port = VirtualPort(device, use_socket=use_socket, stay=stay)
    _take_requests(port)
    say(port.url)
    layout = f" --maze {maze}" if maze else ""
    warn(f"Drive it from another terminal: tremaux run --port {port.url}{layout}")
    warn("Enter puts it back at the start, r and Enter reboots it, Ctrl-C ends.")
    with suppress(KeyboardInterrupt):  # being stopped is how a server ends well
        port.serve()


def _take_requests(port: VirtualPort) -> None:
    """Put the robot back, or reboot it: the keyboard for people, and two signals for scripts."""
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
