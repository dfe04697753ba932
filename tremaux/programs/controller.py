"""A Python controller: a generator that reads sensors and yields the two wheels' duties."""

import io
import sys
from collections.abc import Callable, Generator, Iterator
from math import isnan
from typing import Any

from tremaux.robot.errors import ProgramError
from tremaux.sim.physics.model import Model

TICK_S = 0.01


class Senses:
    """The robot as a controller has it. It cannot tell where it is."""

    dt_s = TICK_S
    """How long each pair of duties holds."""

    def __init__(self, model: Model) -> None:
        self._model, self._began_s = model, model.seconds
        description = model.description
        self.sensors = tuple(description.sensors)
        """The names that `read` takes."""
        beams = {name: sensor for name, sensor in description.sensors.items() if sensor.has_beam}
        self._ranges = {n: s.spec.range_mm for n, s in beams.items() if s.spec.unit == "mm"}
        self._encoders = encoders = description.encoders
        self._last, self._counts = model.counts(), [0, 0]
        wheels = (encoders.left, encoders.right) if encoders else ()
        self._one_channel = [wheel.a is not None and wheel.b is None for wheel in wheels]
        self._must_count = any(self._one_channel)
        self._counts_were_read = False

    def read(self, name: str) -> float:
        """A sensor's latest reading. One that measures mm gives its range if it sees nothing."""
        value, range_mm = self._model.read(name), self._ranges.get(name)
        return range_mm if range_mm and value > range_mm else value

    def aim(self, name: str, deg: float) -> None:
        """Command the servo that turns a sensor: 0 to 180 degrees, from right to left."""
        self._model.aim(name, deg)

    @property
    def counts(self) -> tuple[int, int]:
        """The left and right encoders. One with a single channel counts up either way."""
        self._counts_were_read = True
        self._count()
        return self._counts[0], self._counts[1]

    @property
    def seconds(self) -> float:
        return round(self._model.seconds - self._began_s, 9)

    def _count(self) -> None:
        now, last = self._model.counts(), self._last
        for wheel, one_channel in enumerate(self._one_channel):
            if one_channel:
                self._counts[wheel] += 2 * abs(now[wheel] // 2 - last[wheel] // 2)
            else:
                self._counts[wheel] += now[wheel] - last[wheel]
        self._last = now

    def _tick(self, left: float, right: float) -> None:
        self._model.drive(left, right)
        self._model.step(self.dt_s)
        if self._must_count:
            self._count()


Control = Callable[[Senses], Iterator[tuple[float, float]]]


class Controller:
    """What it prints is its serial output."""

    def __init__(self, control: Control, model: Model) -> None:
        self._control, self._model = control, model
        self._printed = io.StringIO()
        self._duties: Iterator[Any] | None = None
        self.reset()

    def step(self, data: bytes = b"") -> bytes:
        stdout, sys.stdout = sys.stdout, self._printed
        try:
            duties = next(self._duties or self._start())
        except StopIteration:
            self.ended = True
        except ProgramError:
            raise
        except (Exception, SystemExit) as error:
            text = f"{type(error).__name__}: {error}" if str(error) else type(error).__name__
            failure = ProgramError(f"The controller raised {text.rstrip('.')}.")
            failure.printed = self._take_printed()
            raise failure from error
        else:
            self._senses._tick(*checked_duties(duties))
        finally:
            sys.stdout = stdout
        return self._take_printed() if self._printed.tell() else b""

    def reset(self) -> None:
        self.close()
        self.ended, self._senses = False, Senses(self._model)
        self._model.drive(0.0, 0.0)

    def warnings(self) -> list[str]:
        if self._senses._counts_were_read and not self._model.description.encoders:
            return ["the controller read robot.counts, which stays at 0: it has no encoders."]
        return []

    def close(self) -> None:
        duties, self._duties = self._duties, None
        if isinstance(duties, Generator):
            stdout, sys.stdout = sys.stdout, self._printed
            try:
                duties.close()
            except Exception:  # its clean-up cannot change how the run ended
                pass
            finally:
                sys.stdout = stdout

    def _start(self) -> Iterator[Any]:
        duties = self._control(self._senses)
        if not isinstance(duties, Iterator):
            raise ProgramError("The controller has no `yield`. It should yield the two duties.")
        self._duties = duties
        return duties

    def _take_printed(self) -> bytes:
        text = self._printed.getvalue()
        self._printed.seek(0)
        self._printed.truncate()
        return text.encode(errors="replace")


def checked_duties(duties: Any) -> tuple[float, float]:
    """Two numbers, clipped to what a motor can be given."""
    try:
        left, right = duties
        if -1 <= left <= 1 and -1 <= right <= 1:
            return float(left), float(right)
        if not (isnan(left) or isnan(right)):
            return float(max(-1.0, min(left, 1.0))), float(max(-1.0, min(right, 1.0)))
    except (TypeError, ValueError):
        pass
    raise ProgramError(
        f"The controller gave {repr(duties)[:60]}, and not the left and right duties: "
        "two numbers from -1 to 1, such as 0.5, 0.5."
    )
