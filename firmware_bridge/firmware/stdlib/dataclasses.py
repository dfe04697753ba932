# mypy: ignore-errors
"""Data classes. The export lists a class's fields in `_own_fields_`. Nothing is frozen."""

_MISSING = object()


class field:
    def __init__(self, default=_MISSING, default_factory=None, compare=True, **_):
        self.default, self.default_factory, self.compare = default, default_factory, compare


def _init(self, *args, **keywords):
    kind = type(self)
    for place, name in enumerate(kind._fields_):
        value = args[place] if place < len(args) else keywords.pop(name, _MISSING)
        if value is _MISSING:
            value = getattr(kind, name, _MISSING)
            if isinstance(value, field):
                value = value.default_factory() if value.default_factory else value.default
        if value is _MISSING:
            raise TypeError(kind.__name__ + " needs " + name)
        setattr(self, name, value)
    if keywords or len(args) > len(kind._fields_):
        raise TypeError(kind.__name__ + " takes only " + ", ".join(kind._fields_))
    if hasattr(self, "__post_init__"):
        self.__post_init__()


def _compared(self):
    kind = type(self)
    names = (n for n in kind._fields_ if getattr(getattr(kind, n, None), "compare", True))
    return tuple(getattr(self, name) for name in names)


def _repr(self):
    shown = [name + "=" + repr(getattr(self, name)) for name in self._fields_]
    return type(self).__name__ + "(" + ", ".join(shown) + ")"


def dataclass(kind=None, eq=True, order=False, **_):
    if kind is None:
        return lambda kind: dataclass(kind, eq, order)
    inherited = getattr(kind, "_fields_", ())
    kind._fields_ = inherited + tuple(n for n in kind._own_fields_ if n not in inherited)
    methods = {"__init__": _init, "__repr__": _repr}
    if eq:
        methods["__eq__"] = lambda a, b: type(a) is type(b) and _compared(a) == _compared(b)
        methods["__hash__"] = lambda self: hash(_compared(self))
    if order:
        methods["__lt__"] = lambda a, b: _compared(a) < _compared(b)
        methods["__le__"] = lambda a, b: _compared(a) <= _compared(b)
        methods["__gt__"] = lambda a, b: _compared(a) > _compared(b)
        methods["__ge__"] = lambda a, b: _compared(a) >= _compared(b)
    for name, method in methods.items():
        if not kind.__dict__.get(name):
            setattr(kind, name, method)
    return kind


def replace(old, **changes):
    for name in old._fields_:
        if name not in changes:
            changes[name] = getattr(old, name)
    return type(old)(**changes)
