"""Small runs to look at."""

from dataclasses import replace

import tremaux
from tremaux.log import Log
from tremaux.robot import events as e
from tremaux.robot.compass import UNSEEN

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


def trace(first_s, last_s, y0_mm, y1_mm, **more):
    """North along the west column at a steady speed, sampled every 0.1 s, with one beam."""
    count = round((last_s - first_s) * 10)
    times = [round(first_s + n / 10, 3) for n in range(count + 1)]
    ys = [y0_mm + (y1_mm - y0_mm) * n / (count or 1) for n in range(count + 1)]
    samples = tuple((t, 90, y, 0, 490 - y) for t, y in zip(times, ys, strict=True))
    return e.Traced(samples, **more)


OUTLINE = ((40, 30), (40, -30), (-40, -30), (-40, 30))
NORTH = tremaux.Heading.NORTH


def program_log():
    """As `tremaux sim` writes: 4 s north into the wall of (0, 2), with no moves and no map."""
    signals = tuple((n / 10, n / 40, -0.5, 100, 100, 400 - 10 * n or None) for n in range(41))
    serial = ((0.5, "hel"), (1.0, "lo\r\n"), (3.0, f"{HTML}\n"))
    touch = {"touched": True, "touches": ((3.9, 100, 534),)}
    events = [
        replace(record("flood").started, explorer="mine.ino"),
        e.Body(180, 12, OUTLINE, ((40, 0, 0),), ("front",), (15,), (("front", "mm"),)),
        trace(0, 2, 90, 290, signals=signals[:21], serial=serial[:2]),
        trace(2.1, 4, 300, 490, signals=signals[21:], serial=serial[2:], **touch),
        e.Finished("timeout", "The time ran out.", 2, None, 0, None, 4.0),
    ]
    return Log({}, MAZE, events)


def crashed_race(release_0_1=False):
    """Run 1 hits the north wall after 2 s, and is put back. Run 2 scores.

    The release logged no beginnings and no places of touches, and its clock ran back.
    """
    again_s = 0 if release_0_1 else 12
    touches = () if release_0_1 else ((1.9, 100, 534),)
    motion = tremaux.Motion((tremaux.Side.AHEAD,) * 2)
    events = [
        replace(record("flood").started, explorer="fastest (race)"),
        e.Body(180, 12, OUTLINE, ((40, 0, 0),)),
        trace(0, 0, 90, 90),
        e.Sensed((0, 0), NORTH, UNSEEN, seconds=0),
        e.Attempted(1, "speed"),
        trace(0, 2, 90, 494, touched=True, touches=touches),
        e.Placed((0, 0), NORTH),
        trace(again_s, again_s, 90, 90),
        e.Sensed((0, 0), NORTH, UNSEEN, seconds=12),
        e.Attempted(2, "speed"),
        trace(again_s, again_s + 3, 90, 450),
        e.Moved(motion, ((0, 1), (0, 2)), NORTH, UNSEEN, seconds=3),
        e.Scored(2, "speed", 3.0, 3.0),
        e.Finished("goal", "Done.", 2, 2, 0, None, 15.0),
    ]
    return Log({}, MAZE, [x for x in events if not (release_0_1 and isinstance(x, e.Attempted))])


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
