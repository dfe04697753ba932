"""The messages between an emulator's process and its circuit. `c/wiring.c` is the other end."""

from struct import Struct

HEAD = Struct("<II")
"""How many records follow, and how many bytes follow them."""
RECORD = Struct("<BBHidd")
"""Its kind, a pin, how many of the bytes are its own, a whole number, a value and a time."""

NO_PIN, SUPPLY_PIN = 255, 70
I2C_NACK, I2C_ACK = 0, 1

# From the processor. Those from SLICE_ENDS on end a message, and wait for an answer.
WRITE, MODE, SERVO, SENT, READ, SAMPLED, STORE, WARN, RAM, DRIVE, I2C_POST = range(11)
SLICE_ENDS, EDGES, ANALOG, I2C_WRITE, I2C_READ, SENSE, WHEEL, RESTART, END, FAIL = range(11, 21)

# To the processor.
EDGE, COUNT, LIGHT, RECEIVED, RUN, ANSWER, URGENT, ENCODER, EEPROM, HANG, MEASURE_RAM = range(11)
