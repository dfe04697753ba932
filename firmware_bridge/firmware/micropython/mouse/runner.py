"""CURVE, PATH and RUN: corners without stopping, for a robot whose config.py has CURVES."""

from math import sqrt

from .curve import ACCEL, Curve
from .link import whole
from .motion import DRIVING
from .pilot import Pilot
from .tables import Fault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

# A motion is one byte. A turn to the right is one more than the same to the left.
_PIVOT_180, _PIVOT_90, _SMALL_90, _LONG_90, _TURN_180, _DIAGONAL_TURNS = 3, 4, 6, 8, 10, 12
_STRAIGHT, _DIAGONAL = 64, 128  # plus its half cells
_SEARCH_90 = _PIVOT_90  # a pivot needs no row of the table, so the search's turn has it
_MAX_MOTIONS = 1024
_LATE_MM = 6  # a curve can still be taken this far past its start
_HAND_OVER_S = 0.005  # the next stretch is given half a tick before this one ends
_SQUARE_RAD = 0.1


class Runner(Pilot):
    """`curves` is CURVES in config.py, and the rest is as for a Pilot."""

    def __init__(self, curves: "dict[str, Any] | None", *parts: "Any") -> None:
        super().__init__(*parts)
        self._curves, self._motions = curves or {}, b""

    def can_curve(self) -> bool:
        """The shapes were worked out for one size of cell."""
        return self._curves.get("cell_mm") == self._settings["cell_mm"]

    def curve(self, side: str, cells: str, speed: str) -> "Iterator[None]":
        """As `move`, but in a curve if it is still rolling in by a side that it saw open."""
        sign, count, speed_mm_s = self._parse(side, cells, speed)
        settings, motion = self._settings, self._motion
        last_mm = self._turn(_SEARCH_90)[0] + _LATE_MM - settings["cell_mm"] / 2
        if (
            count
            and abs(sign) == 1
            and self._walls[1 - sign] == "0"
            and motion.state == DRIVING
            and not self._under_way
            and self._pose.along_mm < last_mm
            and motion.speed_mm_s() < 1.2 * settings["search_mm_s"]
        ):
            return self._curve(sign, count, speed_mm_s)
        return self._move(sign, count, speed_mm_s, count > 1)

    def store(self, place: str, words: "list[str]") -> None:
        kept = self._motions[: whole(place, 0, len(self._motions))]
        if len(kept) + len(words) > _MAX_MOTIONS:
            raise ValueError(place)
        self._motions = kept + bytes([whole(word, 0, 255) for word in words])

    def run(self, count: str, speed: str) -> "Iterator[None]":
        motions = self._motions[: whole(count, 1, len(self._motions))]
        if not _join_up(motions):
            raise ValueError(count)
        max_mm_s = min(self._settings["top_mm_s"], self._curves["straight_mm_s"])
        return self._run(motions, min(whole(speed, 1, 9999), max_mm_s))

    def _curve(self, sign: int, cells: int, speed_mm_s: int) -> "Iterator[None]":
        yield from self._begin()
        turn_mm_s = min(self._turn(_SEARCH_90)[3], speed_mm_s)
        yield from self._drive_turn(
            _SEARCH_90 + (sign < 0), speed_mm_s, turn_mm_s, turn_mm_s, turn_mm_s
        )
        self._motion.move_origin(-self._settings["cell_mm"])  # cells are counted from the corner
        yield from self._drive(cells, speed_mm_s, cells > 1)

    def _run(self, motions: bytes, top_mm_s: int) -> "Iterator[None]":
        yield from self._begin()
        cell_mm, on_edge = self._settings["cell_mm"], False
        for place, code in enumerate(motions):
            if code >= _STRAIGHT:
                halves = code - _STRAIGHT + (not on_edge)
                self._motion.move_origin(halves // 2 * cell_mm)
                on_edge = not halves % 2
            elif code < _SMALL_90:
                if place:
                    yield from self._line_to(0, top_mm_s, 0)
                yield from self._pivot(2 if code == _PIVOT_180 else _sign(code))
            else:
                before_mm, _, after_mm, turn_mm_s = self._turn(code)
                turn_mm_s = min(turn_mm_s, top_mm_s)
                in_mm_s = self._max_mm_s(motions, place, -before_mm, turn_mm_s)
                out_mm_s = self._max_mm_s(motions, place + 1, after_mm, turn_mm_s)
                yield from self._drive_turn(code, top_mm_s, in_mm_s, turn_mm_s, out_mm_s)
                on_edge = code < _LONG_90
        # From the last passage on it is an ordinary move, which reads the cell's walls.
        last_mm = 0.6 * cell_mm
        last_mm_s = sqrt(2 * self._settings["accel_mm_s2"] * last_mm)
        yield from self._line_to(-last_mm, top_mm_s, last_mm_s)
        yield from self._drive(0, top_mm_s)

    def _turn(self, code: int) -> "tuple[float, float, float, float]":
        """The straight before the curve, the curve and the straight after, in mm, and its speed."""
        shape: tuple[float, float, float, float] = self._curves["turns"][(code - _PIVOT_90) // 2]
        return shape

    def _max_mm_s(self, motions: bytes, place: int, mm: float, limit_mm_s: float) -> float:
        """The fastest that it may go `mm` before a motion, and still slow for all that follow."""
        twice_accel, limit = 2 * self._settings["accel_mm_s2"], limit_mm_s * limit_mm_s
        while twice_accel * mm < limit:
            code = motions[place] if place < len(motions) else _PIVOT_180
            if code < _SMALL_90:
                return sqrt(twice_accel * mm)
            if code >= _STRAIGHT:
                mm += (code - _STRAIGHT) * self._settings["cell_mm"] / 2
            else:
                before_mm, curve_mm, after_mm, turn_mm_s = self._turn(code)
                limit = min(limit, turn_mm_s * turn_mm_s + twice_accel * (mm + before_mm))
                mm += before_mm + curve_mm * ACCEL + after_mm
            place += 1
        return sqrt(limit)

    def _drive_turn(
        self, code: int, line_mm_s: float, in_mm_s: float, turn_mm_s: float, out_mm_s: float
    ) -> "Iterator[None]":
        """Drive up to a turn and round it. The origin moves on halfway round."""
        motion, cell_mm, sign = self._motion, self._settings["cell_mm"], _sign(code)
        before_mm, curve_mm, _, _ = self._turn(code)
        from_centre, corners = code >= _LONG_90, 2 if code >= _TURN_180 else 1
        start_mm = before_mm if from_centre else before_mm - cell_mm / 2
        yield from self._line_to(start_mm, line_mm_s, in_mm_s)
        curve = Curve(start_mm, curve_mm, sign * corners)
        motion.follow(curve, turn_mm_s, out_mm_s)
        yield from self._follow_until(curve_mm / 2)
        motion.move_origin(from_centre * cell_mm)
        for _ in range(corners):
            self._face(sign)
            curve.face(sign)
            motion.move_origin(cell_mm)
        yield from self._follow_until(out_mm_s * _HAND_OVER_S)

    def _line_to(self, along_mm: float, top_mm_s: float, end_mm_s: float) -> "Iterator[None]":
        self._motion.drive_to(along_mm, top_mm_s, end_mm_s)
        yield from self._follow_until(end_mm_s * _HAND_OVER_S if end_mm_s else None)

    def _follow_until(self, left_mm: "float | None") -> "Iterator[None]":
        """Until that much is left, or else until it halts."""
        motion = self._motion
        while motion.state == DRIVING and (left_mm is None or motion.to_go_mm() > left_mm):
            if self._link.host_is_silent():  # there may be no centre to halt at
                motion.top_mm_s = 0
            is_square = not motion.curve and abs(self._pose.heading_rad) < _SQUARE_RAD
            if not (motion.top_mm_s or motion.speed_mm_s()):
                self._fail(Fault.UNHEARD)
            elif is_square and self.heading_for_obstacle():
                self._fail(Fault.OBSTACLE)
            yield


def _sign(code: int) -> int:
    return -1 if code % 2 else 1


def _join_up(motions: bytes) -> bool:
    """Whether it has these motions, and each begins where the last ends, from centre to centre."""
    on_edge = False
    for code in motions:
        if _STRAIGHT <= code < _DIAGONAL:
            on_edge ^= bool(code % 2)
        elif not _PIVOT_180 <= code < _DIAGONAL_TURNS or on_edge != (_SMALL_90 <= code < _LONG_90):
            return False
    return not on_edge
