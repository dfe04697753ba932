"""The checks that a port makes of what it is called with, raising what it raises."""

from typing import Any

from .cpu import cpu
from .ports import port

_WHOLE = int, bool  # to MicroPython a bool is no int


def whole(number: Any) -> int:
    if not isinstance(number, _WHOLE):
        kind = type(number).__name__
        error = TypeError(f"can't convert {kind} to int")
        raise cpu.explain(error, "Use int() or //.") if kind == "float" else error
    if number >> 32 not in (0, -1):
        raise OverflowError("overflow converting long int to machine word")
    return number


def only(keywords: dict[str, Any], allowed: Any) -> None:
    for name in keywords:
        if name not in allowed:
            error = TypeError("extra keyword arguments given")
            raise cpu.explain(error, f"On the {cpu.board['title']} this call has no `{name}`.")


def one_of(id: Any, ids: Any, message: str) -> int:
    """The number of a timer or a bus."""
    if whole(id) not in ids:
        has = ", ".join(str(number) for number in ids)
        raise cpu.explain(ValueError(message), f"The {cpu.board['title']} has only: {has}.")
    return int(id)


def pin_number(pin: Any) -> int:
    number = port().pin_named(pin) if isinstance(pin, str) else getattr(pin, "_number", pin)
    if not (isinstance(number, int) and port().has_pin(number)):
        why = f"The description's board, the {cpu.board['title']}, has no pin {pin!r}."
        raise cpu.explain(ValueError("invalid pin"), why)
    return number


def bus_pin(pin: Any, bus: str, id: int, role: str) -> int:
    number, able = pin_number(pin), port().pins_for(bus, id, role)
    if able and number not in able:
        why = f"{bus}({id}) can have {role} only on pins {', '.join(str(n) for n in able)}."
        raise cpu.explain(ValueError(f"bad {role} pin"), why)
    return number
