version: 3
base: uno-line
world: {kind: lines, line_mm: 25, line: white, finish: square, finish_mm: 90}
measured:
  - {duty: 0.75, seconds: 1.2, forward_mm: 300}
motors: {shield: adafruit-v1, left: M1, right: M2}
sensors:
  bar:   {kind: line, at_mm: [60, 0], pitch_mm: 12, pins: [A0, A1, A2], output: rc, dark: low}
  mux:   {kind: tca9548a}
  front: {kind: vl53l1x, at_mm: [80, 0], via: {part: mux, channel: 2}}
