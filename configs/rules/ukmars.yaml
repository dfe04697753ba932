# UKMARS: the fastest run counts. Organisers may shorten the time.
version: 1
cell_mm: 180
time_limit_s: 600
max_runs: 5
start_stop_s: 2
