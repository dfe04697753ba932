# A grid robot whose sensors lie. Try `tremaux run noisy`, or `tremaux race noisy`.
maze: {generate: contest, size: 16, seed: 7}
explorer: prove
robot:
  kind: grid
  false_wall: 2%        # of open sides are read as walls
  missed_wall: 2%       # of walls are read as open
  rear_sensor: false    # it has three sensors, and turns to see what is behind it
  seed: 1               # the same seed gives the same misreadings
