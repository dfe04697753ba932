# A contest mouse: an STM32, coreless motors, four infrared pairs and a gyro, with no fan.
version: 3
cell_mm: 180
wall_mm: 12

board: stm32
motors:
  left:  {pwm: PB8, dir: PB12}
  right: {pwm: PB9, dir: PB13}
encoders:
  left:  {a: PA15, b: PB3}
  right: {a: PB4, b: PB5}
sensors:
  left_side:   {kind: infrared, at_mm: [42, 12], deg: 60, pin: PA0, emitter: PB14}
  left_front:  {kind: infrared, at_mm: [36, 28], deg: 5, pin: PA1, emitter: PB15}
  right_front: {kind: infrared, at_mm: [36, -28], deg: -5, pin: PA5, emitter: PB15}
  right_side:  {kind: infrared, at_mm: [42, -12], deg: -60, pin: PA6, emitter: PB14}
  gyro:        {kind: mpu6050}
  button:      {kind: button, pin: PB10}
  battery:     {kind: battery, pin: PA4, full_scale_v: 9.9}

outline: [[52, 14], [34, 35], [-38, 35], [-38, -35], [34, -35], [52, -14]]   # 70 x 90 mm
track_mm: 62
counts_per_mm: 12
tyre_friction: 0.9

motor_mm_s_v: 700
motor_lag_s: 0.2
spin_lag_s: 0.21
friction_v: 0.2
driver_drop_v: 0.1
battery_v: 8.0

flaws:
  backlash_mm: 0.2
  reflectance_spread: 0.05

limits:
  search_mm_s: 600
  top_mm_s: 3000
  accel_mm_s2: 5000
  turn_deg_s: 720
  turn_deg_s2: 10000
