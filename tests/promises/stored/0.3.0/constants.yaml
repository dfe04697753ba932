version: 1
maze: {generate: backtracker, size: 3, seed: 1}
robot:
  model:
    version: 3
    base: uno-sonar
    board: esp32
    motors: {left: {pwm: 5, dir: 16}, right: {pwm: 3, dir: 17}}
    sensors:
      screen: {kind: ssd1306}
      lcd:    {kind: hd44780, columns: 16, rows: 2}
      strip:  {kind: neopixel, pin: 12, count: 2}
      status: {kind: led, pin: 13, colour: white}
sim:
  program: lights
  seconds: 0.3
  patience_s: 5
  constants: {SPEED: 2}
  trace: [count]
  actions:
    - {at_s: 0.2, swing: 10, for_s: 0.1}
