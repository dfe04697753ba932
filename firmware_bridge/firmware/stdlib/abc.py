# mypy: ignore-errors
"""Abstract classes, unchecked."""


class ABC:
    pass


def abstractmethod(method):
    return method
