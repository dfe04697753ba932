"""The one place that wires a run: load, seed, open the robot, watch, run, judge, write."""
