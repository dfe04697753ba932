"""Builds a sketch for this computer, against our own Arduino core in `../c`."""

from tremaux.emulators.native.builder import build_native

__all__ = ["build_native"]
