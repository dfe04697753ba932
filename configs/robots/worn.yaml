# A robot that has seen better days: unequal wheels, a dusty floor and noisy sensors.
version: 3
base: ukmarsbot
battery_v: 7.0

flaws:
  wheel_mismatch: -0.04
  track_error: 0.03
  motor_mismatch: 0.15
  slip: 0.02
  sensor_noise: 0.15
  sensor_error: 0.08
  start_error_mm: 8
  start_error_deg: 5
