# mypy: ignore-errors
"""`suppress`."""


class suppress:
    def __init__(self, *kinds):
        self._kinds = kinds

    def __enter__(self):
        pass

    def __exit__(self, kind, error, traceback):
        return isinstance(error, self._kinds)
