# One front sensor, and side beams that reach so far ahead that they land on the posts at rest.
# It reads its sides on the way into a cell, and otherwise turns to look at them.
version: 3
base: ukmarsbot
sensors:
  left_side:   {kind: infrared, at_mm: [50, 12], deg: 60, pin: A2, emitter: 12}
  front:       {kind: infrared, at_mm: [56, 0], deg: 0, pin: A1, emitter: 12}
  right_side:  {kind: infrared, at_mm: [50, -12], deg: -60, pin: A0, emitter: 12}
  button:      {kind: button, pin: A6, active: high}
  dip:
    kind: dip
    pin: A6
    levels: [660, 647, 630, 614, 590, 570, 545, 522, 461, 429, 385, 343, 271, 212, 128, 44]
  battery:     {kind: battery, pin: A7}
