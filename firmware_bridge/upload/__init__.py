"""Puts a folder of firmware on a board."""
