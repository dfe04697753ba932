version: 1
maze: {file: blocks.csv, wall: 1}
explorer: {name: stack, order: [north, east, south, west]}
robot: {kind: physics, model: robot.yaml, seed: 2}
mission: {heading: east, max_moves: 500, profile: profile.yaml}
