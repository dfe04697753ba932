"""The one place that wires a run, whether the command, the editor, bench or Python asks for it.

`execute` takes a Job, which says what to run, and a Session, which says who sees it.
"""
