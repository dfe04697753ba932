# yaml-language-server: $schema=./tremaux.schema.json
# A robot that keeps its own firmware. Put its commands and replies here.
version: 1

maze: maze.txt          # the layout on the table. Or leave it out, and set mission.size
explorer: tremaux

robot:
  kind: text
  port: /dev/ttyUSB0    # COM3 on Windows; `tremaux robot ports` finds it
  baud: 9600
  line_end: ""          # after each command; "\n" if the firmware reads whole lines
  sense: {send: S, reply: "{left},{ahead},{right}", wall_below: 20}    # distances in cm
  forward: {send: F, reply: OK}
  left: {send: L, reply: OK}      # in place; add `moves: true` if it then drives a cell
  right: {send: R, reply: OK}
  stop: {send: X, reply: STOPPED}
  model: robot.yaml     # its body and wiring, for rehearsing the sketch on the physics
