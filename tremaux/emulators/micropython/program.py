"""The parent's end: it starts the program's process, and answers it from the circuit."""

import json
import os
import shutil
import sys
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from math import inf
from pathlib import Path
from typing import Any

from tremaux.emulators.board import EmulatedBoard
from tremaux.emulators.micropython.standin.processor import FULL, SERIAL
from tremaux.process.supervisor import Child, ChildEnded
from tremaux.robot.errors import InputError, ProgramError
from tremaux.sim.physics.circuit import BusHung, Circuit
from tremaux.sim.physics.model import Model

HUNG_S = 10.0
"""Of real time, in one call that takes no simulated time."""
_STARTING_S = 60.0
_SLICE_US, _SLICES_A_STEP = 2000, 5
_MAX_REBOOTS = 20
_FLASH_BYTES, _FLASH_FILES = 16 << 20, 5000
_BOOT = "import sys; sys.path.append(sys.argv[1]); from standin.interpreter import main; main()"


class MicroPythonProgram(EmulatedBoard):
    """It runs on a copy of the folder, so what it saves survives `reset` and nothing else.

    `command` replaces the interpreter. It is given the folder that holds `standin`.
    """

    def __init__(self, folder: Path, model: Model, command: Sequence[str] = ()) -> None:
        self.circuit, self.ended = Circuit(model), False
        self._command = [
            *(command or (sys.executable, "-BPS", "-c", _BOOT)),
            str(Path(__file__).parent),
        ]
        self._running = ExitStack()
        self._scratch = tempfile.TemporaryDirectory(prefix="tremaux-", ignore_cleanup_errors=True)
        self.flash = Path(self._scratch.name)
        self._warnings: dict[str, None] = {}
        self._printed = bytearray()
        self._now_us = self._reboots = self._edges_sent = 0
        self._closed = False
        try:
            _copy(folder, self.flash)
        except BaseException:
            self._scratch.cleanup()
            raise
        self._power_up()

    def step(self, data: bytes = b"") -> bytes:
        if self._closed:
            raise ProgramError("This program has been closed.")
        if self._child is None and not self.ended:
            self._start()
        if data:
            self._edges.append((self._now_us / 1e6, SERIAL, list(data)))
        for slices_left in reversed(range(_SLICES_A_STEP)):
            self._edges += self.circuit.step(_SLICE_US / 1e6)
            self._now_us += _SLICE_US
            if self.ended or self._child is None:
                self._edges.clear()
            elif self._now_us > self._reboot_us:
                self._reboot()
            elif self._now_us > self._wake_us or (
                self._edges and (self._prompt or not slices_left)
            ):
                self._reply(self._now_us)
                self._serve(HUNG_S)
        self.seconds = self._now_us / 1e6
        return self._take_printed()

    def reset(self) -> None:
        self._running.close()
        self.circuit.reset()
        self._power_up()

    def warnings(self) -> list[str]:
        return [*self._warnings, *self.circuit.warnings()]

    def close(self) -> None:
        self._closed = True
        self._running.close()
        self._scratch.cleanup()

    def _power_up(self) -> None:
        self._child: Child | None = None
        self._edges: list[tuple[float, int, object]] = []
        self._wake_us, self._reboot_us = 0, inf
        self.ended = self._prompt = False

    def _reboot(self) -> None:
        self._reboots += 1
        self._warnings["the board rebooted, by its watchdog or by machine.reset()."] = None
        if self._reboots > _MAX_REBOOTS:
            raise self._failure(f"The program rebooted its board {_MAX_REBOOTS} times.")
        self.reset()

    def _start(self) -> None:
        environment = {
            name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ
        }
        environment |= {k: v for k, v in os.environ.items() if k.endswith(("LIBRARY_PATH", "HOME"))}
        environment |= {"PYTHONHASHSEED": "0", "MALLOC_ARENA_MAX": "1"}
        try:
            child = Child(self._command, self.flash, env=environment)
        except OSError as error:
            raise ProgramError(f"The program's process could not start: {error}.") from None
        self._child = self._running.enter_context(child)
        child.send(json.dumps(self._board()).encode() + b"\n")
        self._serve(_STARTING_S)

    def _board(self) -> dict[str, object]:
        circuit, description = self.circuit, self.circuit.description
        pinout, bus = description.pinout, [w for w in description.wires() if w.owner == "i2c"]
        return {
            "name": description.board,
            "title": pinout.title,
            "pins": pinout.pins,
            "analog": pinout.analog,
            "labels": pinout.aliases | pinout.labels,
            "i2c": [wire.number for wire in bus],
            "sensed": circuit.analog_pins,
            "urgent": sorted(circuit.urgent),
            "inputs": list(circuit.inputs.items()),
            "now_us": self._now_us,
            "seed": circuit.model.seed,
            "rebooted": self._reboots > 0,
        }

    def _serve(self, patience_s: float) -> None:
        """Answer the program until it needs time to pass."""
        while True:
            outputs, (request, *arguments) = self._receive(patience_s)
            for output in outputs:
                self._take_output(*output)
            if request == "run":
                self._wake_us, self._prompt = arguments
                return
            if request == "end":
                self.ended = True
                self._running.close()
                return
            if request == "fail":
                raise self._failure(f"The program failed with {arguments[0]}")
            if request == "analog":
                self._reply(self.circuit.analog(arguments[0], arguments[1] / 1e6))
            else:
                self._reply(self._transfer(*arguments) if request == "i2c" else None)

    def _take_output(self, kind: str, what: Any, value: int = 0, at_us: int = 0) -> None:
        if kind == "write":
            self._edges += self.circuit.write(what, value / FULL, at_us / 1e6)
        elif kind == "mode":
            self._edges += self.circuit.mode(what, value, at_us / 1e6)
        elif kind == "read":
            self.circuit.note_read([what])
        elif kind == "print":
            self._printed += bytes(what)
        elif kind == "reboot":
            self._reboot_us = what
        else:
            self._warnings[what] = None

    def _transfer(self, kind: str, address: int, what: Any, at_us: int) -> object:
        bus, at_s = self.circuit.i2c, at_us / 1e6
        try:
            if kind == "present":
                return bus.present(address, at_s)
            if kind == "write":
                return bus.write(address, bytes(what), at_s)
            if kind == "fetch":
                pointer, what = what
                bus.write(address, bytes(pointer), at_s)
            data = bus.read(address, what, at_s)
        except BusHung:
            return "hung"
        return None if data is None else list(data)

    def _reply(self, answer: object) -> None:
        edges = [
            (round(at_s * 1e6), pin, level, order)
            for order, (at_s, pin, level) in enumerate(self._edges, self._edges_sent)
        ]
        self._edges_sent += len(edges)
        self._edges.clear()
        assert self._child
        self._child.send(json.dumps([answer, edges]).encode() + b"\n")

    def _receive(self, patience_s: float) -> Any:
        assert self._child
        try:
            with self._child.within(patience_s):
                line = self._child.receive_line()
        except ChildEnded as ended:
            hung = f"hung at {self._now_us / 1e6:.2f} s, in one call that did not return"
            raise self._failure(
                f"The program {hung if ended.ending.timed_out else ended}."
            ) from None
        try:
            return json.loads(line)
        except ValueError:
            raise self._failure(
                f"The program broke out of the simulation: {line[:80]!r}."
            ) from None

    def _failure(self, message: str) -> ProgramError:
        self.ended = True
        self._running.close()
        failure = ProgramError(message)
        failure.printed = self._take_printed()
        return failure

    def _take_printed(self) -> bytes:
        printed = bytes(self._printed)
        self._printed.clear()
        return printed


def _copy(folder: Path, flash: Path) -> None:
    """All but hidden files, Python's caches and virtual environments."""
    files = size = 0
    try:
        for here, folders, names in os.walk(folder):
            folders[:] = [
                name
                for name in folders
                if not (
                    name.startswith((".", "__pycache__")) or Path(here, name, "pyvenv.cfg").exists()
                )
            ]
            target = flash / Path(here).relative_to(folder)
            target.mkdir(exist_ok=True)
            for path in (Path(here, name) for name in names if not name.startswith(".")):
                # A photo or a model of the chassis was never on the board.
                if path.is_file() and (length := path.stat().st_size) <= _FLASH_BYTES // 8:
                    files, size = files + 1, size + length
                    if files > _FLASH_FILES or size > 8 * _FLASH_BYTES:
                        raise InputError(
                            f"{folder} holds far more than fits on a board. Give the folder that "
                            "you copy to it."
                        )
                    shutil.copyfile(path, target / path.name)
    except OSError as error:
        raise InputError(f"cannot read {error.filename or folder}: {error.strerror}.") from None
    if not (flash / "main.py").is_file():
        raise InputError(f"{folder} has no main.py that fits on a board.")
