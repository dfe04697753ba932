"""Builds a sketch for this computer, against our own Arduino core in `c/`."""
