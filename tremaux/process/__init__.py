"""Child processes, their limits and their confinement. Begin with supervisor.py."""
