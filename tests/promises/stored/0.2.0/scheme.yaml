version: 1
points: {solved: 6, search: 3, route: 1}
reference: tremaux
explorer: lab.py:solve
build: make
run: ./mouse
think_limit_s: 30
load_limit_s: 31
run_limit_s: 32
total_limit_s: 300
build_limit_s: 34
memory_limit_mb: 900
size_limit_mb: 36
