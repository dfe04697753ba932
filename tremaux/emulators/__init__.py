"""Runs the shipped firmware with its pins wired to a simulated robot."""
