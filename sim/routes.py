"""A maze's shortest and fastest routes, and their motion lists as JSON and C.

See docs/reference/race.md.
"""

import json
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from tremaux.robot.compass import Cell, Heading, Side, sides_along
from tremaux.robot.errors import InputError
from tremaux.robot.planning import Profile
from tremaux.robot.planning.planner import Planner
from tremaux.robot.planning.timing import MOTION_NAMES, Segment, segments, total_seconds
from tremaux.sim.maze import Maze

FORMAT = "tremaux-route"
VERSION = 1
MAX_CELLS_PLANNED = 512 * 512


@dataclass(frozen=True)
class TimedRoute:
    maze: Maze
    profile: Profile
    cells: list[Cell]

    @cached_property
    def sides(self) -> list[Side]:
        return sides_along(self.cells, self.maze.heading)

    @cached_property
    def motions(self) -> list[Segment]:
        return segments(self.sides, self.profile)

    @property
    def seconds(self) -> float:
        return total_seconds(self.motions)

    def facts(self) -> dict[str, Any]:
        return {
            "moves": len(self.sides),
            "turns": sum(side is not Side.AHEAD for side in self.sides),
            "seconds": self.seconds,
            "route": self.cells,
        }

    def __str__(self) -> str:
        return "{moves} moves, {turns} turns, {seconds:.3f} s".format_map(self.facts())

    def to_json(self) -> str:
        """One object, with a line for each key and for each motion."""
        head = {
            "format": FORMAT,
            "version": VERSION,
            "heading": str(self.maze.heading),
            **self.facts(),
            "profile": asdict(self.profile),
        }
        keys = "".join(
            f"  {json.dumps(key)}: {json.dumps(value)},\n" for key, value in head.items()
        )
        motions = ",".join(f"\n    {json.dumps(_plain(motion))}" for motion in self.motions)
        return f'{{\n{keys}  "motions": [{motions}\n  ]\n}}\n'

    def to_c(self) -> str:
        """A header for C or C++."""
        names = "".join(
            f"  ROUTE_{name.upper()} = {code},\n" for code, name in enumerate(MOTION_NAMES)
        )
        rows = "".join(
            f"  {{ROUTE_{motion.kind.upper()}{f'_{motion.hand.name}' if motion.hand else ''}, "
            f"{motion.steps}}},\n"
            for motion in self.motions
        )
        return (
            f"/* {FORMAT} version {VERSION}: {self}.\n"
            f"   From the centre of cell {self.cells[0]}, facing {self.maze.heading}. */\n"
            "#ifndef TREMAUX_ROUTE_H\n#define TREMAUX_ROUTE_H\n\n#include <stdint.h>\n\n"
            f"enum {{\n{names}}};\n\n"
            "/* Each motion, with the half cells of a straight or the cells of a diagonal. */\n"
            f"static const uint16_t ROUTE[][2] = {{\n{rows}  {{ROUTE_END, 0}}\n}};\n\n#endif\n"
        )


def shortest(maze: Maze, profile: Profile) -> TimedRoute | None:
    """Of the routes with fewest moves, the one that takes least time."""
    _check_size(maze)
    if maze.shortest_moves is None:
        return None
    costs = moves_from(maze, (maze.start,))

    def off_route(cell: Cell, heading: Heading) -> bool:
        return maze.wall(cell, heading) or costs.get(heading.step(cell)) != costs.get(cell, -2) + 1

    goals = [goal for goal in maze.goals if costs.get(goal) == maze.shortest_moves]
    cells = Planner(off_route, maze.size, maze.start, maze.heading, goals, profile).route()
    return TimedRoute(maze, profile, cells) if cells else None


def fastest(maze: Maze, profile: Profile) -> TimedRoute | None:
    _check_size(maze)
    cells = Planner(maze.wall, maze.size, maze.start, maze.heading, maze.goals, profile).route()
    return TimedRoute(maze, profile, cells) if cells else None


def moves_from(maze: Maze, cells: tuple[Cell, ...]) -> dict[Cell, int]:
    """The fewest moves to each cell that can be reached from any of these."""
    costs, queue = dict.fromkeys(cells, 0), list(cells)
    for cell in queue:
        for heading in Heading:
            if not maze.wall(cell, heading) and (beyond := heading.step(cell)) not in costs:
                costs[beyond] = costs[cell] + 1
                queue.append(beyond)
    return costs


def _check_size(maze: Maze) -> None:
    if maze.width * maze.height > MAX_CELLS_PLANNED:
        raise InputError(
            f"a {maze.width} x {maze.height} maze is too large to plan a timed route in. "
            f"The limit is {MAX_CELLS_PLANNED:,} cells."
        )


def _plain(motion: Segment) -> dict[str, object]:
    plain: dict[str, object] = {"kind": motion.kind}
    if motion.hand:
        plain["hand"] = str(motion.hand)
    if motion.steps:
        plain["half_cells" if motion.kind == "straight" else "cells"] = motion.steps
    return {**plain, "seconds": round(motion.seconds, 6)}
