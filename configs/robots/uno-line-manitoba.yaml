# The same robot as uno-line, on that contest's floor.
# The contest is the Manitoba Robot Games.
version: 3
base: uno-line
cell_mm: 150
world: {kind: lines, line_mm: 18, line: black, finish: square, finish_mm: 100}
