"""The one place that wires a run, race or sim, for the command, the editor, bench and Python.

`execute` takes a Job, which says what to run, and a Session, which holds its outputs.
"""
