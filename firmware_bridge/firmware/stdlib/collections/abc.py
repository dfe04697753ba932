# mypy: ignore-errors
"""Each name is the types that `isinstance` should accept for it."""

Generator = type(_ for _ in ())
Iterator = Generator, type(iter([])), enumerate, filter, map, zip
Sequence = list, tuple, str, range
Mapping, Set, KeysView = dict, (set, frozenset), type({}.keys())
Collection = Container = Sequence + Set + (Mapping, KeysView)
Iterable = Collection + Iterator
Callable = Hashable = object
