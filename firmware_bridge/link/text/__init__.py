"""A robot that keeps its own firmware, and speaks in commands such as F and L."""
