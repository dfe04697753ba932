"""How little `prove` and `fastest` drive and think: `python benchmarks/search.py [FOLDER]`.

Driving is set against KERISE's goal-first search, and CPU time against a plain queue flood at
every step. It exits with 1 if any route is not the best.
"""

import sys
import time
from collections import deque
from collections.abc import Iterator
from statistics import quantiles

from contest_mazes import contest_mazes

import tremaux
from tremaux.robot.mouse import Choice, Explorer, PlannedWalk
from tremaux.robot.planning.profile import BUILT_IN, CHAMPION
from tremaux.sim import routes


def plain_flood(maze: tremaux.Maze) -> int:
    """The baseline, with no framework round it. Returns its moves to the goal."""
    width, height = maze.size
    truth = maze.walls.tolist()
    walls = [[0] * height for _ in range(width)]
    ways = [(1, 4, 0, 1), (2, 8, 1, 0), (4, 1, 0, -1), (8, 2, -1, 0)]
    (x, y), facing, moves = maze.start, maze.heading - 1, 0
    while (x, y) not in maze.goals:
        walls[x][y] = truth[x][y]
        for bit, back, dx, dy in ways:
            if truth[x][y] & bit and 0 <= x + dx < width and 0 <= y + dy < height:
                walls[x + dx][y + dy] |= back
        costs = [[-1] * height for _ in range(width)]
        queue = deque(maze.goals)
        for i, j in queue:
            costs[i][j] = 0
        while queue:
            i, j = queue.popleft()
            for bit, _, dx, dy in ways:
                a, b = i + dx, j + dy
                if not walls[i][j] & bit and 0 <= a < width and 0 <= b < height and costs[a][b] < 0:
                    costs[a][b] = costs[i][j] + 1
                    queue.append((a, b))
        for turn in 0, 1, 3, 2:
            bit, _, dx, dy = ways[(facing + turn) % 4]
            if not walls[x][y] & bit and costs[x + dx][y + dy] == costs[x][y] - 1:
                x, y, facing, moves = x + dx, y + dy, (facing + turn) % 4, moves + 1
                break
    return moves


def timed_fastest(decisions_s: list[float]) -> Explorer:
    @tremaux.runs_on
    def timed(mouse: tremaux.Mouse) -> PlannedWalk:
        choices: Iterator[Choice] = tremaux.load_explorer("fastest")(mouse)
        while True:
            began = time.process_time()
            try:
                choice = next(choices)
            except StopIteration as stop:
                return list(stop.value)
            decisions_s.append(time.process_time() - began)
            yield choice

    return timed


def main() -> int:
    mazes = contest_mazes()
    moves = dict.fromkeys(("baseline", "flood", "prove", "fastest"), 0)
    cpu_s = dict.fromkeys(moves, 0.0)
    best = {"prove": 0, "fastest": 0}
    decisions_s: list[float] = []
    for maze, _ in mazes:
        shortest, quickest = maze.shortest_moves, routes.fastest(maze, CHAMPION)
        assert quickest is not None
        began = time.process_time()
        moves["baseline"] += plain_flood(maze)
        cpu_s["baseline"] += time.process_time() - began
        results = {}
        for name in "flood", "prove", "fastest":
            clocked = name == "fastest" and maze.size == (16, 16)
            began = time.process_time()
            results[name] = tremaux.run(timed_fastest(decisions_s) if clocked else name, maze)
            cpu_s[name] += time.process_time() - began
            moves[name] += results[name].moves
        best["prove"] += len(results["prove"].route or ()) - 1 == shortest
        best["fastest"] += abs((results["fastest"].route_seconds or 0) - quickest.seconds) < 1e-5
        if maze.name == "japan2017ef.txt":
            for name, profile in BUILT_IN.items():
                print(f"{maze.name}, {name}: shortest {routes.shortest(maze, profile)}; ", end="")
                print(f"fastest {routes.fastest(maze, profile)}")

    count, kerise = len(mazes), sum(cells or 0 for _, cells in mazes)
    print(f"\n{count} mazes  cells  x KERISE  best route  CPU ms a maze  moves per CPU s")
    for name in moves:
        ratio = f"{moves[name] / kerise:.3f}" if kerise and name in best else ""
        row = f"{name:9}{moves[name] / count:7.1f}{ratio:>10}{best.get(name, ''):>12}"
        print(f"{row}{1000 * cpu_s[name] / count:15.2f}{moves[name] / cpu_s[name]:17,.0f}")
    rate = {name: moves[name] / cpu_s[name] for name in moves}
    print(f"\nflood makes {rate['flood'] / rate['baseline']:.1f} x the baseline's moves per CPU s")
    print(f"prove takes {cpu_s['prove'] / cpu_s['baseline']:.2f} x the baseline's CPU per maze")
    if decisions_s:
        p99_ms, worst_ms = 1000 * quantiles(decisions_s, n=100)[98], 1000 * max(decisions_s)
        print(f"fastest decides in {p99_ms:.1f} ms at the 99th percentile, {worst_ms:.1f} at worst")
    return int(min(best.values()) < count)


if __name__ == "__main__":
    sys.exit(main())
