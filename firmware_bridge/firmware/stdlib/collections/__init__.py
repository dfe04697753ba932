# mypy: ignore-errors
"""The containers that MicroPython's own `collections` lacks, or has only in part."""

from ucollections import OrderedDict as OrderedDict
from ucollections import namedtuple as namedtuple


class _Mapping:
    """It wraps a dict, since a subclass of MicroPython's is never asked for a missing key."""

    def __getattr__(self, name):
        return getattr(self._items, name)

    def __getitem__(self, key):
        try:
            return self._items[key]
        except KeyError:
            return self.__missing__(key)

    def __setitem__(self, key, value):
        self._items[key] = value

    def __delitem__(self, key):
        del self._items[key]

    def __contains__(self, key):
        return key in self._items

    def __iter__(self):
        return iter(self._items)

    def __len__(self):
        return len(self._items)


class defaultdict(_Mapping):
    def __init__(self, default_factory=None, items=()):
        self.default_factory, self._items = default_factory, OrderedDict(items)

    def __missing__(self, key):
        if self.default_factory is None:
            raise KeyError(key)
        value = self._items[key] = self.default_factory()
        return value


class Counter(_Mapping):
    def __init__(self, items=()):
        self._items = OrderedDict()
        self.update(items)

    def __missing__(self, key):
        return 0

    def update(self, items):
        for key in items:
            self[key] += items[key] if hasattr(items, "keys") else 1

    def total(self):
        return sum(self.values())

    def most_common(self, count=None):
        ranked = sorted((-n, place, key) for place, (key, n) in enumerate(self.items()))
        return [(key, -n) for n, _, key in ranked[:count]]


class deque:
    def __init__(self, items=(), maxlen=None):
        self._items, self.maxlen = [], maxlen
        self.extend(items)

    def __getattr__(self, name):
        return getattr(self._items, name)

    def __getitem__(self, index):
        return self._items[index]

    def __iter__(self):
        return iter(self._items)

    def __len__(self):
        return len(self._items)

    def append(self, item):
        self._items.append(item)
        if self.maxlen is not None and len(self) > self.maxlen:
            self.popleft()

    def appendleft(self, item):
        self._items.insert(0, item)
        if self.maxlen is not None and len(self) > self.maxlen:
            self.pop()

    def extend(self, items):
        for item in items:
            self.append(item)

    def popleft(self):
        return self._items.pop(0)
