"""Child processes and their limits. Every one is started as a `tree.ProcessTree`."""
