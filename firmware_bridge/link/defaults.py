"""A link's default settings, apart so that reading them does not import pyserial."""

DEFAULT_BAUD = 115200
TEXT_BAUD = 9600  # the rate of most sketches, and of a new HC-05
CONNECT_S = 6.0  # an Arduino resets when its port opens, and its bootloader takes up to 2 s
SILENCE_S = 3.0
MOVE_S = 15.0  # for each cell
