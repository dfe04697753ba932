"""What runs in the program's own process. It imports nothing of Tremaux.

`machine`, `rp2`, `system` and all that they import keep to the Python that MicroPython has, so
that the tests can run them under the real interpreter. The rest make CPython pass for it.
"""
