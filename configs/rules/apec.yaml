# APEC: the run's time plus a thirtieth of the time in the maze before it.
# Rules change. To make your own, start a file with `base: apec` and give the keys that differ.
version: 1
cell_mm: 180
time_limit_s: 420
max_runs: 5
maze_time_divisor: 30
touched_penalty_s: 2    # on every run once the mouse has been touched
