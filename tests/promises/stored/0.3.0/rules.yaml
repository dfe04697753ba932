version: 1
base: apec
carried_back: true
