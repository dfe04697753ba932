"""Processors: what runs a program against a simulated robot's circuit.

To add one, give it a folder, subclass `child.ChildProcessor`, list it in `table.py`, and give it
its programs in tests/emulators/test_contract.py.
"""
