"""Finds the motor figures with which the physics repeats an owner's measurements."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from math import degrees, hypot, inf

import numpy as np
from numpy.typing import NDArray

from tremaux.robot.description import RobotDescription, WorldKeys
from tremaux.robot.description.description import RANGES
from tremaux.robot.description.measured import FITTED_KEYS, Measurement
from tremaux.robot.errors import InputError
from tremaux.sim.maze import Maze
from tremaux.sim.physics.model import Model

_MAX_MEASUREMENTS, _MAX_SECONDS = 16, 60
_CLOSE = 0.02
"""A tape and a watch are no better than this, so a closer fit would only follow their errors."""
_MAX_ERROR = 0.1
_SPIN_RATIOS = (0.1, 2.5)
"""Of `spin_mm_s_v` to `motor_mm_s_v`: from tracks that scrub, to a `track_mm` that is well out."""
_PULL = (0.0, 1e-3, 0.01, 0.01)
"""How firmly the speed, that ratio, the friction and the lag each keep to the description's."""
_STEP_S, _FLOOR_MM = 0.01, 1000.0


@dataclass(frozen=True)
class Fit:
    measurements: tuple[Measurement, ...]
    before: RobotDescription
    figures: dict[str, float]
    """The description's keys that were fitted."""
    amounts: tuple[float, ...]
    """What the fitted robot does in each measurement."""

    @property
    def errors(self) -> list[float]:
        return list(map(_error, self.measurements, self.amounts))

    @property
    def worst(self) -> float:
        return max(map(abs, self.errors))


def fit_motors(description: RobotDescription, measurements: tuple[Measurement, ...]) -> Fit:
    """Raises InputError, naming them, for measurements that no motor figures can give."""
    if len(measurements) > _MAX_MEASUREMENTS or sum(m.seconds for m in measurements) > _MAX_SECONDS:
        raise InputError(
            f"give at most {_MAX_MEASUREMENTS} measurements, of {_MAX_SECONDS} s in all."
        )
    fit = _best_fit(description, measurements)
    if fit.worst > _MAX_ERROR:
        raise InputError(_objection(fit))
    return fit


def _perform(description: RobotDescription, measurement: Measurement) -> float:
    """How far the robot truly goes or turns in that move, on an open floor."""
    bare = replace(description, world=WorldKeys(), cell_mm=_FLOOR_MM, sensors={})
    model, middle_mm = Model(Maze.from_walls([[15]]), bare), _FLOOR_MM / 2
    began_rad, path_mm, until_s = model.angle_rad, 0.0, measurement.seconds
    model.drive(*measurement.duties)
    while model.powered or model.speed_mm_s:
        model.x_mm = model.y_mm = middle_mm  # so that it never reaches a wall
        model.step(min(_STEP_S, until_s - model.seconds))
        path_mm += hypot(model.x_mm - middle_mm, model.y_mm - middle_mm)
        if model.seconds > until_s - 1e-9:
            if not model.powered:
                break  # with no friction it would coast for ever
            model.drive(*((0.0, 0.0) if measurement.stop == "brake" else (None, None)))
            until_s += 5.0
    return abs(degrees(model.angle_rad - began_rad)) if measurement.is_spin else path_mm


def _error(measurement: Measurement, amount: float) -> float:
    return amount / measurement.amount - 1 if measurement.amount else min(amount, 1.0)


@lru_cache(maxsize=16)
def _best_fit(description: RobotDescription, measurements: tuple[Measurement, ...]) -> Fit:
    """Changes the speeds alone if that is enough; else the friction too; else the lag too."""
    start = description.changed(**_dead_band(description, measurements))
    moves = [measurement for measurement in measurements if measurement.amount]
    spare = len(moves) - len({move.is_spin for move in moves})
    for count in (2, 3, 4)[: 1 + spare]:  # never more figures than moves
        robot = _least_squares(start, moves, count)
        # Both speeds are given, since a `spin_mm_s_v` that is left out follows the other.
        changed = [key for key in FITTED_KEYS if vars(robot)[key] != vars(description)[key]]
        figures = {key: float(f"{vars(robot)[key]:.4g}") for key in [*FITTED_KEYS[:2], *changed]}
        amounts = tuple(_perform(description.changed(**figures), m) for m in measurements)
        if (fit := Fit(measurements, description, figures, amounts)).worst <= _CLOSE:
            break
    return fit


def _volts(d: RobotDescription, measurement: Measurement) -> float:
    """What the harder-driven motor gets."""
    duties = [abs(duty) for duty in measurement.duties]
    return max(duties) * (d.battery_v * (1 - d.battery_sag * sum(duties) / 2) - d.driver_drop_v)


def _allowed(key: str, figure: float) -> float:
    """The nearest figure that a description may have."""
    low, high = RANGES[key]
    return float(min(max(figure, low), high))


def _dead_band(d: RobotDescription, measurements: Sequence[Measurement]) -> dict[str, float]:
    """Any change that lets the wheels start in each move, and in none where the robot stood."""
    uneven = abs(d.flaws.motor_mismatch) / 2
    stands_v = max((_volts(d, m) * (1 + uneven) for m in measurements if not m.amount), default=0)
    moves_v = min((_volts(d, m) * (1 - uneven) for m in measurements if m.amount), default=inf)
    start_v = max(d.start_v, d.friction_v)
    if stands_v <= start_v < 0.95 * moves_v or moves_v <= 0:
        return {}
    wanted_v = 1.05 * stands_v if start_v < stands_v else 0.8 * moves_v
    if not stands_v < wanted_v < moves_v:
        wanted_v = (stands_v + moves_v) / 2
    share = wanted_v / start_v if wanted_v < start_v else 1
    return {"start_v": _allowed("start_v", wanted_v), "friction_v": d.friction_v * share}


def _least_squares(d: RobotDescription, moves: list[Measurement], count: int) -> RobotDescription:
    """Gauss-Newton on the logarithms of the first `count` of the figures that `_PULL` names."""
    if not moves:
        return d
    max_friction_v = _allowed("friction_v", 0.9 * max(min(_volts(d, m) for m in moves), 0.1))
    start = np.array([d.motor_mm_s_v, d.spin_mm_s_v / d.motor_mm_s_v, d.friction_v, d.motor_lag_s])
    if count > 2:
        start[2] = max(start[2], 0.05)
    base = np.maximum(start[:count], 1e-9)
    ranges = RANGES["motor_mm_s_v"], _SPIN_RATIOS, (0.01, max_friction_v), RANGES["motor_lag_s"]
    low, high = np.log(np.array(ranges[:count]).T / base)
    if len({move.is_spin for move in moves}) == 1:
        low[1] = high[1] = 0.0

    def robot(x: NDArray[np.float64]) -> RobotDescription:
        speed, ratio, friction_v, lag_s = (start * np.exp([*x, 0, 0][:4])).tolist()
        figures = {
            "motor_mm_s_v": speed,
            "spin_mm_s_v": speed * ratio,
            "friction_v": friction_v,
            "motor_lag_s": lag_s,
            "spin_lag_s": d.spin_lag_s * (lag_s / d.motor_lag_s),
        }
        return d.changed(**{key: _allowed(key, figure) for key, figure in figures.items()})

    def residuals(x: NDArray[np.float64]) -> NDArray[np.float64]:
        tried = robot(x)
        misses = [np.log(max(_perform(tried, m), 1e-3) / m.amount) for m in moves]
        return np.concatenate([misses, x * _PULL[:count]])

    x = np.clip(np.zeros(count), low, high)
    now = residuals(x)
    for _ in range(12):
        slopes = np.array([(now - residuals(x - nudge)) / 0.02 for nudge in 0.02 * np.eye(count)]).T
        downhill = -slopes.T @ now
        slopes[:, ((x <= low) & (downhill < 0)) | ((x >= high) & (downhill > 0))] = 0
        step = np.linalg.lstsq(slopes, -now, rcond=None)[0]
        step /= max(1.0, *np.abs(step))
        for share in 1, 0.5, 0.2:
            then = residuals(tried := np.clip(x + share * step, low, high))
            if then @ then < 0.999 * (now @ now) - 1e-8:
                x, now = tried, then
                break
        else:
            break
    return robot(x)


def _objection(fit: Fit) -> str:
    """Names the fewest measurements that cannot be true, starting from the worst fitted."""
    d, numbers = fit.before, range(len(fit.measurements))
    worst, *others = sorted(numbers, key=lambda index: -abs(fit.errors[index]))

    def named(*indices: int) -> str:
        return " and ".join(f"number {i + 1} ({fit.measurements[i]})" for i in sorted(indices))

    def refit(*indices: int) -> Fit:
        return _best_fit(d, tuple(fit.measurements[index] for index in indices))

    for index in worst, *others:
        if (alone := refit(index)).worst > _MAX_ERROR:
            return (
                f"no motor could give {named(index)}. The nearest that this robot can do is "
                f"{alone.measurements[0].with_unit(alone.amounts[0])}. Check its units, and "
                "battery_v, driver_drop_v and tyre_friction."
            )
    pair = next(((worst, i) for i in others if refit(worst, i).worst > _MAX_ERROR), None)
    indices = pair or tuple(numbers)
    mixed = len({fit.measurements[index].is_spin for index in indices}) > 1
    return (
        f"{named(*indices)} contradict each other: no one robot comes within {_MAX_ERROR:.0%} of "
        f"them. Measure them again on the same battery{', and check track_mm' * mixed}."
    )
