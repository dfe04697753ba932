"""Tremaux firmware for MicroPython. Only board.py and what it imports need a board."""
