"""Writes firmware for a described robot into a folder. It imports nothing from the link."""
