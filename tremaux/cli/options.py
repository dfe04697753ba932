"""The arguments that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

ConfigFile = Annotated[
    str | None,
    Argument(metavar="[CONFIG]", help="A YAML file, or the name of an example that ships."),
]
MazeFile = Annotated[
    Path | None,
    Option("--maze", metavar="FILE", help="The maze; with --port, the layout on the table."),
]
ExplorerName = Annotated[
    str | None,
    Option("--explorer", metavar="NAME", help="A built-in one, or file.py:function."),
]
RobotKind = Annotated[str | None, Option("--robot", metavar="KIND", help="grid or physics.")]
PortUrl = Annotated[
    str | None, Option("--port", metavar="PORT", help="A real robot's device or pyserial URL.")
]
RequiredPort = Annotated[
    str, Option("--port", metavar="PORT", help="The robot's device or pyserial URL.")
]
Baud = Annotated[int, Option("--baud", min=1, metavar="RATE", help="The port's baud rate.")]
Settings = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Override a config key: mission.heading=east."),
]
LogFile = Annotated[
    Path | None, Option("--log", metavar="FILE", help="Write the run's events as they happen.")
]
HtmlFile = Annotated[
    Path | None, Option("--html", metavar="FILE", help="Save the run as a page that replays it.")
]
Live = Annotated[bool, Option("--live", help="Follow the run in a browser, and pause or stop it.")]
NoOpen = Annotated[bool, Option("--no-open", help="Print the address, and open no browser.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace output files that exist.")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]
