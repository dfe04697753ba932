"""The messages between a processor's child process and its circuit.

The other ends are `sketch/c/wiring.c` and `micropython/standin/cpu.py`.
"""

from struct import Struct

HEAD = Struct("<II")
"""How many records follow, and how many bytes follow them."""
RECORD = Struct("<BBHidd")
"""Its kind, a pin, how many of the bytes are its own, a whole number, a value and a time."""
pack = RECORD.pack

NO_PIN, SUPPLY_PIN = 255, 128
I2C_HUNG, I2C_NACK, I2C_ACK = -1, 0, 1

# From the processor. SLICE_ENDS to VOLTAGE, and COMPILE, end a message and wait for an answer.
WRITE, MODE, SERVO, SENT, READ, SAMPLED, STORE, WARN, RAM, DRIVE, I2C_POST = range(11)
SLICE_ENDS, EDGES, ANALOG, I2C_WRITE, I2C_READ, SENSE, WHEEL, RESTART, END, FAIL = range(11, 21)
VOLTAGE, REBOOT_AT, COMPILE = range(21, 24)
PIN_FAULT, TRACED = 40, 70
PLACE = 50
"""A sample of where the program is. Its value is 1 for the last."""
I2C_BATCH, TONE, BITSTREAM = range(80, 83)
"""A batch may follow an I2C_WRITE whose answer had a byte, until the next other transfer."""
I2C_PINS, SPI_TRANSFER = 83, 84
"""The first gives the SDA and SCL of the transfers that follow. The second has the clock rate, and
the bytes after those of an `SpiMaster`. With pin 1 it waits for an answer, whose value is whether
any part is on SPI."""
SPI_MASTER_BYTES = 5
FLASH = 90
"""It goes either way. Its bytes are a page of flash, and its value is their address."""

# To the processor.
EDGE, COUNT, LIGHT, RECEIVED, RUN, ANSWER, URGENT, ENCODER, EEPROM, HANG, MEASURE_RAM = range(11)
CLOCKED = 41
NOISE = 42
"""It follows a LIGHT, with what `Circuit.noise` gives."""
BOARD, TRACE, CONSTANTS = 40, 70, 71
RUN_AHEAD = 60
"""It may run the slices that begin before this time unasked. Their SLICE_ENDS then have pin 1,
and as their value the number of empty slices that follow."""
