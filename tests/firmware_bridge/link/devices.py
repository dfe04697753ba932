"""Boards that misbehave, or that tell the test what they were sent."""

from dataclasses import replace

import tremaux
from tests.contract import MAZE
from tremaux.firmware_bridge.link.device import RobotDevice


class Rigged(RobotDevice):
    """`rig(device, frame)` may return a reply to send in place of the true one."""

    def __init__(self, maze=MAZE, rig=lambda device, frame: None, cell_s=0.0):
        self.robot = tremaux.GridRobot(maze)
        super().__init__(self.robot, lambda: self.robot.place(maze.start, maze.heading), cell_s)
        self.rig = rig
        self.heard = []

    def _answer(self, frame):
        if replace(frame, link=1) not in self.heard[-1:]:
            self.heard.append(replace(frame, link=1))
        return self.rig(self, frame) or super()._answer(frame)

    @property
    def verbs(self):
        return [frame.body.split()[0] for frame in list(self.heard)]
