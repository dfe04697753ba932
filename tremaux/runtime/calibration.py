"""Calibrates a robot, and keeps its description in step with what is saved on it."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from tremaux.config.description_file import (
    changed_keys,
    is_shipped,
    write_description,
    yaml_lines,
)
from tremaux.config.descriptions import load_description
from tremaux.config.fill import locate
from tremaux.config.node import Node, Source
from tremaux.firmware_bridge.calibration.describe import fitted, rewired, why_not_described
from tremaux.firmware_bridge.calibration.rig import MiswiredError, Operator, Rig
from tremaux.firmware_bridge.calibration.steps import run_steps
from tremaux.robot.description import RobotDescription
from tremaux.robot.errors import InputError, RobotFault


class DescriptionFile:
    """The description that `--model` names. What cannot be written is kept, to be shown."""

    def __init__(self, name: str, operator: Operator) -> None:
        self._name, self._operator = name, operator
        self._stored = load_description(name, "--model")
        self._unwritten: dict[str, Any] = {}
        self.path: Path = locate(Node(name, Source("--model")), RobotDescription.SHIPPED_IN)
        self.is_shipped = is_shipped(self.path)
        self._refused = False

    @property
    def failed(self) -> bool:
        """Whether the owner's own file lacks something that was found."""
        return not self.is_shipped and (self._refused or bool(self._unwritten))

    def check(self, rig: Rig) -> None:
        if difference := why_not_described(self._stored, rig):
            raise InputError(
                f"this robot was not flashed from {self._name}: {difference}.\n"
                "Name its own description, or flash it from this one: see `tremaux robot firmware`."
            )

    def record(self, rig: Rig, step: str | None, saved: Mapping[str, int]) -> None:
        self.change(lambda description: fitted(description, rig, step, saved))

    def change(self, changed: Callable[[RobotDescription], RobotDescription]) -> bool:
        """Returns whether the file now says so."""
        with suppress(InputError):  # the owner may have edited it meanwhile, or be doing so
            self._stored = load_description(self._name, "--model")
        wanted = None
        try:
            wanted = changed(replace(self._stored, **self._unwritten))
            names = dict.fromkeys(keys[0] for keys in changed_keys(self._stored, wanted))
            self._unwritten = {name: getattr(wanted, name) for name in names}
            if self.is_shipped:
                return False
            write_description(self.path, wanted)
        except InputError as error:
            self._refused |= wanted is None
            self._operator.tell(f"  not written to {self._name}: {error}")
            return False
        if names:
            self._operator.tell(f"  wrote {', '.join(names)} to {self._name}")
        self._stored, self._unwritten = wanted, {}
        return True

    def show_unwritten(self) -> None:
        if not (lines := yaml_lines(self._stored, replace(self._stored, **self._unwritten))):
            return
        if self.is_shipped:
            lines = [f"version: {RobotDescription.VERSION}", f"base: {self.path.stem}", *lines]
            advice = f"{self._name} ships with Tremaux, and was not changed. Save this as your own"
        else:
            advice = f"Put these in {self._name} yourself"
        self._operator.tell("\n".join([f"\n{advice}:\n", *lines]))


def calibrate(
    rig: Rig, operator: Operator, steps: Iterable[str], file: DescriptionFile | None = None
) -> None:
    """Each step is saved on the robot, and then in the file, before the next begins."""
    try:
        for step in steps:
            saved: dict[str, int] = {}
            run_steps(rig, operator, [step], saved.update)
            if file and saved:
                file.record(rig, step, saved)
    except MiswiredError as fault:
        raise RobotFault(f"{fault}\n{_correct_wiring(fault, operator, file)}") from None


def _correct_wiring(fault: MiswiredError, operator: Operator, file: DescriptionFile | None) -> str:
    """Pins are built into the firmware, so this is as far as calibration can go."""
    by_hand = "Swap the plugs, or swap the pins in the description and flash it again."
    if file is None:
        return f"{by_hand}\nWith --model FILE, this command changes the description for you."
    # Were it flashed before the file's last change, this would swap the pins back.
    answers = (
        f"change the pins in {file.path.name}: the robot was flashed from that as it is now",
        "leave the description as it is",
    )
    if operator.choose(f"It seems that {fault}\nWhat now?", answers):
        return by_hand
    if not file.change(lambda description: rewired(description, fault.moves)):
        return by_hand
    return (
        f"{file.path.name} now has the pins as they are wired. Write the firmware again with "
        "`tremaux robot firmware`,\nflash it, and calibrate again."
    )
