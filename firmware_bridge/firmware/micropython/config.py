"""Your robot's pins and constants. The pins are GPIO numbers; these suit a Raspberry Pi Pico."""

NAME = "micropython"  # at most 20 letters, digits and dashes

# None talks over USB. For a Bluetooth module give (UART number, TX pin, RX pin, baud),
# such as (0, 0, 1, 115200).
UART = None

# "pwm_dir" for a driver with a speed pin and a direction pin for each motor (DRV8838).
# "two_pwm" for one with a forward and a back input for each motor (DRV8833, DRV8871).
# "enable" for one with a speed pin and both of those (TB6612, L298N). Give the pins in that order.
MOTOR_DRIVER = "pwm_dir"
LEFT_MOTOR = (2, 3)
RIGHT_MOTOR = (4, 5)
STANDBY = None  # a pin that must be high for the driver to work

# Channels A and B of each quadrature encoder.
LEFT_ENCODER = (6, 7)
RIGHT_ENCODER = (8, 9)
ENCODER_A_IS_XOR = False  # whether the first pin carries A xor B, as on a UKMARSBOT

# Each infrared wall sensor's (analogue pin, emitter pin). Sensors with different emitters can share
# an analogue pin, as four must on a Pico, which has three. For a time-of-flight sensor give
# ("vl53l0x", XSHUT pin) or ("vl6180x", XSHUT pin). With a single front sensor, give it twice, and
# set front_apart_mm to 0.
LEFT_SIDE = (26, 21)
LEFT_FRONT = (26, 22)
RIGHT_FRONT = (27, 22)
RIGHT_SIDE = (27, 21)

GYRO = None  # an MPU6050's address, which is usually 0x68
I2C = None  # (bus number, SDA pin, SCL pin), if there is a gyro or a time-of-flight sensor

# The battery's analogue pin, and the battery's mV when that pin reads full scale.
# With no pin to spare, give None and the battery's usual mV: nothing then guards a flat one.
BATTERY = (28, 9900)

# A button, or None. It stops the robot. Held at power-on, it leaves the board at its prompt.
BUTTON = 15
BUTTON_DOWN = 0  # its pin's level when pressed

# None turns on the spot. With --model, the export works out curves from the body, tyres and motors.
# Each of search_90, small_90, long_90 and turn_180 is a straight, a curve and a straight in mm, and
# then its speed.
CURVES = None

# What `tremaux robot calibrate` saves in settings.json overrides these.
SETTINGS = {
    "left_counts_m": 3845,  # encoder counts per metre; negative if it counts down going forward
    "right_counts_m": 3845,
    "left_motor": 1,  # -1 if the motor runs backwards
    "right_motor": 1,
    "track_um": 77400,  # between the wheels
    "motor_mm_s_v": 475,  # steady speed per volt
    "motor_lag_ms": 190,  # time to reach 63% of that speed
    "friction_mv": 340,  # what it takes to keep a wheel just turning
    "flat_mv": 6000,  # below this the robot will not drive
    "left_side": 180,  # each sensor's reading of a wall from a cell's centre, in counts or mm
    "left_front": 400,
    "right_front": 400,
    "right_side": 180,
    "side_range_mm": 77,  # a side wall this much further off reads a quarter as much
    "side_reach_mm": 57,  # how far ahead of the axle the side beams meet the walls
    "side_wall_mm": 40,  # it steers by a side wall that seems up to this much too far off
    "front_range_mm": 47,  # a front wall this much further off reads a quarter as much
    "front_apart_mm": 48,  # between the front sensors
    "front_wall_mm": 170,  # it sees a front wall from this far before its cell's centre
    "cell_mm": 180,
    "wall_mm": 12,
    "search_mm_s": 400,
    "top_mm_s": 800,
    "accel_mm_s2": 2000,
    "turn_deg_s": 360,
    "turn_deg_s2": 3600,
    "roll_on": 1,  # 0 comes to rest before each report
    "spin_mm_s_v": 0,  # as motor_mm_s_v and motor_lag_ms, spinning on the spot; 0 if the same
    "spin_lag_ms": 0,
    "start_mv": 0,  # what it takes to start a wheel from rest, if more than friction_mv
    "drop_mv": 0,  # lost in the motor driver
    "mismatch_ppt": 0,  # the left motor is this many thousandths stronger
    "gyro_ppt": 1000,  # the gyro's scale in thousandths; negative if it is upside down
}
