"""The page of shipped parts and motor drivers, from their table."""

import dataclasses
import inspect

from tests.config.schema import field_docs
from tests.docs.markdown import bullets, class_summary, code, key_entries, keys, summary
from tremaux.parts import Beam, Gyro, I2cPart, Indicator, Part, RangeFinder, SpiPart, shipped_parts
from tremaux.robot.description import Motor, Pin

# A part is listed under the first of these that it is.
GROUPS = {"Wall sensors": Beam, "Gyros": Gyro, "Displays, lights and buzzers": Indicator}
GROUPS |= {"Other parts": Part}
SHARED = Part, I2cPart, SpiPart, RangeFinder, Gyro


def parts():
    yield "# Parts"
    yield (
        "Each entry under a [description](description-keys.md)'s `sensors` has a `kind` from this "
        "page. A pin is written as `6`, `D6`, `A0`, `GP2`, `GPIO21` or `PA0`. The figures are from "
        "datasheets, except the least ranges and those of the `switch`, which are our estimates. "
        "Interrupt pins, and buses that a sketch works with `digitalWrite`, are not modelled."
    )
    yield "## Shared keys"
    yield keys(Part)
    yield "A part on I2C or SPI has that bus's keys:"
    yield bullets(
        [
            ("`address`", field_docs(I2cPart)["address"]),
            *key_entries(I2cPart, _names(Part)),
            *key_entries(SpiPart, _names(Part)),
        ]
    )
    left = dict(sorted(shipped_parts().items()))
    for title, base in GROUPS.items():
        group = {kind: left.pop(kind) for kind in list(left) if issubclass(left[kind], base)}
        yield f"## {title}"
        yield from _group_keys(base)
        yield "\n".join(_entries(group))
    yield "## Motor drivers"
    yield class_summary(Motor)
    yield keys(Motor)


def _names(kind):
    return [key.name for key in dataclasses.fields(kind)]


def _group_keys(base):
    if base is Beam:  # each kind has its own defaults
        yield "These keys change a sensor's figures. An `infrared` has only the first three."
        own, docs = _names(RangeFinder)[len(_names(Part)) :], field_docs(RangeFinder)
        yield bullets((f"`{name}`", docs.get(name, "")) for name in own)
    elif base is not Part:
        yield class_summary(base)
        yield keys(base, _names(Part))


def _entries(group):
    kinds = {}
    for kind, part in group.items():
        kinds.setdefault((_meaning(part), _own_keys(part)), []).append(kind)
    for (meaning, own_keys), names in kinds.items():
        yield f"- {code(names)}: {meaning}\n{own_keys}".rstrip()


def _meaning(part):
    """A file that is named after a part says in its own docstring what the part is."""
    is_namesake = part.__module__.endswith(f".{part.kind}")
    described = next(text for text in map(class_summary, part.__mro__) if text)
    if is_namesake:
        described = f"{summary(inspect.getmodule(part).__doc__)} {class_summary(part)}".strip()
    return " ".join([described, *_figures(part)])


def _figures(part):
    if issubclass(part, Beam):
        made = part()  # which settles any figure that depends on another key
        near, period = getattr(made, "min_mm", 0), made.period_s
        every = f", every {1000 * period:g} ms" if period else ""
        yield f"It sees {near:g} to {made.range_mm:g} mm, ±{made.beam_deg:g}°{every}."
    wiring = [f"`{name}`" for name in _bare_pins(part)]
    wiring += [f"I2C 0x{part.address:02X}"] if issubclass(part, I2cPart) else []
    if wiring:
        yield f"Wiring: {', '.join(wiring)}{' or SPI' * issubclass(part, SpiPart)}."


def _shared_names(part):
    return {
        "address",
        *(n for base in (*SHARED, Beam) if issubclass(part, base) for n in _names(base)),
    }


def _bare_pins(part):
    """Those that need no explanation."""
    explained = _shared_names(part) | field_docs(part).keys()
    pins = (key.name for key in dataclasses.fields(part) if key.type == Pin | None)
    return [name for name in pins if name not in explained]


def _own_keys(part):
    return bullets(key_entries(part, [*_shared_names(part), *_bare_pins(part)]), "  ")
