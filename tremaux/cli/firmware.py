"""`tremaux robot firmware`: write out a folder to flash."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from tremaux.terminal.console import say

_UPLOAD = (
    "Open {main} in the Arduino IDE, choose your board and port, and upload.\n"
    "     If a Nano will not upload, try the processor 'ATmega328P (Old Bootloader)'."
)
_NEXT = {
    "ukmarsbot": ("Check the pins and the sensor board in {folder}/config.h.", _UPLOAD),
    "micropython": (
        "Put your pins in {folder}/config.py.",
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
            help="ukmarsbot (an Arduino sketch), micropython (for a Pico or the like), "
            "or skeleton (a sketch to fill in for any other robot).",
        ),
    ],
    folder: Annotated[
        Path | None, Argument(metavar="[FOLDER]", help="Where to write it. Default: ./KIND.")
    ] = None,
) -> None:
    """Write out firmware, ready for the Arduino IDE or a MicroPython board."""
    from tremaux.firmware_bridge.firmware.export import write_firmware

    kind = kind.lower()
    folder = folder or Path(kind)
    paths = write_firmware(kind, folder)
    main = next((path for path in paths if path.suffix == ".ino"), None)
    say(f"Wrote {len(paths)} files to {folder}. Next:")
    steps = [*_NEXT[kind], "tremaux robot check --port PORT"]
    if kind != "skeleton":
        steps.append("tremaux robot calibrate --port PORT")
    for number, step in enumerate(steps, 1):
        say(f"  {number}. {step.format(folder=folder, main=main)}")
