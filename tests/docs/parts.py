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
        "These are the `kind`s for a [description](description-keys.md)'s `sensors`. Write a pin as"
        " `6`, `D6`, `A0`, `GP2`, `GPIO21` or `PA0`. Figures are from datasheets, but the least "
        "ranges and the `switch`'s are our estimates. Interrupt pins and bit-banged buses are not "
        "modelled."
    )
    yield "## Shared keys"
    yield keys(Part)
    yield "A part on I2C or SPI has that bus's keys:"
    yield bullets(
        [
            ("`address`", summary(field_docs(I2cPart)["address"])),
            *key_entries(I2cPart, _names(Part)),
            *key_entries(SpiPart, _names(Part)),
        ]
    )
    left = dict(sorted(shipped_parts().items()))
    for title, base in GROUPS.items():
        group = {kind: left.pop(kind) for kind in list(left) if issubclass(left[kind], base)}
        yield f"## {title}"
        yield "\n".join(_entries(group))
        yield from _group_keys(base)
    yield "## Motor drivers"
    yield class_summary(Motor)
    yield keys(Motor)


def _names(kind):
    return [key.name for key in dataclasses.fields(kind)]


def _group_keys(base):
    if base is Beam:  # each kind has its own defaults
        yield "Wall sensors share these keys, but an `infrared` has only the first three:"
        own, docs = _names(RangeFinder)[len(_names(Part)) :], field_docs(RangeFinder)
        yield bullets((f"`{name}`", summary(docs.get(name))) for name in own)
    elif base is Gyro:
        yield f"{class_summary(base)} Gyros share this key:"
        yield keys(base, _names(Part))


def _entries(group):
    kinds, owners = {}, {}
    for kind, part in group.items():
        own = key_entries(part, [*_shared_names(part), *_bare_pins(part)])
        like = next((owners[entry] for entry in own if entry in owners), None)
        meaning = _meaning(part) + (f" It has the keys of `{like}` too." if like else "")
        new = [entry for entry in own if entry not in owners]
        kinds.setdefault((meaning, bullets(new, "  ")), []).append(kind)
        owners |= dict.fromkeys(new, kind)
    for (meaning, own_keys), names in kinds.items():
        yield f"- {code(names)}: {meaning}\n{own_keys}".rstrip()


def _meaning(part):
    """A part with no docstring has its file's, or else that of the part that it varies."""
    is_namesake = part.__module__.endswith(f".{part.kind}")
    of_file = summary(inspect.getmodule(part).__doc__) if is_namesake else ""
    described = class_summary(part) or of_file or class_summary(part.__base__)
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
