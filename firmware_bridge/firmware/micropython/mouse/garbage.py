"""Collects garbage in about half of the usual time, which is time without steering.

MicroPython's collector has room for 64 objects that it has found and not yet looked into. If it
finds more, it reads the whole heap a second time. Coming upon a contest's modules in no order, it
always does. It starts from the globals of whatever called it, so these lead it to each module after
those that it imports. Keep them free of anything else.
"""

import gc

_chain: object = None


def visit_first(modules: "list[object]") -> None:
    global _chain
    _chain = None
    for module in reversed(modules):
        _chain = _chain, module  # the collector takes the last item first


def collect() -> None:
    gc.collect()
