"""Runs a sketch's real machine code on an emulated Uno, Nano or Mega."""
