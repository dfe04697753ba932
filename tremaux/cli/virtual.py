"""`tremaux robot virtual`."""

import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path

from tremaux.cli import options
from tremaux.cli.options import argument, option, switch, with_read_options
from tremaux.config import Config, load_config, read_sections
from tremaux.config.honoured import HONOURED
from tremaux.config.node import Node, Source
from tremaux.config.overrides import refuse_unused, set_flags, set_value
from tremaux.config.robots import ON_A_PORT, kind_of
from tremaux.firmware_bridge.link.virtual import VirtualPort
from tremaux.robot.errors import InputError
from tremaux.runtime.virtual import virtual_device
from tremaux.sim.formats.options import ReadKeywords
from tremaux.terminal.console import say, warn
from tremaux.terminal.shell import command

_PROGRAM_FLAGS = {
    "PROGRAM": "sim.program",
    "--emulator": "sim.emulator",
    "--libraries": "sim.libraries",
}


@with_read_options
def virtual(
    program: str | None = argument(
        "[CONFIG|PROGRAM]",
        "A YAML config, whose robot it stands in for; or your own sketch or MicroPython "
        "folder, to run on the physics.",
        default=None,
    ),
    config_file: str | None = option("FILE", "The YAML config, beside a program.", "--config"),
    maze: Path | None = option(
        "FILE", "The maze that it is in. Default: the config's or the demo's."
    ),
    firmware: str | None = option(
        "NAME", "Emulate firmware: arduino, avr (in simavr) or micropython."
    ),
    robot: options.RobotKind = None,
    model: options.Model = None,
    emulator: options.Emulator = None,
    libraries: options.Libraries = None,
    settings: options.Settings = None,
    cell_time: float = option(
        "S", "Seconds that each cell takes to drive.", default=0, min=0, max=10
    ),
    pace: float = option("N", "A program's multiple of real time.", default=1, min=0.01, max=1000),
    use_socket: bool = switch("--socket", "Serve a loopback socket, as on Windows, not a pty."),
    stay: bool = switch("--stay", "Do not put the robot back at the start for each new host."),
    *,
    reading: ReadKeywords,
) -> None:
    """Serve a simulated robot on a port, which is the first line printed."""
    program, config_file = options.sort_program(program, config_file)
    if (firmware or model or program) and (cell_time or robot not in (None, "physics")):
        flag = "--firmware" if firmware else "--model" if model else program
        raise InputError(f"{flag} runs on the physics model. Drop --robot and --cell-time.")
    flags: dict[str, object] = {"PROGRAM": program, "--emulator": emulator}
    flags |= {"--libraries": libraries or None, "--maze": maze, "--robot": robot}
    flags |= {"--model": model, "--firmware": firmware and firmware.lower()}
    config = _configure(config_file, flags, settings or [], reading)
    is_text = config.resolved["robot"]["kind"] == "text"
    if config.sim and config.sim.program:
        if firmware or cell_time:
            raise InputError("a program is the firmware. Drop --firmware and --cell-time.")
    elif pace != 1 or emulator or libraries or (is_text and model):
        raise InputError(
            "--pace, --emulator, --libraries and a text robot's --model are for a program. "
            "Name it: tremaux robot virtual SKETCH --config CONFIG"
        )
    emulated = bool(firmware or model)
    device = virtual_device(config, emulated, cell_time, pace, lambda why: warn(f"warning: {why}"))
    port = VirtualPort(device, use_socket=use_socket, stay=stay)
    _take_requests(port)
    say(port.url)
    words = [*filter(None, [config_file]), "--port", port.url, *["--maze", str(maze)] * bool(maze)]
    warn(f"Drive it from another terminal: {command('tremaux', 'run', *words)}")
    warn("Enter puts it back at the start, r and Enter reboots it, Ctrl-C ends.")
    with suppress(KeyboardInterrupt):  # being stopped is how a server ends well
        port.serve()


def _configure(
    file: str | None, flags: dict[str, object], settings: list[str], reading: ReadKeywords
) -> Config:
    sections = read_sections(file) if file else {}
    kind = kind_of(sections["robot"].mapping()) if "robot" in sections else None
    if kind == "text" and (flags["--robot"] or flags["--firmware"]):
        raise InputError(f"{file} has a text robot, which --robot and --firmware would replace.")
    if kind in ON_A_PORT:
        set_value(sections, "robot.port", Node("virtual", Source("tremaux robot virtual")))
    if flags["--firmware"] or (kind not in ON_A_PORT and (flags["--model"] or flags["PROGRAM"])):
        set_value(sections, "robot.kind", Node("physics", Source("--model")))
    set_flags(sections, flags, _PROGRAM_FLAGS)
    robot_flags = {name: flags[name] for name in ("--maze", "--robot", "--model", "--firmware")}
    config = load_config(sections, robot_flags, settings, demo=True, reading=reading)
    refuse_unused(settings, HONOURED["robot virtual"], "robot virtual")
    return config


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
