"""A trained policy as an explorer."""

from collections.abc import Callable, Iterator
from functools import partial
from inspect import signature
from reprlib import repr as brief_repr
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from tremaux.gym.senses import Observation, Senses, open_sides
from tremaux.robot.compass import Side
from tremaux.robot.errors import InputError
from tremaux.robot.mouse import Explorer, Mouse

Policy = Callable[[Observation], ArrayLike]


class Model(Protocol):
    def predict(self, *args: Any, **kwargs: Any) -> Any: ...


def as_explorer(policy: Policy | Model) -> Explorer:
    """A policy of `Maze-v0` as an explorer, which never drives at a wall.

    If the policy returns four scores, the open side with the highest is taken. If it returns an
    action and that side is a wall, the open side with the fewest marks is taken instead. A
    Stable-Baselines3 model is asked for its likeliest action, so that its runs replay.
    """
    if hasattr(policy, "predict") and "deterministic" in signature(policy.predict).parameters:
        masked = "action_masks" in signature(policy.predict).parameters
        policy = partial(_predict, policy, masked)
    if not callable(policy):
        raise InputError(
            f"as_explorer needs a function of one observation, not {brief_repr(policy)}."
        )
    return partial(follow_policy, policy=policy)  # unlike a closure, this can be pickled


def _predict(model: Model, masked: bool, observation: Observation) -> Any:
    masks = {"action_masks": open_sides(observation).astype(bool)} if masked else {}
    return model.predict(observation, deterministic=True, **masks)[0]


def follow_policy(mouse: Mouse, policy: Policy) -> Iterator[Side]:
    senses = Senses()
    while True:
        observation = senses.observe(mouse.cell, mouse.heading, mouse.walls, mouse.goals)
        marks = observation[4:8].tolist()
        side = _choose(policy(observation), mouse.exits, marks)
        senses.walk(mouse.cell, mouse.heading, side)
        yield side


def _choose(answer: ArrayLike, exits: tuple[Side, ...], marks: list[int]) -> Side:
    try:
        values = np.asarray(answer, dtype=float).ravel()
    except (TypeError, ValueError):
        values = np.empty(0)
    if values.size == 4 and not np.isnan(values).any():
        return max(exits, key=lambda side: values[side])
    if values.size == 1 and values[0] in range(4):
        side = Side(int(values[0]))
        return side if side in exits else min(exits, key=lambda side: marks[side])
    raise InputError(f"a policy returns an action from 0 to 3 or four scores, not {answer!r:.80}")
