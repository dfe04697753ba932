version: 1
time_limit_s: 420
max_runs: 5
maze_time_divisor: 30
touched_penalty_s: 2
