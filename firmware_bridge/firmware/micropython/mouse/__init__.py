"""Tremaux firmware for MicroPython. All but board.py and what it imports runs anywhere."""
