version: 1
robot:
  kind: text
  port: COM3
  baud: 9600
  line_end: ""
  sense: {send: S, reply: "{left},{ahead},{right}", wall_below: 15}
  forward: {send: F, reply: OK}
  left: {send: L, reply: OK, moves: true}
  right: {send: R, reply: OK, moves: true}
  back: {send: B, reply: OK}
  stop: {send: X}
