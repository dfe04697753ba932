"""The whole robot in its maze.

Firmware is wired to `drive`, `counts`, `light`, `battery_mv` and `button` alone. The true pose
leaves only through `trace`, for the log.
"""

from math import cos, degrees, hypot, pi, radians, sin, tau
from random import Random

from tremaux.robot.compass import Cell, Heading
from tremaux.robot.events import Body, Traced
from tremaux.sim.maze import Maze
from tremaux.sim.physics.arena import Arena
from tremaux.sim.physics.drive import Drive
from tremaux.sim.physics.infrared import Infrared
from tremaux.sim.physics.profile import RobotProfile

_SAMPLE_S = 0.04
_MAX_PUSHES = 4


class Model:
    """The same maze, profile, seed and motor commands give the same run."""

    def __init__(self, maze: Maze, profile: RobotProfile, seed: int = 0) -> None:
        self.maze, self.profile = maze, profile
        self._random = Random(seed)
        self._arena = Arena(maze, profile.cell_mm, profile.wall_mm)
        self._wheels = Drive(profile, self._random)
        self._infrared = Infrared(profile, self._arena, self._random)
        self._track_mm = profile.track_mm * (1 + profile.track_error)
        self._duties = (0.0, 0.0)

        self.seconds = 0.0
        self.battery_v = profile.battery_v
        self.ambient = round(profile.ambient_reading)
        self.button = False
        self.jammed = False
        """Something holds the wheels."""
        self.touches = 0
        """How many times it has run into a wall or post."""
        self.tracing = False
        self._touching = self._touched = False
        self._samples: list[tuple[float, ...]] = []
        self._sample_due_s = 0.0
        self.place(maze.start, maze.heading)

    def drive(self, left_duty: float, right_duty: float) -> None:
        """Set each motor's share of the battery, from -1 to 1. At 0 its windings are shorted."""
        self._duties = left_duty, right_duty

    def counts(self) -> tuple[int, int]:
        return self._wheels.counts()

    def light(self) -> list[int]:
        return self._infrared.read(self.x_mm, self.y_mm, self.angle_rad, self.ambient)

    def battery_mv(self) -> int:
        load = abs(self._duties[0]) + abs(self._duties[1])
        return round(1000 * self.battery_v * (1 - self.profile.battery_sag * load / 2))

    def step(self, dt_s: float) -> None:
        """Let time pass. Steps should be of 10 ms or less."""
        self.seconds += dt_s
        if self.jammed:
            self._wheels.left_mm_s = self._wheels.right_mm_s = 0.0
        else:
            volts, (left, right) = self.battery_mv() / 1000, self._duties
            left_mm, right_mm = self._wheels.step(left * volts, right * volts, dt_s)
            if left_mm or right_mm:
                self._move(left_mm, right_mm)
        if self.tracing and self.seconds >= self._sample_due_s:
            self._sample()

    @property
    def powered(self) -> bool:
        return self._duties != (0.0, 0.0)

    @property
    def speed_mm_s(self) -> float:
        """That of the faster wheel."""
        return max(abs(self._wheels.left_mm_s), abs(self._wheels.right_mm_s))

    @property
    def cell(self) -> Cell:
        """The cell that the middle of the axle is in."""
        return int(self.x_mm // self.profile.cell_mm), int(self.y_mm // self.profile.cell_mm)

    def place(self, cell: Cell, heading: Heading) -> None:
        """Put it down at rest, as far off the centre and askew as the profile says."""
        p, bearing = self.profile, self._random.uniform(0, tau)
        self.x_mm = (cell[0] + 0.5) * p.cell_mm + p.start_error_mm * cos(bearing)
        self.y_mm = (cell[1] + 0.5) * p.cell_mm + p.start_error_mm * sin(bearing)
        askew = radians(p.start_error_deg) * self._random.choice((-1, 1))
        self.angle_rad = (Heading.EAST - heading) * pi / 2 + askew  # anticlockwise from east
        self._wheels.left_mm_s = self._wheels.right_mm_s = 0.0
        self._touching = False

    def push(self, distance_mm: float) -> None:
        """Roll it straight by hand, forward or back."""
        self._wheels.roll(distance_mm, distance_mm)
        self._move(distance_mm, distance_mm)

    def body(self) -> Body:
        p = self.profile
        return Body(p.cell_mm, p.wall_mm, p.outline, self._infrared.beams)

    def trace(self) -> Traced:
        """The true trajectory since the last call. Set `tracing` to have it kept."""
        self._sample()
        traced = Traced(tuple(self._samples), self._touched)
        self._samples, self._touched = [], False
        return traced

    def _move(self, left_mm: float, right_mm: float) -> None:
        forward, turn = (left_mm + right_mm) / 2, (right_mm - left_mm) / self._track_mm
        self.x_mm += forward * cos(self.angle_rad + turn / 2)
        self.y_mm += forward * sin(self.angle_rad + turn / 2)
        self.angle_rad += turn
        self._collide()

    def _collide(self) -> None:
        """A wall pushes the body back out, and takes the speed that was aimed at it."""
        c, s, outline = cos(self.angle_rad), sin(self.angle_rad), self.profile.outline
        touching = False
        for _ in range(_MAX_PUSHES):
            x_mm, y_mm = self.x_mm, self.y_mm
            shift = self._arena.push_out(
                [x_mm + c * x - s * y for x, y in outline],
                [y_mm + s * x + c * y for x, y in outline],
            )
            if shift is None:
                break
            touching = self._touched = True
            self.x_mm += shift[0]
            self.y_mm += shift[1]
            wheels, head_on = self._wheels, (shift[0] * c + shift[1] * s) / hypot(*shift)
            forward = (wheels.left_mm_s + wheels.right_mm_s) / 2
            if head_on * forward < 0:
                wheels.left_mm_s -= forward * head_on**2
                wheels.right_mm_s -= forward * head_on**2
        self.touches += touching and not self._touching
        self._touching = touching

    def _sample(self) -> None:
        self._sample_due_s = self.seconds + _SAMPLE_S - 1e-6
        seconds = round(self.seconds, 3)
        if self._samples and self._samples[-1][0] == seconds:
            return
        bearing = round(90 - degrees(self.angle_rad), 1) % 360
        pose = seconds, round(self.x_mm, 1), round(self.y_mm, 1), round(bearing, 1)
        self._samples.append((*pose, *map(round, self._infrared.lengths_mm)))
