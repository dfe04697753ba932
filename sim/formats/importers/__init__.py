"""Readers for files that follow no standard: grids, array literals, JSON, side lists and pictures.

They infer the notation from the content, record each assumption, and refuse what is ambiguous.
They may use the named formats' readers. Only `formats.detect` uses them.
"""
