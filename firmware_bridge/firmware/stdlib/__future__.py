# mypy: ignore-errors
"""MicroPython never evaluates an annotation."""

annotations = None
