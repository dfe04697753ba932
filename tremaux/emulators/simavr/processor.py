"""The simavr processor. Its child is `c/processor.c`."""

from pathlib import Path

from tremaux.emulators.simavr.builder import build_avr, is_machine_code
from tremaux.emulators.sketch.processor import SketchProcessor


class SimavrProcessor(SketchProcessor):
    build = staticmethod(build_avr)

    @classmethod
    def can_run(cls, path: Path) -> bool:
        return is_machine_code(path) or super().can_run(path)
