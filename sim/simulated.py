"""What every simulated robot has beyond a real one."""

from abc import abstractmethod

from tremaux.robot.compass import Cell, Heading
from tremaux.robot.interface import Robot
from tremaux.robot.mission import Brief
from tremaux.sim.maze import Maze


class SimulatedRobot(Robot):
    """A robot in a known maze. It begins at the maze's start."""

    is_real = False
    maze: Maze

    @abstractmethod
    def place(self, cell: Cell, heading: Heading) -> None:
        """Pick the robot up and put it down at rest."""

    @property
    def known_maze(self) -> Maze:
        return self.maze

    def start_run(self, brief: Brief) -> None:
        self.place(brief.start, brief.heading)
