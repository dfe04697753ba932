"""A mission in a maze: the defaults that the maze supplies, and its shortest route."""

from dataclasses import replace

from tremaux.robot.compass import inside
from tremaux.robot.errors import InputError
from tremaux.robot.interface import Capabilities, Robot
from tremaux.robot.mission import Brief, Mission
from tremaux.sim.maze import Maze


def brief_for(mission: Mission | None, robot: Robot, maze: Maze | None) -> Brief:
    """What the mission leaves out comes from the robot or the maze."""
    if known := robot.known_brief:
        return mission.brief(known, robot.capabilities) if mission else known
    brief = brief_in(maze or robot.known_maze, mission, robot.capabilities)
    if robot.time_model and not brief.profile:
        return replace(brief, profile=robot.time_model)
    return brief


def brief_in(maze: Maze | None, mission: Mission | None, capabilities: Capabilities) -> Brief:
    if maze and not mission:
        return maze._brief
    brief = (mission or Mission()).brief(maze._brief if maze else Brief(), capabilities)
    if maze and maze.solid is not None:
        for role, cells in ("start", {brief.start}), ("goal", set(brief.goals) - set(maze.goals)):
            if cells and all(inside(cell, maze.size) and maze.solid[cell] for cell in cells):
                raise InputError(f"the {role} {min(cells)} is a filled square. Choose floor.")
    if maze and not inside(brief.start, maze.size):
        raise InputError(f"the start {brief.start} is outside the maze.")
    return brief


def with_mission(maze: Maze, brief: Brief) -> Maze:
    """The maze with the mission's start, heading and goals in place of its own."""
    goals = maze.goals if brief.marker else tuple(g for g in brief.goals if inside(g, maze.size))
    if (brief.start, brief.heading, goals) == (maze.start, maze.heading, maze.goals):
        return maze
    return replace(maze, start=brief.start, heading=brief.heading, goals=goals)


def shortest_for(maze: Maze, brief: Brief) -> int | None:
    """The moves of the shortest route from this mission's start to its goal."""
    return with_mission(maze, brief).shortest_moves
