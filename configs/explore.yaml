# With no goal, Trémaux's method walks every passage exactly twice and ends at the start.
version: 1
maze: mazes/loops.txt   # relative to this file
explorer:
  name: tremaux
  order: random
  seed: 3
mission:
  goal: none
  size: unknown         # the explorer is not even told how large the maze is
