"""How long a route takes, and which route takes least. See docs/reference/algorithms.md."""

from tremaux.robot.planning.profile import Profile as Profile
from tremaux.robot.planning.timing import route_seconds as route_seconds
from tremaux.robot.planning.timing import search_seconds as search_seconds
