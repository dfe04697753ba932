"""An encoder's edges, timed to the microsecond."""

from tremaux.sim.physics.parts.wiring import Edge


class EncoderOutput:
    """Going forward, B leads A. With `xor`, the first pin carries A xor B, as on a UKMARSBOT."""

    def __init__(self, a: int, b: int | None, xor: bool) -> None:
        self.a, self.b = a, b
        self._a_levels = (0, 1, 0, 1) if xor else (0, 0, 1, 1)
        self._was = self._count = 0
        self._began_s = self._dt_s = 0.0

    def move(self, count: int, began_s: float, dt_s: float) -> None:
        """It reaches `count` at a steady speed in this slice of time."""
        self._was, self._count, self._began_s, self._dt_s = self._count, count, began_s, dt_s

    def edges(self) -> list[Edge]:
        """Those of the slice. B comes first, so that an interrupt on A finds it settled."""
        steps, edges = abs(self._count - self._was), []
        way, a_levels = 1 if self._count > self._was else -1, self._a_levels
        for step in range(steps):
            at_s = self._began_s + (step + 0.5) / steps * self._dt_s
            was, phase = (self._was + way * step) & 3, (self._was + way * (step + 1)) & 3
            if self.b is not None and (phase in (1, 2)) != (was in (1, 2)):
                edges.append((at_s, self.b, int(phase in (1, 2))))
            if a_levels[phase] != a_levels[was]:
                edges.append((at_s, self.a, a_levels[phase]))
        return edges

    def level(self, pin: int, at_s: float) -> int:
        share = min(max((at_s - self._began_s) / self._dt_s, 0), 1) if self._dt_s else 1
        phase = (self._was + round((self._count - self._was) * share)) & 3
        return self._a_levels[phase] if pin == self.a else int(phase in (1, 2))
