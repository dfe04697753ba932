from dataclasses import replace

import tremaux
from tremaux import Motion


class Slipping(tremaux.Robot):
    """A real robot as the run sees it. In move `slip_at` it turns, stays put, and says it moved."""

    capabilities = tremaux.Capabilities("slipping")

    def __init__(self, maze, slip_at=None, noise=0, seed=0):
        self.grid = tremaux.GridRobot(maze, false_wall=noise, missed_wall=noise, seed=seed)
        self.slip_at, self.moves = slip_at, 0

    @property
    def cell(self):
        return self.grid.true_pose()[0]

    def sense(self):
        return replace(self.grid.sense(), goal=False)

    def turn(self, side):
        return replace(self.grid.turn(side), goal=False)

    def move(self, motion):
        for steps, side in enumerate(motion.sides):
            slips = self.moves + 1 == self.slip_at
            report = self.grid.turn(side) if slips else self.grid.move(Motion((side,)))
            if report.blocked:
                return replace(report, steps=steps, goal=False)
            self.moves += 1
        return replace(report, steps=len(motion.sides), goal=False)
