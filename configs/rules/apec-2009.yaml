# APEC as of 2009. A run of 20 s begun after 4 untouched minutes scores 20 + 8 - 2 = 26.
version: 1
cell_mm: 180
time_limit_s: 420
max_runs: 7
maze_time_divisor: 30
untouched_bonus_s: 2
