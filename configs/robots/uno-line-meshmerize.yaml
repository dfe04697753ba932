# The same robot as uno-line, on that contest's floor.
# The contest is Techfest Meshmerize.
version: 3
base: uno-line
cell_mm: 230            # the rules give none, so this is an estimate
world: {kind: lines, line_mm: 30, line: white, finish: square, finish_mm: 300}
