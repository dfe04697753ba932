# yaml-language-server: $schema=./tremaux.schema.json
# Run with: tremaux run tremaux.yaml
version: 1

maze: maze.txt          # or {generate: contest, size: 16, seed: 7}
explorer: my_mouse.py:explore   # or a built-in one: tremaux, stack, flood, prove, fastest

robot: grid             # or physics. A real one needs no change here: add --port PORT

mission:                # each key defaults to what the maze says
  # start: [0, 0]       # (0, 0) is the south-west cell
  # heading: north
  # goal: centre        # or [[7, 7]]; or marker; or none, to explore everything
  # max_moves: 5000
