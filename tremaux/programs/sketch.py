"""An Arduino sketch, or C written against `tremaux.h`, as a program on the model."""

from collections.abc import Sequence
from pathlib import Path

from tremaux.emulators.avr import MACHINE_CODE, build_avr
from tremaux.emulators.native import build_native
from tremaux.emulators.sketch_board import STEP_S, SketchBoard
from tremaux.programs.controller import Senses
from tremaux.robot.errors import InputError, ProgramError
from tremaux.sim.physics.circuit import Circuit
from tremaux.sim.physics.circuit.pins import Edge
from tremaux.sim.physics.model import Model

_SLOW_SENSORS_STEP_S = 0.004
"""Rangers take 12 ms or more for a reading, so the physics may take longer steps."""


def open_sketch(
    path: Path, model: Model, emulator: str = "native", libraries: Sequence[Path] = ()
) -> SketchBoard:
    """Machine code runs in simavr, whichever emulator is named."""
    needs_avr = emulator == "avr" or (path.suffix.lower() in MACHINE_CODE and path.is_file())
    build = (build_avr if needs_avr else build_native)(path, model.description.board, libraries)
    circuit = _BypassableCircuit(model)
    is_quick = any(sensor.kind == "infrared" for sensor in model.description.sensors.values())
    return SketchBoard(build, circuit, STEP_S if is_quick else _SLOW_SENSORS_STEP_S, circuit)


class _BypassableCircuit(Circuit):
    """Once a program drives the motors through `tremaux.h`, their pins no longer count."""

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._senses = Senses(model)
        self._duties: list[float] | None = None

    def drive(self, wheel: int, duty: float) -> None:
        if duty != duty:
            raise ProgramError("it gave tremaux_drive() a duty that is not a number")
        self._duties = self._duties or [0.0, 0.0]
        self.bypassed.update(("motors", "motors.left", "motors.right"))
        self._duties[wheel] = max(-1.0, min(duty, 1.0))

    def sense(self, name: str) -> float:
        self.bypassed.add(f"sensors.{name}")
        try:
            return self._senses.read(name)
        except (InputError, ProgramError) as error:
            raise ProgramError(str(error).rstrip(".")) from None

    def count(self, wheel: int) -> int:
        self.bypassed.add(("encoders.left", "encoders.right")[wheel])
        return self._senses.counts[wheel]

    def step(self, dt_s: float) -> list[Edge]:
        if self._duties is None:
            return super().step(dt_s)
        self.model.drive(*self._duties)
        self.model.step(dt_s)
        self.seconds += dt_s
        return []

    def reset(self) -> None:
        super().reset()
        self._senses, self._duties = Senses(self.model), self._duties and [0.0, 0.0]
