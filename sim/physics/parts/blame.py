"""Tells the failure of a user's part from that of the program that was reading it."""

from typing import Any

from tremaux.robot.errors import PartFailed
from tremaux.sim.physics.parts.part import Part


def blame_part(error: BaseException) -> None:
    """Raise PartFailed if the error came from within a user's part."""
    if isinstance(error, PartFailed):
        raise error
    trace = error.__traceback__
    while trace:
        part: Any = trace.tb_frame.f_locals.get("self")
        is_mounted = isinstance(part, Part) and hasattr(part, "name")
        if is_mounted and not type(part).__module__.startswith("tremaux."):
            why = f"sensors.{part.name} raised {type(error).__name__}: {error}".rstrip(": .")
            raise PartFailed(f"{why}.") from error.with_traceback(trace)
        trace = trace.tb_next
