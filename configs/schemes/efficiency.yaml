# A marking scheme for `tremaux grade`. docs/reference/grading.md lists the other keys.
version: 1
points:
  solved: 60    # the share of the mazes solved
  search: 25    # moves to the goal, against the reference's
  route: 15     # the route found, against the shortest
reference: flood
