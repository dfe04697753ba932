"""`tremaux tune`: searches for a program's best constants. See docs/reference/bench.md.

Each choice depends only on the seed and on the rows so far, which come in a fixed order. So any
number of workers gives the same answer, and a search resumes by reading its rows again.
"""

TRIALS_PER_NAME = 48
