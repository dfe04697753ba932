"""The wire between host and robot: our protocol, a text robot's own, and the ports for both."""
