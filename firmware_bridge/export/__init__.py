"""Writes firmware for a described robot into a folder, and uploads it."""
