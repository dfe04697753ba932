"""mms's ten stats, kept and printed as it does."""

from array import array
from typing import Literal

Scoring = Literal["1.2.0", "1.1.0"]

SPANS = ("total", "current-run", "best-run")
MEASURES = ("distance", "turns", "effective-distance")
NAMES = (*(f"{span}-{measure}" for span in SPANS for measure in MEASURES), "score")
UNSOLVED_SCORE = 2000
RESET_PENALTY = 15
_DISTANCE, _TURNS, _EFFECTIVE = range(3)


class Stats:
    """A run opens on leaving the start, and closes on stopping at the goal or the start."""

    def __init__(self, scoring: Scoring = "1.2.0") -> None:
        self._in_cells = scoring == "1.1.0"
        # Arrays of C floats round each sum to 32 bits, as mms does.
        self._total = array("f", (0, 0, 0))
        self._current = array("f", (0, 0, 0))
        self._best: array[float] | None = None
        self._running = False
        self._penalty = 0

    def open_run(self) -> None:
        self._running = True
        self._current = array("f", (0, 0, 0))
        self._add(_EFFECTIVE, self._penalty)
        self._penalty = 0

    def add_move(self, asked_halves: int, travelled_halves: int) -> None:
        distance = travelled_halves / 2 if self._in_cells else asked_halves
        self._add(_DISTANCE, distance)
        self._add(_EFFECTIVE, distance if distance <= 2 else distance / 2 + 1)

    def add_turn(self) -> None:
        self._add(_TURNS, 1)

    def finish_run(self) -> bool:
        """The mouse has stopped at the goal. Returns whether this run is the new best."""
        self._running = False
        if self._best is None or _cost(self._current) < _cost(self._best):
            self._best = self._current[:]
            return True
        return False

    def abandon_run(self) -> None:
        self._running = False

    def reset(self) -> None:
        self._running = False
        self._penalty = RESET_PENALTY

    def text(self, name: str) -> str:
        """The reply to `getStat`."""
        if name == "score":
            if self._best is None:
                return str(UNSOLVED_SCORE)
            return f"{_single(_cost(self._best) + 0.1 * _cost(self._total)):g}"
        span, measure = divmod(NAMES.index(name), 3)
        values = (self._total, self._current, self._best)[span]
        text = "-1" if values is None else f"{values[measure]:g}"
        # mms reads its own text back as an integer, which fails once that has an exponent.
        return "-1" if "e" in text and measure != _EFFECTIVE else text

    def numbers(self) -> dict[str, float]:
        values = {name: float(self.text(name)) for name in NAMES}
        return {name: int(v) if v.is_integer() else v for name, v in values.items()}

    def _add(self, measure: int, amount: float) -> None:
        self._total[measure] += amount
        if self._running:
            self._current[measure] += amount


def _cost(run: "array[float]") -> float:
    return _single(run[_TURNS] + run[_EFFECTIVE])


def _single(value: float) -> float:
    return array("f", (value,))[0]
