# mypy: ignore-errors
"""Getters of one attribute or item."""


def attrgetter(name):
    return lambda value: getattr(value, name)


def itemgetter(*keys):
    return lambda value: value[keys[0]] if len(keys) == 1 else tuple(value[key] for key in keys)
