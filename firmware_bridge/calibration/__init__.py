"""Fits the shipped firmware to one robot, with its owner lending a hand."""
