version: 1
base: apec
cell_mm: 90
start_stop_s: 2
