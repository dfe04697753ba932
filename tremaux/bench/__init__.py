"""`tremaux bench`: many explorers on many mazes. See docs/reference/bench.md.

A batch's runs are numbered. The coordinator hands chunks of them to worker processes, and takes
the rows back in order, so that neither the results nor its memory depend on who ran what.
"""

TIMEOUT_S = 300
