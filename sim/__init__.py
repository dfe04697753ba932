"""Simulated worlds: mazes, their files, and robots that live in them."""
