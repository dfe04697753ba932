"""A folder of MicroPython, run in simulated time against stand-ins for its modules."""
