"""Tremaux: one explorer, unchanged, from unit test to real robot."""
