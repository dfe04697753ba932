from dataclasses import replace

import tremaux
from tremaux import Motion, Side

SLIPS = "short", "long", "turn"


class Slipping(tremaux.Robot):
    """A real robot as the run sees it. It slips once, and reports the move that it was asked for.

    That is in move `slip_at`, or the first after it in which the walls allow that `kind` of slip.
    """

    def __init__(self, maze, slip_at=None, noise=0, seed=0, kind="short", rear_sensor=True):
        flaws = {"false_wall": noise, "missed_wall": noise, "rear_sensor": rear_sensor}
        self.grid = tremaux.GridRobot(maze, seed=seed, **flaws)
        self.capabilities = tremaux.Capabilities("slipping", self.grid.capabilities.sensors)
        self.slip_at, self.kind, self.moves = slip_at, kind, 0
        self.slipped_at = None
        self.cells = [self.cell]
        """Where it truly was after each move."""

    @property
    def cell(self):
        return self.grid.true_pose()[0]

    def sense(self):
        return replace(self.grid.sense(), goal=False)

    def turn(self, side):
        return replace(self.grid.turn(side), goal=False)

    def move(self, motion):
        for steps, side in enumerate(motion.sides):
            report = self._slip(side) or self.grid.move(Motion((side,)))
            if report.blocked:
                return replace(report, steps=steps, goal=False)
            self.moves += 1
            self.cells.append(self.cell)
        return replace(report, steps=len(motion.sides), goal=False)

    def _slip(self, side):
        if self.slipped_at or not self.slip_at or self.moves + 1 < self.slip_at:
            return None
        (cell, heading), wall = self.grid.true_pose(), self.grid.maze.wall
        towards = heading.turn(side)
        wrong = [s for s in Side if s not in (side, Side.BACK) and not wall(cell, heading.turn(s))]
        if self.kind == "short":
            report = self.grid.turn(side)
        elif self.kind == "long" and not (wall(cell, towards) or wall(towards.step(cell), towards)):
            report = self.grid.move(Motion((side, Side.AHEAD)))
        elif self.kind == "turn" and wrong:
            report = self.grid.move(Motion((wrong[0],)))
        else:
            return None
        self.slipped_at = self.moves + 1
        return report
