# The commonest kit: an Uno, an L298N, two yellow gear motors and three HC-SR04, with no encoders.
version: 3
cell_mm: 300
wall_mm: 12

board: uno
motors:
  left:  {pwm: 5, forward: 7, back: 8}     # ENA, IN1, IN2
  right: {pwm: 6, forward: 9, back: 10}    # ENB, IN3, IN4
encoders: none
sensors:
  front:  {kind: ultrasonic, at_mm: [80, 0], deg: 0, trigger: A0, echo: A1}
  left:   {kind: ultrasonic, at_mm: [40, 45], deg: 90, trigger: A2, echo: A3}
  right:  {kind: ultrasonic, at_mm: [40, -45], deg: -90, trigger: A4, echo: A5}
  button: {kind: button, pin: 12}

outline: [[82, 40], [40, 72], [-40, 72], [-75, 50], [-75, -50], [-40, -72], [40, -72], [82, -40]]
track_mm: 120
counts_per_mm: 0.39     # if you add the usual discs of 20 slots
tyre_friction: 0.6

motor_mm_s_v: 135       # 200 rpm at 6 V, on 65 mm wheels
motor_lag_s: 0.12
friction_v: 1.0
start_v: 1.5            # about 70 of 255
driver_drop_v: 2.0
battery_v: 7.8          # two lithium cells

flaws:
  backlash_mm: 1.5
  wheel_mismatch: 0.01
  start_error_mm: 5

limits:
  search_mm_s: 200
  top_mm_s: 300
  accel_mm_s2: 800
  turn_deg_s: 150
  turn_deg_s2: 1000
