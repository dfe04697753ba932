"""Trials through the real host and a port, judged by the model. Benchmarks run them at length."""

import json
import subprocess
import sys
from random import Random

import tremaux
from tests.faulty import FaultyLine
from tests.sim.physics.robots import first_ukmarsbot
from tremaux import Motion, Side
from tremaux.backends.firmware import firmware_processor
from tremaux.backends.physics import paced_device
from tremaux.firmware_bridge.link.virtual import VirtualPort
from tremaux.sim.formats import dump_maze
from tremaux.sim.physics.model import Model


class CountingModel(Model):
    """It notes each cell that the robot really enters."""

    def place(self, cell, heading):
        super().place(cell, heading)
        self.entered = [cell]

    def step(self, dt_s):
        super().step(dt_s)
        if self.cell != self.entered[-1]:
            self.entered.append(self.cell)


def walk_through_faults(firmware, moves, seed=0):
    """Returns the cells asked for, those really entered, the byte faults and the wall touches."""
    maze, random = tremaux.generate_maze("contest", size=8, seed=seed), Random(seed)
    model = CountingModel(maze, first_ukmarsbot(), seed)
    line = FaultyLine(paced_device(model, firmware_processor(firmware, model)), 0.02, seed=seed)
    asked, heading = [maze.start], maze.heading
    with VirtualPort(line) as port, tremaux.connect(port.url, reply_timeout_s=30) as robot:
        for _ in range(moves):
            exits = [side for side in Side if not maze.wall(asked[-1], heading.turn(side))]
            side = random.choice([side for side in exits if side is not Side.BACK] or exits)
            assert robot.move(Motion((side,))).steps == 1
            heading = heading.turn(side)
            asked.append(heading.step(asked[-1]))
    return asked, model.entered, line.faults, model.touches


class BrownOut(FaultyLine):
    """Resets the board once: `after_s` into its run, or as soon after as a move is under way."""

    def __init__(self, device, model, after_s):
        super().__init__(device, byte_faults=0, repeats=0)
        self.model, self.after_s, self.driven_s = model, after_s, 0.0
        self.busy = self.done = False

    def exchange(self, data, wait_s):
        before_s = self.model.seconds
        sent = self.device.exchange(data, wait_s)
        self.busy = b"BUSY" in sent.splitlines()[-1] if sent else self.busy
        if self.model.speed_mm_s > 100:
            self.driven_s += self.model.seconds - before_s
            if self.busy and not self.done and self.driven_s > self.after_s:
                self.done = True
                self.device.reset()
        return sent


def reset_and_resume(firmware, folder, seed=0, size=6):
    """Whether a reset in mid-move was detected, and whether `--resume` then reached the goal."""
    maze = tremaux.generate_maze("contest", size=size, seed=seed)
    maze_file, log = folder / f"{seed}.txt", folder / f"{seed}.jsonl"
    maze_file.write_bytes(dump_maze(maze, "text"))
    model = Model(maze, first_ukmarsbot(), seed)
    after_s = Random(seed).uniform(0.1, 0.4 * maze.shortest_moves)
    device = BrownOut(paced_device(model, firmware_processor(firmware, model)), model, after_s)
    with VirtualPort(device) as port:
        code, first = _run("--port", port.url, "--maze", maze_file, "--log", log)
        detected = device.done and code == 3 and "rebooted" in first["message"]
        detected = detected and not model.powered
        touches = model.touches  # a robot that coasts after a reset may touch; a resumed one not
        code, second = _run("--resume", log, "--placed", "--port", port.url)
    arrived = model.cell in maze.goals and model.touches == touches
    return detected, code == 0 and second["outcome"] == "goal" and arrived


def _run(*arguments):
    command = [sys.executable, "-m", "tremaux", "run", "--json", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, check=False)
    assert done.stdout, done.stderr
    return done.returncode, json.loads(done.stdout)
