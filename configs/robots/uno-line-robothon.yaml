# The same robot as uno-line, on that contest's floor.
# The contest is Robothon.
version: 3
base: uno-line
cell_mm: 152            # the least that the rules allow between junctions
world: {kind: lines, line_mm: 6.35, line: black, finish: disc, finish_mm: 152, tee_mm: 51}
sensors:                # closer together, so that the thin line cannot hide between two
  bar:    {kind: line, at_mm: [60, 0], pitch_mm: 7, pins: [A0, A1, A2, A3, A4]}
  button: {kind: button, pin: 12}
