# One front sensor, and side beams that reach so far ahead that they land on the posts at rest.
# It reads its sides on the way into a cell, and otherwise turns to look at them.
version: 2
base: ukmarsbot
side_sensor_mm: [50, 12]
side_sensor_deg: 60
front_sensor_mm: [56, 0]
