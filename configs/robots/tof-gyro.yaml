# An ESP32, a TB6612, N20 motors with encoders, three VL53L0X and an MPU6050.
version: 3
cell_mm: 180
wall_mm: 12

board: esp32
motors:
  left:  {pwm: 25, forward: 26, back: 27}
  right: {pwm: 13, forward: 32, back: 33}
encoders:
  left:  {a: 34, b: 35}
  right: {a: 36, b: 39}
sensors:
  front:  {kind: vl53l0x, at_mm: [40, 0], deg: 0, xshut: 16}
  left:   {kind: vl53l0x, at_mm: [30, 22], deg: 90, xshut: 17}
  right:  {kind: vl53l0x, at_mm: [30, -22], deg: -90, xshut: 18}
  gyro:   {kind: mpu6050}
  button: {kind: button, pin: 19}

outline: [[52, 22], [34, 43], [-40, 43], [-40, -43], [34, -43], [52, -22]]
track_mm: 78
counts_per_mm: 6.55     # 14 a motor turn, through 50:1, on 34 mm wheels

motor_mm_s_v: 190
motor_lag_s: 0.07
friction_v: 0.4
start_v: 0.6
driver_drop_v: 0.2
battery_v: 7.8

flaws:
  backlash_mm: 0.4
  reflectance_spread: 0.05

limits:
  search_mm_s: 300
  top_mm_s: 600
  accel_mm_s2: 1500
