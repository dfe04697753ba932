# IEEE Regions 1 and 2, as of 2013 and 2014: the fastest run counts, of any number.
version: 1
cell_mm: 180
time_limit_s: 600
restart_penalty_s: 30   # once, on the run after a restart
