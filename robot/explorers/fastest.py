"""Reach the goal, look at whatever could still give a quicker run, and go home."""

from math import inf

from tremaux.robot.explorers.searching import go_home, reach_goal, settle, unseen_within
from tremaux.robot.mouse import Mouse, PlannedWalk, runs_on
from tremaux.robot.planning.proofs import FastestProof, fastest_known


@runs_on
def fastest(mouse: Mouse) -> PlannedWalk:
    """It ends at the start, with the route that is proven to take least time by `mouse.profile`."""
    yield from reach_goal(mouse)
    if not mouse.reached_goal:
        yield from go_home(mouse)
        return None
    if mouse._brief.marker:  # a quicker one could lie anywhere
        yield from settle(mouse, lambda: unseen_within(mouse, inf))
    proof = FastestProof(mouse)
    yield from settle(mouse, proof.doubts)
    yield from go_home(mouse)
    cut_short = proof.doubts()
    return fastest_known(mouse, mouse.profile) if cut_short else proof.route
