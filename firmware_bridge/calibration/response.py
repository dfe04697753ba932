"""Fits a motor's response, a first-order lag less Coulomb friction, to pulses from rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tremaux.robot.errors import RobotFault

_LAGS_S = np.geomspace(0.02, 2, 240)
_MAX_MISFIT = 0.1


class Trial(NamedTuple):
    volts: float
    seconds: float
    mm: float


@dataclass(frozen=True)
class Response:
    mm_s_v: float
    lag_s: float
    friction_v: float

    def run_up_s(self, seconds: float) -> float:
        """In that time from rest, it goes as far as it would in this time at its steady speed."""
        return float(seconds - self.lag_s * (1 - np.exp(-seconds / self.lag_s)))


def fit_response(
    trials: Sequence[Trial], *, to_rest: bool = False, friction_v: float | None = None
) -> Response:
    """The least-squares fit. `to_rest` says that each distance includes braking afterwards."""
    volts, seconds, mm = np.array(trials).T
    frictions = np.arange(0.001, 0.95 * volts.min(), 0.005) if friction_v is None else [friction_v]
    friction, lag = np.array(frictions)[:, None, None], _LAGS_S[None, :, None]
    net, risen = volts - friction, 1 - np.exp(-seconds / lag)
    if to_rest:
        shapes = net * seconds - lag * friction * np.log1p(net * risen / friction)
    else:
        shapes = net * (seconds - lag * risen)
    shares = shapes / np.maximum(mm, 1)  # so that a short trial counts as much as a long one
    gains = shares.sum(-1) / (shares * shares).sum(-1)
    misfits = np.sqrt(((gains[..., None] * shares - 1) ** 2).mean(-1))
    row, column = np.unravel_index(misfits.argmin(), misfits.shape)
    if mm.min() < 1 or misfits[row, column] > _MAX_MISFIT:
        listed = ", ".join(f"{t.mm:.0f} mm at {t.volts:.1f} V for {t.seconds:g} s" for t in trials)
        raise RobotFault(
            f"the wheels went {listed}, which fits no free-running motor.\n"
            "Check that nothing rubs or is in its way, and that its cable hangs slack."
        )
    return Response(float(gains[row, column]), float(_LAGS_S[column]), float(frictions[row]))
