version: 3
base: tof-gyro
world: {kind: walls}
battery_v: 7.4
sensors:
  front: {kind: vl6180x, at_mm: [40, 0], xshut: 16}
  left:  {kind: sharp, part: gp2y0a41, at_mm: [30, 22], deg: 90, pin: 4}
  gyro:  {kind: mpu6050, address: 0x69}
flaws:
  slip: 0.03
limits:
  top_mm_s: 500
