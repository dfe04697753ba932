version: 1
maze: {generate: backtracker, size: 3, seed: 1}
robot: {model: robot.yaml, seed: 2}
sim:
  program: scan.py:control
  seconds: 0.6
  rules: ukmars
  actions:
    - {place: back_wall}
    - {set: mode, to: 1}
    - {at_s: 0.1, press: start, for_s: 0.1}
    - {at_s: 0.2, cover: left, mm: 40}
    - {at_s: 0.3, send: go}
