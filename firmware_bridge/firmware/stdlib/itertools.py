# mypy: ignore-errors
"""The commoner iterators."""


def chain(*parts):
    for part in parts:
        yield from part


def count(start=0, step=1):
    while True:
        yield start
        start += step


def cycle(items):
    items = list(items)
    while items:
        yield from items


def islice(items, *bounds):
    start, stop, step = ((0, bounds[0]) if len(bounds) == 1 else bounds[:2]) + (bounds[2:] or (1,))
    start = start or 0
    for place, item in zip(count() if stop is None else range(stop), items):  # noqa: B905
        if place >= start and (place - start) % step == 0:
            yield item


def pairwise(items):
    before = nothing = object()
    for item in items:
        if before is not nothing:
            yield before, item
        before = item


def product(*pools, repeat=1):
    pools = [tuple(pool) for pool in pools] * repeat
    if not pools:
        yield ()
        return
    for first in product(*pools[:-1]):
        for last in pools[-1]:
            yield first + (last,)  # noqa: RUF005


def repeat(item, times=None):
    for _ in count() if times is None else range(times):
        yield item
