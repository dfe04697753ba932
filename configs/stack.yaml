# The textbook's stack search on a block grid, from the top left to the bottom right.
version: 1
maze:
  grid:                 # 0 is floor, 1 is wall; the first row is the top
    - [0, 0, 0, 1, 0, 0]
    - [1, 1, 0, 1, 0, 1]
    - [0, 0, 0, 0, 0, 0]
    - [0, 1, 1, 0, 1, 1]
    - [0, 0, 1, 0, 0, 0]
explorer:
  name: stack
  order: [east, south, west, north]   # or four sides, such as [left, ahead, right, back]; or random
