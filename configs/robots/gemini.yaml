# The UKMARS Gemini: a Pico, a DRV8833 and three infrared pairs.
# The pins, track, counts, speed, friction and battery are those of ukmars/gemini-code.
# The rest are our estimates.
version: 3
cell_mm: 180
wall_mm: 12

board: pico
motors:
  left:  {forward: 3, back: 2}
  right: {forward: 5, back: 4}
encoders:
  left:  {a: 8, b: 9}
  right: {a: 6, b: 7}
sensors:
  left_side:  {kind: infrared, at_mm: [46, 20], deg: 65, pin: 28, emitter: 22}
  front:      {kind: infrared, at_mm: [56, 0], deg: 0, pin: 27, emitter: 21}
  right_side: {kind: infrared, at_mm: [46, -20], deg: -65, pin: 26, emitter: 22}
  button:     {kind: button, pin: 15}

track_mm: 76
counts_per_mm: 5.9

motor_mm_s_v: 625
motor_lag_s: 0.19
friction_v: 0.27
driver_drop_v: 0.2
battery_v: 9.0

flaws:
  backlash_mm: 0.3
  reflectance_spread: 0.05
