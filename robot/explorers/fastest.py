"""Reach the goal, look at whatever could still give a quicker run, and go home."""

from math import inf

from tremaux.robot.explorers.proofs import FastestProof, fastest_known
from tremaux.robot.explorers.searching import go_home, inspect, reach_goal
from tremaux.robot.mouse import Mouse, PlannedWalk, runs_on


@runs_on
def fastest(mouse: Mouse) -> PlannedWalk:
    """It ends at the start, with the route that is proven to take least time by `mouse.profile`."""
    yield from reach_goal(mouse)
    if not mouse.reached_goal:
        yield from go_home(mouse)
        return None
    if mouse.seeks_marker:  # a quicker one could lie anywhere
        yield from inspect(mouse, lambda: mouse.map.frontier(mouse.start, inf))
    proof = FastestProof(mouse)
    yield from inspect(mouse, proof.unverified)
    yield from go_home(mouse)
    cut_short = proof.unverified()
    return fastest_known(mouse, mouse.profile) if cut_short else proof.route
