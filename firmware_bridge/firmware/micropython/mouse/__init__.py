"""Tremaux firmware for MicroPython. Only board.py touches hardware; the rest runs anywhere."""
