# yaml-language-server: $schema=./tremaux.schema.json
# Run with: tremaux sim tremaux.yaml --html run.html
version: 1

maze: maze.txt
robot: {model: robot.yaml, seed: 0}

sim:
  program: wall_follower    # the sketch's folder
  seconds: 120
  # actions:                # what you would do by hand
  #   - {at_s: 1, send: go}
