"""How a contest limits and scores a mouse. Each contest's figures are in configs/rules/."""

from dataclasses import dataclass
from typing import ClassVar

from tremaux.robot.errors import InputError

_MAX = 1_000_000


@dataclass(frozen=True, kw_only=True)
class Rules:
    """A run's score is its time plus what these keys add.

    The lowest score counts.
    """

    SHIPPED_IN: ClassVar[str] = "rules"

    version: int = 1
    time_limit_s: float
    """The time allowed in the maze."""
    max_runs: int | None = None
    """The runs allowed."""
    cell_mm: float | None = None
    """The contest's cell size.

    A grid robot's race is timed in it, unless the mission has a time model.
    """
    maze_time_divisor: float | None = None
    """The time before a run, divided by this, is added."""
    untouched_bonus_s: float = 0
    """Taken off every run before a touch."""
    touched_penalty_s: float = 0
    """Added to every run after a touch."""
    restart_penalty_s: float = 0
    """Added to the first run after a touch."""
    start_stop_s: float = 0
    """A run is timed only after this long a stop at the start.

    One that begins sooner still uses up an attempt.
    """
    carried_back: bool = False
    """In `sim`, a robot is carried back from the finish without a reset.

    It must have stopped there. It pays no penalty, and a run goes on if it passes the start.
    """

    def __post_init__(self) -> None:
        if self.version != 1:
            raise InputError(f"this Tremaux reads rules version 1, not {self.version!r}.")
        for name, value in vars(self).items():
            minimum = 0 if name.endswith(("bonus_s", "penalty_s", "stop_s", "carried_back")) else 1
            if value is not None and not minimum <= value <= _MAX:
                raise InputError(f"{name} must be from {minimum} to {_MAX:,}, not {value:g}.")

    def score(
        self, run_s: float, maze_s: float, touched: bool = False, restart: bool = False
    ) -> float:
        """`maze_s` is the clock as the run begins. A `restart` is the first run after a touch."""
        score = run_s + (maze_s / self.maze_time_divisor if self.maze_time_divisor else 0)
        score += self.touched_penalty_s if touched else -self.untouched_bonus_s
        return round(score + restart * self.restart_penalty_s, 6)
