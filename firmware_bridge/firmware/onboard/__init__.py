"""A whole contest on a MicroPython board. The export takes it there along with robot/."""
