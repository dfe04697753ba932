version: 2
base: uno-sonar
cell_mm: 250
board: mega
motors:
  left:  {pwm: 6, forward: 5, back: 7}
  right: {pwm: 10, dir: 8, reversed: true}
encoders: {left: {a: 2, b: 4}, right: {a: 3}}
sensors:
  front: {kind: ultrasonic, at_mm: [80, 0], deg: 0, trigger: 11, echo: 12, servo: 9}
  left:  {kind: vl53l0x, at_mm: [40, 45], deg: 90, xshut: A0}
  right: {kind: sharp, part: gp2y0a41, at_mm: [40, -45], deg: -90, pin: A1}
  gyro:  {kind: mpu6050}
  start: {kind: button, pin: 22}
  mode:  {kind: dip, pin: 23}
lost_echoes: 0.02
