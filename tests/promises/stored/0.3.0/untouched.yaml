version: 1
points: {solved: 6, untouched: 4}
readable: [.]
disk_limit_mb: 100
