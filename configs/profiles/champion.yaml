# A half-size champion: the default time model of kerikun11/micromouse-maze-library.
# To make your own, start a file with `base: champion` and give the keys that differ.
version: 1
cell_mm: 90             # on a classic maze it is timed as if the cells were this size too
style: diagonal         # pivot, curve or diagonal

# Straights speed up from turn_mm_s and slow down to it again
turn_mm_s: 420
top_mm_s: 1500
accel_mm_s2: 4200
diagonal_mm_s: 1200
diagonal_accel_mm_s2: 3600

# The standard turns
small_90_ms: 287
long_90_ms: 375
turn_180_ms: 563
turn_45_ms: 257
turn_135_ms: 465
diagonal_90_ms: 388

# Searching and turning in place. These three are our estimates.
search_mm_s: 330
pivot_90_ms: 250
pivot_180_ms: 400
