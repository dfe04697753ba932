"""What an operator does to a simulated robot, and when."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from math import inf, radians, sin, tau
from typing import TYPE_CHECKING, Literal

from tremaux.robot.errors import InputError, suggest

if TYPE_CHECKING:  # every config imports this module, and these two are slow to import
    from tremaux.robot.description import RobotDescription
    from tremaux.sim.physics.model import Model

PRESS_AT_S = 1.0
"""When the button is pressed, unless the actions press it."""
_VERBS = ("press", "set", "cover", "send", "place", "swing")
_SWING_STEP_S, _MAX_SWING_S = 0.004, 120
_BYTES_A_STEP = 8  # so that a line does not overrun a serial buffer


@dataclass(frozen=True, kw_only=True)
class Action:
    """Each action has one of `press`, `set`, `cover`, `send`, `place` and `swing`."""

    at_s: float = 0.0
    """When the action begins."""
    press: str | None = None
    """The button to press. With no `press`, the first button is held from 1.0 to 1.5 s."""
    set: str | None = None
    """The switch to set."""
    to: int = 1
    """The switch's setting."""
    cover: str | None = None
    """The wall sensor to hold a hand in front of."""
    mm: float = 25.0
    """How far off the hand is."""
    for_s: float = 0.5
    """How long a press, a hand or the swinging lasts."""
    send: str | None = None
    """A line of serial input.

    A line feed is added unless it has a line ending.
    """
    place: Literal["back_wall", "start"] | None = None
    """Slide the robot against the wall behind it, or put it on the start."""
    swing: float | None = None
    """The degrees to swing the robot by hand to each side.

    It swings to and fro about once a second.
    """

    def __post_init__(self) -> None:
        if sum(getattr(self, verb) is not None for verb in _VERBS) != 1:
            raise InputError(f"an action has exactly one of these keys: {', '.join(_VERBS)}.")
        for name in "at_s", "for_s", "mm", "to":
            if not 0 <= getattr(self, name) < inf:
                raise InputError(f"{name} must be 0 or more, not {getattr(self, name)!r}.")
        if self.swing is not None and not (0 < self.swing <= 180 and self.for_s <= _MAX_SWING_S):
            raise InputError(f"swing is up to 180 degrees, and for_s up to {_MAX_SWING_S}.")

    def check(self, description: "RobotDescription") -> None:
        from tremaux.sim.physics.model import parts_of

        parts = parts_of(description)
        for name, what, valid in (
            (self.press, "button", list(description.sensing("press"))),
            (self.set, "switch", [name for name, part in parts.items() if part.settings]),
            (self.cover, "wall sensor", list(description.sensing("walls"))),
        ):
            if name is not None and name not in valid:
                hint = suggest(name, valid) if valid else "It has none."
                raise InputError(f"the robot has no {what} named {name!r}. {hint}")
        if self.set and self.to > (most := parts[self.set].settings - 1):
            raise InputError(f"the switch {self.set} has settings 0 to {most}, not {self.to}.")


class Timetable:
    """Plays the actions on a model. If none of them is a press, it presses the first button."""

    def __init__(self, actions: Sequence[Action], model: "Model") -> None:
        self._model = model
        for action in actions:
            action.check(model.description)
        buttons = list(model.description.sensing("press"))
        self.presses_unasked = bool(buttons) and not any(action.press for action in actions)
        if self.presses_unasked:
            actions = [*actions, Action(at_s=PRESS_AT_S, press=buttons[0])]
        self._steps = sorted(
            (step for action in actions for step in self._steps_of(action)), key=lambda s: s[0]
        )
        self.restart()

    def restart(self) -> None:
        """Begin the list again from now."""
        self._began_s, self._next, self._unsent = self._model.seconds, 0, b""
        self.last_s = self._began_s + (self._steps[-1][0] if self._steps else 0.0)
        self.due_s = self._began_s
        """`play` has nothing to do before then."""

    def play(self) -> bytes:
        """Do what is due, and return the serial input for the next step."""
        steps, now_s = self._steps, self._model.seconds - self._began_s + 1e-9
        while self._next < len(steps) and steps[self._next][0] <= now_s:
            steps[self._next][1]()
            self._next += 1
        data, self._unsent = self._unsent[:_BYTES_A_STEP], self._unsent[_BYTES_A_STEP:]
        if not self._unsent:
            waiting = steps[self._next : self._next + 1]
            self.due_s = self._began_s + waiting[0][0] - 1e-9 if waiting else inf
        return data

    def _steps_of(self, action: Action) -> Iterator[tuple[float, Callable[[], None]]]:
        model, begin_s, end_s = self._model, action.at_s, action.at_s + action.for_s
        if action.press:
            yield begin_s, partial(model.inputs.__setitem__, action.press, 1)
            yield end_s, partial(model.inputs.__setitem__, action.press, 0)
        elif action.set:
            yield begin_s, partial(model.inputs.__setitem__, action.set, action.to)
        elif action.cover:
            yield begin_s, partial(model.cover, action.cover, action.mm)
            yield end_s, partial(model.cover, action.cover, None)
        elif action.send is not None:
            yield begin_s, partial(self._send, action.send)
        elif action.swing:
            steps, swings = max(1, round(action.for_s / _SWING_STEP_S)), max(1, round(action.for_s))
            angles = (
                radians(action.swing) * sin(tau * swings * n / steps) for n in range(steps + 1)
            )
            for n, (before, after) in enumerate(pairwise(angles)):
                yield begin_s + n * _SWING_STEP_S, partial(model.push, 0.0, after - before)
        elif action.place == "start":
            yield begin_s, partial(model.place, model.maze.start, model.maze.heading)
        else:
            yield begin_s, model.back_up

    def _send(self, line: str) -> None:
        self._unsent += (line if line.endswith(("\n", "\r")) else line + "\n").encode()
