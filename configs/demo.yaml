# What `tremaux run` does with no arguments: Trémaux's method in a generated contest maze.
version: 1
maze: {generate: contest, size: 16, seed: 7}
explorer: tremaux
robot: grid
