# mypy: ignore-errors
"""`partial`, `reduce` and the caches."""


class partial:
    def __init__(self, func, *args, **keywords):
        self.func, self.args, self.keywords = func, args, keywords

    def __call__(self, *args, **keywords):
        merged = dict(self.keywords)
        merged.update(keywords)
        return self.func(*(self.args + args), **merged)


def reduce(function, items, *first):
    items = iter(items)
    value = first[0] if first else next(items)
    for item in items:
        value = function(value, item)
    return value


def lru_cache(maxsize=128):
    """A full cache is emptied."""
    if callable(maxsize):
        return lru_cache()(maxsize)

    def decorate(function):
        results = {}

        def cached(*args, **keywords):
            key = args, tuple(keywords.items())
            if key not in results:
                if len(results) == maxsize:
                    results.clear()
                results[key] = function(*args, **keywords)
            return results[key]

        return cached

    return decorate


def cache(function):
    return lru_cache(None)(function)


def cached_property(method):
    name = "_cached_" + str(id(method))

    def get(self):
        if not hasattr(self, name):
            setattr(self, name, method(self))
        return getattr(self, name)

    return property(get)
