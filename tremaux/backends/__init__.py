"""Robots by name: the kinds that ship, and users' own."""
