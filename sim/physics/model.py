"""The whole robot in its maze.

A program is wired to its motors and sensors alone. The true pose is for the referee and the log.
"""

from math import cos, degrees, floor, isfinite, pi, radians, sin, tau
from random import Random
from typing import Any, NoReturn, cast

from tremaux.robot.compass import Cell, Heading
from tremaux.robot.description import Point, RobotDescription
from tremaux.robot.errors import InputError, suggest
from tremaux.robot.events import Body, LostLine, Traced
from tremaux.sim.maze import Maze
from tremaux.sim.physics.chassis import Chassis
from tremaux.sim.physics.drive import Drive
from tremaux.sim.physics.parts.beam import Beam
from tremaux.sim.physics.parts.part import Part
from tremaux.sim.physics.tyres import GRAVITY_MM_S2
from tremaux.sim.physics.worlds import WORLDS
from tremaux.sim.physics.worlds.tracker import Tracker

_SAMPLE_S, _FAST_SAMPLE_S, _FAST_MM_S = 0.04, 0.02, 600.0
_MAX_STEP_S = 0.01
_MAX_SKIDDING_STEP_S = 0.002
_MAX_STEP_MM = 8.0


def parts_of(description: RobotDescription) -> dict[str, Part]:
    """A description's sensors, each of which is of a class in the table of parts."""
    return cast(dict[str, Part], description.sensors)


def _logged(part: Part) -> list[float | None]:
    """Its latest reading, as one number for each of its channels."""
    if part.latest is None:
        return [None] * (part.reading_size or 1)
    values, digits = (part.latest, 2) if part.reading_size else ((part.latest,), 1)
    return [round(value, digits) if isfinite(value) else None for value in values]


class Model:
    """The same maze, description, seed and motor commands give the same run."""

    def __init__(self, maze: Maze, description: RobotDescription, seed: int = 0) -> None:
        maze = WORLDS[description.world.kind].as_built(maze, description)
        self.maze, self.description, self.seed = maze, description, seed
        d = description
        self._random = Random(seed)
        self.world = WORLDS[d.world.kind](maze, d, seed)
        self._drive = Drive(d, seed)
        self.chassis = Chassis(d, self.world, self._drive)
        self._duties: tuple[float | None, float | None] = (0.0, 0.0)
        self._load = self._driven_s = 0.0

        self.seconds = 0.0
        self.battery_v = d.battery_v
        self.ambient = round(d.flaws.ambient_reading)
        self.inputs = {name: 0 for name, part in parts_of(d).items() if part.settings}
        """1 for a button that is down, and each switch's setting."""
        self.parts = {name: part.mounted(self, name, seed) for name, part in parts_of(d).items()}
        self._beams = {name: part for name, part in self.parts.items() if isinstance(part, Beam)}
        self._plotted = self._beams | {n: p for n, p in self.parts.items() if p.is_plotted}
        self._tracker = self.world.tracker([p.spots for p in self.parts.values() if p.spots])
        self._buttons = list(d.sensing("press"))
        self._button = False
        self.jammed = False
        """Something holds the wheels."""
        self.touches = 0
        """How many times it has run into a wall or post."""
        self.judge_due_s = 0.0
        """Until then, a referee need only see the steps that enter a cell or begin a touch."""
        self.tracing = False
        self._touched = False
        self._touch_points: list[tuple[float, float, float]] = []
        self._samples: list[tuple[float, ...]] = []
        self._values: list[tuple[float | None, ...]] = []
        self._aims: list[tuple[float, int, float]] = []
        self._entered: list[tuple[float, Cell, Cell]] = []
        self._traced_deg = {name: beam.deg for name, beam in self._beams.items() if beam.turner}
        self._sample_due_s = 0.0
        self.place(maze.start, maze.heading)

    # What a program drives

    def drive(self, left_duty: float | None, right_duty: float | None) -> None:
        """Set each motor's share of the battery, from -1 to 1.

        At 0 its windings are shorted, and it brakes. With None they are open, and it coasts.
        """
        self._duties = left_duty, right_duty
        self._load = (abs(left_duty or 0.0) + abs(right_duty or 0.0)) * 0.5

    def aim(self, name: str, deg: float) -> None:
        """Command the servo that turns this sensor, from 0 to 180 degrees."""
        if name not in self._traced_deg:
            raise InputError(f"no servo turns a sensor named {name!r}. Give it the key `servo`.")
        for beam in self._beams.values():
            if beam.turner and beam.servo == self._beams[name].servo:
                beam.turner.aim(deg)

    def step(self, dt_s: float) -> None:
        """Let time pass."""
        drive = self._drive
        while dt_s > 1e-12:
            step_s, step_mm = dt_s, drive.forward_mm_s * dt_s
            if drive.skidding or dt_s > _MAX_STEP_S or not -_MAX_STEP_MM <= step_mm <= _MAX_STEP_MM:
                step_s = self._shortened(dt_s)
            dt_s -= step_s
            self.seconds += step_s
            self.chassis.seconds += step_s
            if self.jammed:
                drive.stop()
            elif drive.moving or self._load:
                self._run_motors(step_s)
            else:
                drive.accel_mm_s2 = (0.0, 0.0)
            if self.tracing and self.seconds >= self._sample_due_s:
                self._sample()

    def run(self, dt_s: float, steps: int) -> int:
        """Take that many steps, or stop at one that the referee must see. Returns how many."""
        cell, touches = self.cell, self.touches
        for taken in range(1, steps + 1):
            self.step(dt_s)
            if self.seconds >= self.judge_due_s or self.touches != touches or self.cell != cell:
                return taken
        return steps

    # What a program senses

    def counts(self) -> tuple[int, int]:
        """Each wheel's position in quadrature counts, whatever encoders it has."""
        return self._drive.counts()

    def measure(self, name: str, age_s: float = 0.0) -> Any:
        """A fresh measurement by one sensor, from where the robot was `age_s` ago.

        A distance is in mm, and is infinite if there is no echo or no target.
        """
        return (self.parts.get(name) or self._no_sensor(name)).sample(age_s)

    def read(self, name: str) -> Any:
        """The latest measurement of a sensor that runs freely."""
        return (self.parts.get(name) or self._no_sensor(name)).read()

    def accel_g(self) -> tuple[float, float]:
        """What an accelerometer over the axle feels, forward and to the left."""
        forward, sideways = self._drive.accel_mm_s2
        return forward / GRAVITY_MM_S2, sideways / GRAVITY_MM_S2

    def loaded_battery_v(self) -> float:
        """After its sag under the motors, and its fall over the run."""
        d = self.description
        volts = self.battery_v * (1.0 - d.battery_sag * self._load)
        if fall := d.flaws.battery_fall:
            volts *= 1.0 - fall * min(self._driven_s / d.flaws.battery_fall_s, 1.0)
        return volts

    def battery_mv(self) -> int:
        return round(1000 * self.loaded_battery_v())

    @property
    def button(self) -> bool:
        """Whether the first button is down."""
        return bool(self.inputs[self._buttons[0]]) if self._buttons else self._button

    @button.setter
    def button(self, down: bool) -> None:
        self._button = down
        if self._buttons:
            self.inputs[self._buttons[0]] = int(down)

    # What an operator or referee sees and does

    @property
    def x_mm(self) -> float:
        return self.chassis.x_mm

    @x_mm.setter
    def x_mm(self, mm: float) -> None:
        self.chassis.x_mm = mm

    @property
    def y_mm(self) -> float:
        return self.chassis.y_mm

    @y_mm.setter
    def y_mm(self, mm: float) -> None:
        self.chassis.y_mm = mm

    @property
    def angle_rad(self) -> float:
        """Anticlockwise from east."""
        return self.chassis.angle_rad

    @angle_rad.setter
    def angle_rad(self, angle: float) -> None:
        self.chassis.angle_rad = angle

    @property
    def cell(self) -> Cell:
        """The cell that it has reached by the maze's passages."""
        return self._tracker.cell if self._tracker else self.axle_cell

    @property
    def lost_line(self) -> LostLine | None:
        """Where it left the line, if it is off it now."""
        return self._tracker.lost if self._tracker else None

    @property
    def axle_cell(self) -> Cell:
        """The cell that the middle of the axle is in."""
        chassis, cell_mm = self.chassis, self.description.cell_mm
        return floor(chassis.x_mm / cell_mm), floor(chassis.y_mm / cell_mm)

    @property
    def duties(self) -> Point:
        return self._duties[0] or 0.0, self._duties[1] or 0.0

    @property
    def powered(self) -> bool:
        return bool(self._load)

    @property
    def skidding(self) -> bool:
        return self._drive.skidding

    @property
    def wheel_mm_s(self) -> Point:
        return self._drive.left.mm_s, self._drive.right.mm_s

    @property
    def forward_mm_s(self) -> float:
        """The body's speed, at the middle of the axle."""
        return self._drive.forward_mm_s

    @property
    def speed_mm_s(self) -> float:
        """That of the faster wheel."""
        return max(abs(self._drive.left.mm_s), abs(self._drive.right.mm_s))

    def unread(self) -> list[str]:
        """The sensors for navigating that have never been measured."""
        return [name for name, part in self._plotted.items() if part.latest is None]

    def place(self, cell: Cell, heading: Heading) -> None:
        """Put it down at rest, as far off the centre and askew as the description says."""
        d, bearing = self.description, self._random.uniform(0, tau)
        askew = radians(d.flaws.start_error_deg) * self._random.choice((-1, 1))
        self.chassis.place(
            (cell[0] + 0.5) * d.cell_mm + d.flaws.start_error_mm * cos(bearing),
            (cell[1] + 0.5) * d.cell_mm + d.flaws.start_error_mm * sin(bearing),
            (Heading.EAST - heading) * pi / 2 + askew,
        )
        self._drive.stop()
        if self._tracker:
            self._tracker.place(cell)
        for part in self.parts.values():
            part.held_period = None

    def push(self, distance_mm: float, turn_rad: float = 0.0) -> None:
        """Roll it by hand, forward or back. It is lifted to be turned, so its wheels stay still."""
        self._drive.roll(distance_mm)
        point = self.chassis.move(distance_mm, 0.0, turn_rad, 0.0)
        if self.chassis.free_s == 0.0:
            self._note_contact(point)
        if self._tracker:
            self._track(self._tracker)

    def back_up(self) -> None:
        """Slide it back by hand until its tail is square against the wall behind it."""
        d, chassis = self.description, self.chassis
        angle = round(chassis.angle_rad / (pi / 2)) * pi / 2
        (i, j), c, s = self.cell, round(cos(angle)), round(sin(angle))
        back_mm = d.half_gap_mm + min(x for x, _ in d.outline) - 0.5
        chassis.place(
            (i + 0.5) * d.cell_mm - c * back_mm if c else chassis.x_mm,
            (j + 0.5) * d.cell_mm - s * back_mm if s else chassis.y_mm,
            angle,
        )

    def cover(self, name: str, distance_mm: float | None) -> None:
        """Hold a hand in front of a sensor. None takes it away."""
        if name not in self._beams:
            raise InputError(f"no wall sensor is named {name!r}. {suggest(name, self._beams)}")
        self._beams[name].hand_mm = distance_mm

    # The trace

    def body(self) -> Body:
        d, beams = self.description, self._beams.values()
        readings: list[tuple[str, str]] = []
        spots: list[tuple[float, float, int]] = []
        for name, part in self._plotted.items():
            spots += [(x, y, n) for n, (x, y) in enumerate(part.spots, len(readings))]
            readings += [(channel, part.unit) for channel in part.channel_names(name)]
        return Body(
            d.cell_mm,
            d.wall_mm,
            d.outline,
            tuple((*beam.at_mm, beam.deg) for beam in beams),
            names=tuple(self._beams),
            cones_deg=tuple(beam.beam_deg for beam in beams),
            readings=tuple(readings),
            tape=d.world.tape,
            spots=tuple(spots),
        )

    def trace(self) -> Traced:
        """The true trajectory since the last call. Set `tracing` to have it kept."""
        self._sample()
        traced = Traced(
            tuple(self._samples),
            self._touched,
            signals=tuple(self._values),
            aims=tuple(self._aims),
            touches=tuple(self._touch_points),
            entered=tuple(self._entered),
        )
        self._samples, self._values, self._aims, self._touch_points = [], [], [], []
        self._touched, self._entered = False, []
        return traced

    def _sample(self) -> None:
        interval_s = _FAST_SAMPLE_S if self.speed_mm_s > _FAST_MM_S else _SAMPLE_S
        self._sample_due_s = self.seconds + interval_s - 1e-6
        seconds, chassis = round(self.seconds, 3), self.chassis
        if self._samples and self._samples[-1][0] == seconds:
            return
        bearing = round(90 - degrees(chassis.angle_rad), 1) % 360
        pose = seconds, round(chassis.x_mm, 1), round(chassis.y_mm, 1), round(bearing, 1)
        self._samples.append((*pose, *[round(beam.length_mm) for beam in self._beams.values()]))
        duties = [round(duty, 2) for duty in self.duties]
        readings = [value for part in self._plotted.values() for value in _logged(part)]
        self._values.append((seconds, *duties, *map(round, self.wheel_mm_s), *readings))
        for name, traced_deg in self._traced_deg.items():
            if (deg := round(self._beams[name].aim_deg(), 1)) != traced_deg:
                self._traced_deg[name] = deg
                self._aims.append((seconds, list(self._beams).index(name), deg))

    def _shortened(self, dt_s: float) -> float:
        drive = self._drive
        most_s = _MAX_SKIDDING_STEP_S if drive.skidding else _MAX_STEP_S
        speed = abs(drive.forward_mm_s) + abs(drive.sideways_mm_s)
        if speed * most_s > _MAX_STEP_MM:
            most_s = _MAX_STEP_MM / speed
        return dt_s if dt_s <= most_s + 1e-9 else most_s

    def _run_motors(self, dt_s: float) -> None:
        if self._load > 0.0:
            self._driven_s += dt_s
        left, right = self._duties
        volts = self.loaded_battery_v() - self.description.driver_drop_v
        if volts < 0.0:
            volts = 0.0
        if moved := self._drive.step(left and left * volts, right and right * volts, dt_s):
            ahead_mm, aside_mm, turn_rad = moved
            point = self.chassis.move(ahead_mm, aside_mm, turn_rad, dt_s)
            if self.chassis.free_s == 0.0:
                self._note_contact(point)
            if self._tracker:
                self._track(self._tracker)

    def _track(self, tracker: Tracker) -> None:
        left = tracker.cell
        tracker.move(*self.chassis.pose(), self.seconds)
        if self.tracing and tracker.cell != left:
            self._entered.append((round(self.seconds, 3), left, tracker.cell))

    def _note_contact(self, point: Point | None) -> None:
        """`point` is given only as a touch begins."""
        self._touched = True
        if point:
            self.touches += 1
            if self.tracing:
                x_mm, y_mm = point
                self._touch_points.append((round(self.seconds, 3), round(x_mm, 1), round(y_mm, 1)))

    def _no_sensor(self, name: str) -> NoReturn:
        raise InputError(f"no sensor is named {name!r}. {suggest(str(name), self.parts)}")
