# A UKMARSBOT, from the speeds in ukmars/mazerunner-core. No robot was timed for this.
# To make your own, start a file with `base: ukmarsbot` and give the keys that differ.
version: 1
cell_mm: 180
style: curve            # on firmware that only turns in place, pivot is used instead

# Straights speed up from turn_mm_s and slow down to it again
turn_mm_s: 500
top_mm_s: 2500          # a robot that announces a lower limit is held to that
accel_mm_s2: 2000

# Curves: our estimate of each one's length, driven at turn_mm_s
small_90_ms: 320
long_90_ms: 570
turn_180_ms: 930

# Used only with `style: diagonal`, and estimated in the same way
diagonal_mm_s: 1000
diagonal_accel_mm_s2: 2000
turn_45_ms: 425
turn_135_ms: 680
diagonal_90_ms: 470

# Searching, and turning in place at 360 deg/s and 3600 deg/s2
search_mm_s: 400
pivot_90_ms: 350
pivot_180_ms: 600
