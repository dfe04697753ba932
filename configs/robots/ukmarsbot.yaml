# The physics robot's defaults, every one. Copy this file and keep the keys that you change:
#   robot: {kind: physics, model: my-robot.yaml, seed: 3}
# Lengths are in mm from the middle of the axle: x forward, y to the left.
version: 1

# The maze
cell_mm: 180
wall_mm: 12

# The body
outline: [[62, 22], [44, 41], [-36, 41], [-36, -41], [44, -41], [62, -22]]  # convex
track_mm: 77.4          # between the wheels
counts_per_mm: 3.845    # of each encoder

# The motors
motor_mm_s_v: 475       # steady speed per volt, going forward
motor_lag_s: 0.19       # time to reach 63% of it
spin_mm_s_v: 523        # the same two at the wheels, spinning on the spot
spin_lag_s: 0.21
friction_v: 0.34        # what it takes to keep a wheel just turning
battery_v: 8.0
battery_sag: 0.1        # the share lost with both motors flat out
flat_v: 6.0             # below this the firmware will not drive

# The wall sensors. Those on the right mirror those on the left.
side_sensor_mm: [38, 25]
side_sensor_deg: 72     # from straight ahead
front_sensor_mm: [56, 24]  # [56, 0] for a single front sensor
beam_deg: 3             # half of each beam's width
side_reading: 180       # of a wall from a cell's centre, out of 1023
front_reading: 400
ambient_reading: 40     # with the emitters off

# Flaws, of which the firmware is not told. Shares: 0.02 is 2%.
wheel_mismatch: 0.02    # the left wheel is this much larger than the right
wheel_error: 0.003      # both are this much larger than they should be
track_error: 0.01       # and this much further apart
motor_mismatch: 0.05    # the left motor is this much stronger
slip: 0.01              # travel lost at 2 m/s2; also its scatter over 10 mm
sensor_noise: 0.05      # standard deviation of each reading
sensor_error: 0.03      # each sensor is off its calibration by up to this
dark_noise: 1           # standard deviation in counts, on top
start_error_mm: 3       # it is put down this far off the centre
start_error_deg: 2      # and this far askew

# What the firmware is set to
search_mm_s: 400
top_mm_s: 800
accel_mm_s2: 2000
turn_deg_s: 360
turn_deg_s2: 3600
roll_on: true           # false comes to rest in every cell
