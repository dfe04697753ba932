from contextlib import closing
from textwrap import dedent

import pytest

from tests.firmware_bridge.firmware.bench import corridor, described
from tremaux.programs.kinds import open_program
from tremaux.runtime.referee import Referee
from tremaux.sim.physics.model import Model

GEMINI = """
from machine import *
import utime as time
motors = [PWM(Pin(pin), freq=20000, duty_u16=0) for pin in (3, 5)]
Pin(2, Pin.OUT, value=0), Pin(4, Pin.OUT, value=0)
def go(duty):
    for motor in motors:
        motor.duty_u16(duty)
"""


@pytest.fixture
def run(tmp_path):
    def run(code, model="gemini", seconds=3, actions=(), files=None):
        prelude = GEMINI if model == "gemini" else ""
        for name, text in {"main.py": prelude + dedent(code), **(files or {})}.items():
            (tmp_path / name).parent.mkdir(exist_ok=True, parents=True)
            (tmp_path / name).write_text(dedent(text))
        changes = {"base": model} if isinstance(model, str) else model
        run.model = Model(corridor(4), described(**changes), seed=1)
        with closing(open_program(tmp_path, run.model)) as program:
            return Referee(run.model, program, seconds=seconds, actions=actions).run()

    return run
