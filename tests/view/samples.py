"""Small runs to look at."""

from dataclasses import replace

import tremaux
from tremaux.log import Log

HTML = '</script><img src=x onerror="window.injected=1"><!--&amp;'

# Trémaux goes on into the dead end at (0, 2), and comes back.
MAZE = tremaux.parse_maze("""
o---o---o---o
|   |     G |
o   o   o---o
|       |   |
o   o---o   o
| S         |
o---o---o---o
""")
NAMED = replace(MAZE, name=HTML)


def record(explorer, robot=MAZE, mission=None, known=True):
    events = []
    tremaux.run(explorer, robot, mission, watchers=[events.append])
    maze = robot if isinstance(robot, tremaux.Maze) else robot.maze if known else None
    return Log({}, maze, events)


def scribbler(mouse):
    while True:
        mouse.note(HTML, mouse.cell, HTML)
        mouse.note("color", mouse.cell, "#ff0000" if mouse.cell == (0, 1) else HTML)
        yield mouse.exits[0]


class Misreading(tremaux.GridRobot):
    """Sees one false wall, behind it at the end of its second move."""

    moves = 0

    def __init__(self, maze):
        super().__init__(maze)
        self.capabilities = replace(self.capabilities, exact=False)

    def move(self, motion):
        report = super().move(motion)
        self.moves += 1
        return (
            replace(report, walls=report.walls._replace(back=True)) if self.moves == 2 else report
        )
