"""Docstrings, values and dataclass fields as Markdown. A page is an iterable of blocks."""

import dataclasses
import re
import textwrap
from typing import Literal, get_args, get_origin, get_type_hints

from tests.config.schema import field_docs


def summary(doc):
    """A docstring's first paragraph. `help()` and the editor's schema have the rest."""
    return " ".join((doc or "").strip().split("\n\n")[0].split())


def class_summary(kind):
    """Not that of a base, nor the signature that a dataclass puts in place of none."""
    doc = vars(kind).get("__doc__") or ""
    return "" if doc.startswith(f"{kind.__name__}(") else summary(doc)


def code(names):
    return ", ".join(f"`{name}`" for name in names)


def listed(words, conjunction="and"):
    *others, last = words
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def code_list(names, conjunction="and"):
    return listed((f"`{name}`" for name in names), conjunction)


def bullets(entries, indent=""):
    """From pairs of a label and its meaning. Those with one meaning share a line."""
    labels = {}
    for label, meaning in entries:
        labels.setdefault(meaning, []).append(label)
    return "\n".join(
        f"{indent}- {', '.join(names)}: {meaning}".removesuffix(": ")
        for meaning, names in labels.items()
    )


def yaml_value(value):
    if isinstance(value, tuple):
        return f"[{', '.join(map(yaml_value, value))}]"
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:g}" if isinstance(value, float) else str(value).replace("\n", r'"\n"')


def choices(hint):
    if get_origin(hint) is Literal:
        return list(get_args(hint))
    return [choice for part in get_args(hint) for choice in choices(part)]


def key_label(kind, key):
    """The key, with its default and its choices."""
    default, options = key.default, choices(get_type_hints(kind)[key.name])
    if default == "auto":  # its docstring says what that means
        return f"`{key.name}`"
    values = [option for option in options if option != default]
    if isinstance(default, str | float | int | tuple) and default != ():
        values.insert(0, f"**{yaml_value(default)}**")
    required = "required" if default is key.default_factory is dataclasses.MISSING else ""
    note = ": ".join(filter(None, [required, ", ".join(values)]))
    return f"`{key.name}` ({note})" if note else f"`{key.name}`"


def key_entries(kind, without=()):
    docs = field_docs(kind)
    return [
        (key_label(kind, key), summary(docs.get(key.name)))
        for key in dataclasses.fields(kind)
        if key.init and key.name not in ("kind", "version", *without)
    ]


def keys(kind, without=()):
    return bullets(key_entries(kind, without))


def wrap(block):
    """At the source's width. Only a line that begins a list item stays a line of its own."""
    lines = []
    for line in block.split("\n"):
        item = line.lstrip().startswith("- ")
        hanging = " " * (line.index("- ") + 2) if item else ""
        # Short code stays whole, to be searched for.
        glued = re.sub(r"`[^`]*`|\[.*?\]", _glue, line)
        lines += textwrap.wrap(
            glued, 100, subsequent_indent=hanging, break_on_hyphens=False, break_long_words=False
        )
    return "\n".join(lines).replace("\0", " ")


def _glue(span):
    return span[0].replace(" ", "\0") if len(span[0]) < 60 else span[0]
