"""The firmware that owners flash, and the means to write it out."""
