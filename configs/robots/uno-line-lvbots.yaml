# The same robot as uno-line, on that contest's floor.
# The contest is LVBots.
version: 3
base: uno-line
cell_mm: 152
world: {kind: lines, line_mm: 19, line: black, finish: disc, finish_mm: 102}
