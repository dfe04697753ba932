# The default robot: a UKMARSBOT with the four-sensor board and stock encoders.
# This file has every plain key. For your own, write `base: ukmarsbot` and the keys that
# differ, and name that file: robot: {kind: physics, model: my-robot.yaml, seed: 3}
# Lengths are in mm from the middle of the axle: x forward, y to the left.
version: 3

# The maze
world: {kind: walls}
cell_mm: 180
wall_mm: 12

# The wiring
board: nano
motors:
  left:  {pwm: 9, dir: 7}
  right: {pwm: 10, dir: 8, reversed: true}
encoders:
  left:  {a: 2, b: 4, xor: true, reversed: true}
  right: {a: 3, b: 5, xor: true}
sensors:
  left_side:   {kind: infrared, at_mm: [61, 25], deg: 60, pin: A2, emitter: 12}
  left_front:  {kind: infrared, at_mm: [54, 34], deg: 10, pin: A3, emitter: 11}
  right_front: {kind: infrared, at_mm: [54, -34], deg: -10, pin: A0, emitter: 11}
  right_side:  {kind: infrared, at_mm: [61, -25], deg: -60, pin: A1, emitter: 12}
  button:      {kind: button, pin: A6, active: high}
  dip:
    kind: dip
    pin: A6
    levels: [660, 647, 630, 614, 590, 570, 545, 522, 461, 429, 385, 343, 271, 212, 128, 44]
  battery:     {kind: battery, pin: A7}

# The body
outline: [[62, 22], [44, 41], [-36, 41], [-36, -41], [44, -41], [62, -22]]  # convex
track_mm: 77.4          # between the wheels
counts_per_mm: 2.387    # of each encoder, counting all four edges of a cycle
tyre_friction: 0.8      # the most that the tyres can give, in g

# The motors
motor_mm_s_v: 475       # steady speed per volt, going forward
motor_lag_s: 0.19       # time to reach 63% of it
spin_mm_s_v: 523        # the same two at the wheels, spinning on the spot
spin_lag_s: 0.21
friction_v: 0.34        # what it takes to keep a wheel just turning
start_v: 0              # and to start it from rest, if that is more
driver_drop_v: 0        # lost in the motor driver
battery_v: 8.0
battery_sag: 0.1        # the share lost with both motors flat out
servo_deg_s: 500        # of a servo that turns a sensor

# What calibration measures, and the firmware makes up for
wheel_trim: 0           # the wheel_mismatch
motor_trim: 0           # how much harder the left side drives
speed_trim: 0           # a share added to the speeds per volt, for sag that it cannot read

# The firmware is not told these. Shares: 0.02 is 2%.
flaws:
  ambient_reading: 40     # what an infrared sensor reads with its emitter off
  wheel_mismatch: 0.02    # the left wheel is this much larger than the right
  wheel_error: 0.003      # both are this much larger than they should be
  track_error: 0.01       # and this much further apart
  motor_mismatch: 0.05    # the left motor is this much stronger
  slip: 0.01              # travel lost at 2 m/s2; also its scatter over 10 mm
  sensor_noise: 0.05      # standard deviation of an infrared reading; other kinds scale with it
  sensor_error: 0.03      # each sensor is off its calibration by up to this
  dark_noise: 1           # standard deviation in counts, on top
  backlash_mm: 0          # play between a motor and its wheel's rim
  battery_fall: 0         # the share of its voltage that the battery loses
  battery_fall_s: 60      # over this much driving
  wall_reflectance: 1     # of the walls, against those that a sensor's `reading` is of
  reflectance_spread: 0   # each wall and post differs from that by up to this
  tape_error_mm: 0.5      # how far the tape of a line maze wanders
  lost_echoes: 0.01       # the share of ultrasonic pings that get no echo
  echo_limit_deg: 45      # a wall more aslant than this returns none
  gyro_bias_deg_s: 2      # a gyro reads this at rest, one way or the other
  gyro_drift_deg_s: 0.05  # its bias wanders this far in a minute
  gyro_noise_deg_s: 0.05
  gyro_error: 0.01        # its scale is off by up to this
  start_error_mm: 3       # it is put down this far off the centre
  start_error_deg: 2      # and this far askew

# What the firmware is set to
limits:
  flat_v: 6.0             # below this the firmware will not drive
  search_mm_s: 400
  top_mm_s: 800
  accel_mm_s2: 2000
  turn_deg_s: 360
  turn_deg_s2: 3600
  roll_on: true           # false comes to rest in every cell
