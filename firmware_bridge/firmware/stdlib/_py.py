# mypy: ignore-errors
"""What the export calls in place of Python that MicroPython lacks, or does differently."""

from ucollections import OrderedDict, namedtuple


def ordered(items=(), **keywords):
    """MicroPython's dict forgets the order of its keys."""
    made = OrderedDict(items.items() if hasattr(items, "items") else items)
    made.update(keywords)
    return made


def stable_sorted(items, key=None, reverse=False):
    """MicroPython's sort does not keep ties in order."""
    items, sign = list(items), -1 if reverse else 1
    keys = [(key(item) if key else item, sign * place) for place, item in enumerate(items)]
    return [items[sign * place] for _, place in sorted(keys, reverse=reverse)]


def sort(items, **how):
    if isinstance(items, list):
        items[:] = stable_sorted(items, **how)
        return None
    return items.sort(**how)


def stepped(items, start, stop, step):
    """Only a list takes a slice with a step."""
    picked = list(items)[start:stop:step]
    return "".join(picked) if isinstance(items, str) else type(items)(picked)


def bit_length(number):
    return len(bin(abs(number))) - 2 if number else 0


def left_out(*_):
    """Stands for a part of Tremaux that only a host has a use for."""
    return ""


def named_tuple(name, fields):
    class Named(namedtuple(name, fields)):
        _fields = fields

        def _replace(self, **changes):
            return type(self)(*[changes.get(field, getattr(self, field)) for field in fields])

    return Named
