# A real robot in a classic maze. `tremaux robot ports` finds the port, and
# `tremaux run serial --port PORT` uses this file with it.
version: 1
explorer: flood
robot:
  kind: serial
  port: /dev/ttyUSB0    # COM3 on Windows; or any pyserial URL, such as socket://localhost:7777
  baud: 115200
mission:                # with no maze file, the mission says what the robot may assume
  size: 16x16
  start: [0, 0]         # the south-west corner
  heading: north
  goal: centre          # or cells, such as [[7, 7]]; or marker; or none
