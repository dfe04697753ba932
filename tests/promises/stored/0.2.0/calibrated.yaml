# As `tremaux robot calibrate --model` left it.
version: 2
base: gemini
counts_per_mm: 8.1545
wheel_mismatch: 0.015
wheel_error: 0
wheel_trim: 0.015
motor_mm_s_v: 204.4
motor_lag_s: 0.122
spin_mm_s_v: 191.8
spin_lag_s: 0.122
friction_v: 0.55
start_v: 1.01
speed_trim: -0.051
motor_mismatch: -0.122
motor_trim: -0.11
track_mm: 74.88
track_error: 0
sensors:
  left_side: {kind: infrared, at_mm: [46, 20], deg: 65, pin: 28, emitter: 22, reading: 172}
  front: {kind: infrared, at_mm: [56, 0], pin: 27, emitter: 21, reading: 405}
  right_side: {kind: infrared, at_mm: [46, -20], deg: -65, pin: 26, emitter: 22, reading: 182}
  button: {kind: button, pin: 15}
