"""The whole robot in its maze.

A program is wired to its motors and sensors alone. The true pose is for the referee and the log.
"""

from math import cos, degrees, floor, inf, pi, radians, sin, tau
from random import Random

from tremaux.robot.compass import Cell, Heading
from tremaux.robot.description import Point, RobotDescription
from tremaux.robot.errors import InputError, suggest
from tremaux.robot.events import Body, Traced
from tremaux.sim.maze import Maze
from tremaux.sim.physics.arena import Arena
from tremaux.sim.physics.beams import BEAMS, FULL_SCALE, Infrared, Sharp
from tremaux.sim.physics.chassis import Chassis
from tremaux.sim.physics.drive import Drive
from tremaux.sim.physics.gyro import Gyro
from tremaux.sim.physics.servo import Servo
from tremaux.sim.physics.tyres import GRAVITY_MM_S2

_SAMPLE_S, _FAST_SAMPLE_S, _FAST_MM_S = 0.04, 0.02, 600.0
_MAX_STEP_S = 0.01
_MAX_SKIDDING_STEP_S = 0.002
_MAX_STEP_MM = 8.0


class Model:
    """The same maze, description, seed and motor commands give the same run.

    Each part has random numbers of its own, so reading one sensor changes nothing else.
    """

    def __init__(self, maze: Maze, description: RobotDescription, seed: int = 0) -> None:
        self.maze, self.description, self.seed = maze, description, seed
        d, sensors = description, description.sensors
        self._random = Random(seed)
        arena = Arena(maze, d.cell_mm, d.wall_mm, d.reflectance_spread, seed)
        self._drive = Drive(d, seed)
        self._chassis = Chassis(d, arena, self._drive)
        self._beams = {
            name: BEAMS[sensor.kind](sensor, d, arena, Random(f"{seed} {name}"))
            for name, sensor in sensors.items()
            if sensor.has_beam
        }
        self._gyros = {
            name: Gyro(sensors[name], d, self._chassis, Random(f"{seed} {name}"))
            for name in self._named("mpu6050")
        }
        self._servos = {
            name: Servo(d.servo_deg_s) for name in sensors if sensors[name].servo is not None
        }
        self._buttons = self._named("button")
        self._latest: dict[str, float | None] = dict.fromkeys([*self._beams, *self._gyros])
        self._held: dict[str, tuple[int, float]] = {}
        self._duties: tuple[float | None, float | None] = (0.0, 0.0)
        self._load = self._driven_s = 0.0

        self.seconds = 0.0
        self.battery_v = d.battery_v
        self.ambient = round(d.ambient_reading)
        self.inputs = dict.fromkeys([*self._buttons, *self._named("dip")], 0)
        """1 for a button that is down, and each switch's setting."""
        self._button = False
        self.jammed = False
        """Something holds the wheels."""
        self.touches = 0
        """How many times it has run into a wall or post."""
        self.tracing = False
        self._touched = False
        self._touch_points: list[tuple[float, float, float]] = []
        self._samples: list[tuple[float, ...]] = []
        self._values: list[tuple[float | None, ...]] = []
        self._aims: list[tuple[float, int, float]] = []
        self._traced_deg = {name: sensors[name].deg for name in self._servos}
        self._sample_due_s = 0.0
        self.place(maze.start, maze.heading)

    # What a program drives

    def drive(self, left_duty: float | None, right_duty: float | None) -> None:
        """Set each motor's share of the battery, from -1 to 1.

        At 0 its windings are shorted, and it brakes. With None they are open, and it coasts.
        """
        self._duties = left_duty, right_duty
        self._load = (abs(left_duty or 0.0) + abs(right_duty or 0.0)) / 2

    def aim(self, name: str, deg: float) -> None:
        """Command the servo that turns this sensor, from 0 to 180 degrees."""
        if name not in self._servos:
            raise InputError(f"no servo turns a sensor named {name!r}. Give it the key `servo`.")
        sensors = self.description.sensors
        for other, servo in self._servos.items():
            if sensors[other].servo == sensors[name].servo:
                servo.aim(deg, self._chassis.seconds)

    def step(self, dt_s: float) -> None:
        """Let time pass."""
        drive, chassis = self._drive, self._chassis
        while dt_s > 1e-12:
            most_s = _MAX_SKIDDING_STEP_S if drive.skidding else _MAX_STEP_S
            speed = abs(drive.forward_mm_s) + abs(drive.sideways_mm_s)
            if speed * most_s > _MAX_STEP_MM:
                most_s = _MAX_STEP_MM / speed
            step_s = dt_s if dt_s <= most_s + 1e-9 else most_s
            dt_s -= step_s
            self.seconds += step_s
            chassis.seconds += step_s
            if self.jammed:
                drive.stop()
            elif self._load or drive.moving:
                self._run_motors(step_s)
            else:
                drive.accel_mm_s2 = (0.0, 0.0)
            if self.tracing and self.seconds >= self._sample_due_s:
                self._sample()

    # What a program senses

    def counts(self) -> tuple[int, int]:
        """Each wheel's position in quadrature counts, whatever encoders it has."""
        return self._drive.counts()

    def measure(self, name: str, age_s: float = 0.0) -> float:
        """A fresh measurement by one sensor, from where the robot was `age_s` ago.

        A distance is in mm, and is infinite if there is no echo or no target.
        """
        if beam := self._beams.get(name):
            deg = self._aim_deg(name, age_s) if self._servos else beam.sensor.deg
            value = beam.measure(self._chassis.pose(age_s), deg)
            if type(beam) is Infrared:
                headroom = FULL_SCALE - self.ambient
                value = int(value + 0.5) if value < headroom else max(headroom, 0)
        elif name in self._gyros:
            value = self._gyros[name].measure()
        elif name in self.inputs:
            return self.inputs[name]
        elif name in self.description.sensors:
            return self._battery_v()
        else:
            raise InputError(self._no_sensor(name))
        self._latest[name] = value
        return value

    def read(self, name: str) -> float:
        """The latest measurement of a sensor that runs freely, taken midway through its period."""
        beam = self._beams.get(name)
        if beam is None or not (period_s := beam.spec.period_s):
            return self.measure(name)
        now_s = self._chassis.seconds
        turn = floor(now_s / period_s + 1e-6)
        held = self._held.get(name)
        if held is None or held[0] != turn:
            held = self._held[name] = turn, self.measure(name, now_s - (turn - 0.5) * period_s)
        return held[1]

    def volts(self, name: str) -> float:
        """A Sharp sensor's output."""
        beam = self._beams[name]
        assert isinstance(beam, Sharp)
        return beam.volts(self.read(name))

    def accel_g(self) -> tuple[float, float, float]:
        """What an accelerometer over the axle feels: forward, to the left and up."""
        forward, sideways = self._drive.accel_mm_s2
        return forward / GRAVITY_MM_S2, sideways / GRAVITY_MM_S2, 1.0

    def battery_mv(self) -> int:
        return round(1000 * self._battery_v())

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
        return self._chassis.x_mm

    @x_mm.setter
    def x_mm(self, mm: float) -> None:
        self._chassis.x_mm = mm

    @property
    def y_mm(self) -> float:
        return self._chassis.y_mm

    @y_mm.setter
    def y_mm(self, mm: float) -> None:
        self._chassis.y_mm = mm

    @property
    def angle_rad(self) -> float:
        """Anticlockwise from east."""
        return self._chassis.angle_rad

    @angle_rad.setter
    def angle_rad(self, angle: float) -> None:
        self._chassis.angle_rad = angle

    @property
    def cell(self) -> Cell:
        """The cell that the middle of the axle is in."""
        chassis, cell_mm = self._chassis, self.description.cell_mm
        return int(chassis.x_mm // cell_mm), int(chassis.y_mm // cell_mm)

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
    def speed_mm_s(self) -> float:
        """That of the faster wheel."""
        return max(abs(self._drive.left.mm_s), abs(self._drive.right.mm_s))

    def unread(self) -> list[str]:
        """The wall sensors and gyros that have never been measured."""
        return [name for name, value in self._latest.items() if value is None]

    def place(self, cell: Cell, heading: Heading) -> None:
        """Put it down at rest, as far off the centre and askew as the description says."""
        d, bearing = self.description, self._random.uniform(0, tau)
        askew = radians(d.start_error_deg) * self._random.choice((-1, 1))
        self._chassis.place(
            (cell[0] + 0.5) * d.cell_mm + d.start_error_mm * cos(bearing),
            (cell[1] + 0.5) * d.cell_mm + d.start_error_mm * sin(bearing),
            (Heading.EAST - heading) * pi / 2 + askew,
        )
        self._drive.stop()
        self._held.clear()

    def push(self, distance_mm: float) -> None:
        """Roll it straight by hand, forward or back."""
        self._drive.roll(distance_mm)
        self._move(distance_mm, 0.0, 0.0, 0.0)

    def back_up(self) -> None:
        """Slide it back by hand until its tail is square against the wall behind it."""
        d, chassis = self.description, self._chassis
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
        return Body(
            d.cell_mm,
            d.wall_mm,
            d.outline,
            tuple((*beam.sensor.at_mm, beam.sensor.deg) for beam in beams),
            names=tuple(self._beams),
            cones_deg=tuple(beam.spec.beam_deg for beam in beams),
            readings=tuple((name, d.sensors[name].spec.unit) for name in self._latest),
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
        )
        self._samples, self._values, self._aims, self._touch_points = [], [], [], []
        self._touched = False
        return traced

    def _sample(self) -> None:
        interval_s = _FAST_SAMPLE_S if self.speed_mm_s > _FAST_MM_S else _SAMPLE_S
        self._sample_due_s = self.seconds + interval_s - 1e-6
        seconds, chassis = round(self.seconds, 3), self._chassis
        if self._samples and self._samples[-1][0] == seconds:
            return
        bearing = round(90 - degrees(chassis.angle_rad), 1) % 360
        pose = seconds, round(chassis.x_mm, 1), round(chassis.y_mm, 1), round(bearing, 1)
        self._samples.append((*pose, *[round(beam.length_mm) for beam in self._beams.values()]))
        duties = [round(duty or 0.0, 2) for duty in self._duties]
        readings = [None if v is None or v == inf else round(v, 1) for v in self._latest.values()]
        self._values.append((seconds, *duties, *map(round, self.wheel_mm_s), *readings))
        for name, traced_deg in self._traced_deg.items():
            if (deg := round(self._aim_deg(name, 0.0), 1)) != traced_deg:
                self._traced_deg[name] = deg
                self._aims.append((seconds, list(self._beams).index(name), deg))

    def _battery_v(self) -> float:
        d = self.description
        volts = self.battery_v * (1 - d.battery_sag * self._load)
        if d.battery_fall:
            volts *= 1 - d.battery_fall * min(self._driven_s / d.battery_fall_s, 1.0)
        return volts

    def _run_motors(self, dt_s: float) -> None:
        if self._load:
            self._driven_s += dt_s
        volts, (left, right) = self._battery_v() - self.description.driver_drop_v, self._duties
        if volts < 0:
            volts = 0.0
        if moved := self._drive.step(left and left * volts, right and right * volts, dt_s):
            self._move(*moved, dt_s)

    def _move(self, ahead_mm: float, aside_mm: float, turn_rad: float, dt_s: float) -> None:
        if point := self._chassis.move(ahead_mm, aside_mm, turn_rad, dt_s):
            self.touches += 1
            if self.tracing:
                x_mm, y_mm = point
                self._touch_points.append((round(self.seconds, 3), round(x_mm, 1), round(y_mm, 1)))
        if not self._chassis.free_s:
            self._touched = True

    def _aim_deg(self, name: str, age_s: float) -> float:
        deg, servo = self._beams[name].sensor.deg, self._servos.get(name)
        return deg + servo.offset_deg(self._chassis.seconds - age_s) if servo else deg

    def _named(self, kind: str) -> list[str]:
        return [name for name, sensor in self.description.sensors.items() if sensor.kind == kind]

    def _no_sensor(self, name: str) -> str:
        return f"no sensor is named {name!r}. {suggest(str(name), self.description.sensors)}"
