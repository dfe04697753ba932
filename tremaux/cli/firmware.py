"""`tremaux robot firmware`: write out a folder to flash."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tremaux.terminal.console import say

_CHECK = "Check the pins in {folder}/config.h against your robot."
_UPLOAD = (
    "Open {main} in the Arduino IDE, choose your board and port, and upload.\n"
    "     If a Nano will not upload, try the processor 'ATmega328P (Old Bootloader)'."
)
_NEXT = {
    "arduino": (_CHECK, _UPLOAD),
    "ukmarsbot": (_CHECK, _UPLOAD),
    "micropython": (
        "Check the pins in {folder}/config.py against your robot.",
        "Copy its contents to the board with Thonny, or from inside it: mpremote cp -r . :",
        "Reset the board. To get its prompt back, hold the robot's button as it powers up.",
    ),
    "skeleton": ("Fill in the five functions at the top of {main}.", _UPLOAD),
}


def firmware(
    kind: Annotated[
        str,
        Argument(
            metavar="KIND",
            help="arduino (a sketch for any described robot), ukmarsbot (the same), micropython "
            "(for a Pico), or skeleton (a sketch to fill in for any other robot).",
        ),
    ],
    folder: Annotated[
        Path | None, Argument(metavar="[FOLDER]", help="Where to write it. Default: ./KIND.")
    ] = None,
    model: Annotated[
        str | None,
        Option(
            metavar="NAME|FILE", help="The robot's description. Default for a sketch: ukmarsbot."
        ),
    ] = None,
) -> None:
    """Write out firmware, ready for the Arduino IDE or a MicroPython board."""
    from tremaux.config.fill import load
    from tremaux.firmware_bridge.firmware.export import write_firmware
    from tremaux.robot.description import RobotDescription

    kind = kind.lower()
    folder = folder or Path(kind)
    description = load(RobotDescription, model, "--model") if model else None
    paths = write_firmware(kind, folder, description, Path(model or "ukmarsbot").stem)
    main = next((path for path in paths if path.suffix == ".ino"), None)
    say(f"Wrote {len(paths)} files to {folder}. Next:")
    steps = [*_NEXT[kind], "tremaux robot check --port PORT"]
    if kind != "skeleton":
        steps.append("tremaux robot calibrate --port PORT")
    for number, step in enumerate(steps, 1):
        say(f"  {number}. {step.format(folder=folder, main=main)}")
