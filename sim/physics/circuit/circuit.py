"""The wires between any emulated processor and the model.

The physics runs one slice of time ahead of the processor, with the mean motor drive of the slice
before. So `step` can tell the processor every edge that it is about to see. Times are seconds on
the processor's clock, and pins are numbered as in a sketch.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from math import inf
from operator import itemgetter

from tremaux.robot.description import Sensor
from tremaux.sim.physics.circuit.i2c import Bus, Part
from tremaux.sim.physics.circuit.inputs import EncoderOutput, Sonar
from tremaux.sim.physics.circuit.mistakes import find_mistakes
from tremaux.sim.physics.circuit.mpu6050 import Mpu6050
from tremaux.sim.physics.circuit.outputs import MotorDriver, ServoInput
from tremaux.sim.physics.circuit.pins import Edge, Mode, Pins
from tremaux.sim.physics.circuit.time_of_flight import Vl53l0x, Vl6180x
from tremaux.sim.physics.model import Model

_Follower = Callable[[Mapping[int, float], float], list[Edge] | None]
_FULL_SCALE = 1023
_SERVO_0_US, _SERVO_180_US = 544, 2400
_REGULATOR_DROPOUT_V, _BROWN_OUT_V = 1.2, 2.7
_RANGER_ADDRESS = 0x29


class Circuit:
    def __init__(self, model: Model) -> None:
        self.model, self.description = model, model.description
        self.seconds = 0.0
        """The end of the slice that the processor is to run next."""
        self.pulse_counts = True
        """Clear it if the emulator makes its own encoder edges from `counts`."""
        self.urgent: set[int] = set()
        """The pins whose changes must not wait for the end of the slice."""
        self.encoders: list[tuple[int, int | None, bool]] = []
        """Each encoder's A pin, its B pin, and whether the first carries A xor B."""
        self.analog_pins: list[int] = []
        """Those that `light` can describe. For any other, ask `analog`."""
        self.i2c = Bus([])
        self.bypassed: set[str] = set()
        """The parts that the program uses without their wires, such as `sensors.front`."""

        self._pins = Pins()
        self._followers: defaultdict[int, list[_Follower]] = defaultdict(list)
        self._servos: defaultdict[int, list[ServoInput]] = defaultdict(list)
        self._timed: dict[int, EncoderOutput | Sonar] = {}
        self._switches: list[tuple[str, int, bool]] = []
        self._switch_levels: dict[int, int] = {}
        self._analog: defaultdict[int, list[tuple[str, Sensor]]] = defaultdict(list)
        self._infrared: defaultdict[int, list[tuple[str, int | None]]] = defaultdict(list)
        self._began_s = 0.0
        self._wire_wheels()
        for name, sensor in self.description.sensors.items():
            self._wire_sensor(name, sensor)
        self.analog_pins += [pin for pin in sorted(self._analog) if len(self._infrared[pin]) < 2]
        self._poll_switches()

    def step(self, dt_s: float) -> list[Edge]:
        """Run the physics for the next slice, and return that slice's edges in order."""
        model, began_s = self.model, self.seconds
        for part in self.i2c.parts:
            if began_s >= part.due_s:
                part.update(began_s)
        for servos in self._servos.values():
            for servo in servos:
                servo.check(began_s)
        model.drive(self._left.take(began_s), self._right.take(began_s))
        model.step(dt_s)
        self._began_s, self.seconds = began_s, began_s + dt_s
        edges = self._poll_switches() if self._switches else []
        if self._encoders and self.pulse_counts:
            for encoder, count in zip(self._encoders, self.counts(), strict=True):
                encoder.move(count, began_s, dt_s)
                edges += encoder.edges()
            edges.sort(key=itemgetter(0))
        return edges

    def counts(self) -> tuple[int, int]:
        """Each encoder's position in quarter cycles, counting the way that it is wired."""
        left, right = self.model.counts()
        return left * self._count_signs[0], right * self._count_signs[1]

    def mode(self, pin: int, mode: int, at_s: float) -> list[Edge]:
        self._pins.modes[pin] = mode
        if mode == Mode.OUTPUT:
            self._pins.ever_output.add(pin)
        return self._changed(pin, at_s)

    def write(self, pin: int, level: float, at_s: float) -> list[Edge]:
        """Set a pin low, high or to a PWM duty between. Returns the edges of any echo."""
        self._pins.written[pin] = level
        if level:
            self._pins.ever_written.add(pin)
        return self._changed(pin, at_s)

    def servo(self, pin: int, pulse_us: float, at_s: float) -> None:
        """Send a servo pulses of this width from now on. 0 ends them."""
        for record in self._pins.ever_output, self._pins.ever_written, self._pins.ever_high:
            record.add(pin)
        for servo in self._servos.get(pin, ()):
            servo.command(pulse_us, at_s)

    @property
    def inputs(self) -> dict[int, int]:
        """The level of each digital input that something drives, as the slice begins."""
        timed = {pin: source.level(pin, self._began_s) for pin, source in self._timed.items()}
        return timed | self._switch_levels

    def read(self, pin: int, at_s: float) -> int:
        self._pins.ever_read.add(pin)
        if pin in self._timed:
            return self._timed[pin].level(pin, at_s)
        if pin in self._switch_levels:
            return self._switch_levels[pin]
        return int(self.analog(pin, at_s) > 0.5)

    def analog(self, pin: int, at_s: float) -> float:
        """The pin's voltage, as a share of the converter's reference."""
        self._pins.ever_read.add(pin)
        if pin not in self._analog:
            driven = pin in self._timed or pin in self._switch_levels
            return self.read(pin, at_s) if driven else self._pins.levels.get(pin, 0.0)
        share = self._unlit(pin)
        for name, emitter in self._infrared[pin]:
            if lit := 1.0 if emitter is None else self._pins.levels.get(emitter):
                share += lit * self.model.measure(name) / _FULL_SCALE
        return min(share, 1.0)

    def light(self, pin: int) -> tuple[float, float, int | None]:
        """For an analogue pin: its share in the dark, how much more when lit, and its emitter."""
        unlit = self._unlit(pin)
        for name, emitter in self._infrared[pin]:
            reflected = min(self.model.measure(name) / _FULL_SCALE, 1 - unlit)
            return (
                (unlit + reflected, 0.0, None) if emitter is None else (unlit, reflected, emitter)
            )
        return unlit, 0.0, None

    @property
    def reference_v(self) -> float:
        """The converter's reference. It comes from a regulator, so it sags with a flat battery."""
        nominal_v = self.description.pinout.adc_v
        if nominal_v < 5:  # these boards' regulators drop little, or switch
            return nominal_v
        return max(
            _BROWN_OUT_V, min(nominal_v, self.model.battery_mv() / 1000 - _REGULATOR_DROPOUT_V)
        )

    def note_read(self, pins: Iterable[int]) -> None:
        """Record that the program has read these, for an emulator that keeps its own inputs."""
        self._pins.ever_read.update(pins)

    def warnings(self) -> list[str]:
        """The signs so far that the program and the description disagree about the wiring."""
        unmeasured = set(self.model.unread())
        return find_mistakes(self.description, self._pins, self.i2c, unmeasured, self.bypassed)

    def reset(self) -> None:
        """The processor reboots, and its pins float. The parts keep their power and state."""
        self._pins.written.clear()
        for pin in list(self._pins.modes):
            self.mode(pin, Mode.INPUT, self.seconds)
        for servos in self._servos.values():
            for servo in servos:
                servo.command(0, self.seconds)

    def _changed(self, pin: int, at_s: float) -> list[Edge]:
        edges: list[Edge] = []
        if self._pins.refresh(pin):
            for follow in self._followers.get(pin, ()):
                edges += follow(self._pins.levels, at_s) or ()
        return edges

    def _poll_switches(self) -> list[Edge]:
        edges = []
        for name, pin, active_high in self._switches:
            level = int(bool(self.model.read(name)) == active_high)
            if level != self._switch_levels.get(pin):
                self._switch_levels[pin] = level
                edges.append((self._began_s, pin, level))
        return edges

    def _unlit(self, pin: int) -> float:
        model, share = self.model, 0.0
        for name, sensor in self._analog[pin]:
            if sensor.kind == "infrared":
                share = model.ambient / _FULL_SCALE
            elif sensor.kind == "sharp":
                share = model.volts(name) / self.reference_v
            elif sensor.kind == "battery":
                divided = model.measure(name) / sensor.full_scale_v * self.description.pinout.adc_v
                share = divided / self.reference_v
            elif sensor.kind == "dip":
                share = sensor.levels[int(model.measure(name))] / _FULL_SCALE
            elif model.measure(name):  # a button overrides the switches whose pin it shares
                return float(sensor.active == "high")
        return min(share, 1.0)

    def _wire_wheels(self) -> None:
        d, number = self.description, self.description.pinout.number
        self._left, self._right = MotorDriver(d.motors.left, d), MotorDriver(d.motors.right, d)
        for motor, driver in (d.motors.left, self._left), (d.motors.right, self._right):
            if motor.servo:
                self._wire_servo(number(motor.servo), driver.pulse)
            for pin in driver.pins:
                self._followers[pin].append(driver.follow)
            driver.follow({}, 0.0)
        self._encoders: list[EncoderOutput] = []
        self._count_signs = [1, 1]
        if d.encoders and d.has_encoders:
            for side, encoder in enumerate((d.encoders.left, d.encoders.right)):
                a, b = number(encoder.a or ""), number(encoder.b) if encoder.b else None
                self.encoders.append((a, b, encoder.xor))
                self._count_signs[side] = -1 if encoder.reversed else 1
                self._encoders.append(output := EncoderOutput(a, b, encoder.xor))
                self._timed.update({pin: output for pin in (a, b) if pin is not None})

    def _wire_servo(self, pin: int, command: Callable[[float, float], None]) -> None:
        self._servos[pin].append(servo := ServoInput(pin, command))
        self._followers[pin].append(servo.follow)

    def _wire_sensor(self, name: str, sensor: Sensor) -> None:
        number, kind = self.description.pinout.number, sensor.kind
        if sensor.servo:
            self._wire_servo(number(sensor.servo), partial(self._aim, name))
        if kind in ("vl53l0x", "vl6180x"):
            ranger = Vl53l0x if kind == "vl53l0x" else Vl6180x
            self._wire_part(ranger(name, _RANGER_ADDRESS, partial(self._range, name)), sensor)
        elif kind == "mpu6050":
            self._wire_part(Mpu6050(name, sensor.address, partial(self._motion, name)), sensor)
        elif sensor.trigger and sensor.echo:
            trigger, echo = number(sensor.trigger), number(sensor.echo)
            self._timed[echo] = sonar = Sonar(trigger, echo, partial(self.model.measure, name))
            self._followers[trigger].append(sonar.follow)
            self.urgent.add(trigger)
        elif sensor.pin:
            pin = number(sensor.pin)
            others = self.description.sensors.values()
            ladder = any(
                other.levels and other.pin and number(other.pin) == pin for other in others
            )
            if kind in ("switch", "button", "dip") and not ladder:
                self._switches.append((name, pin, sensor.active == "high"))
            else:
                self._analog[pin].append((name, sensor))
            if kind == "infrared":
                self._infrared[pin].append(
                    (name, number(sensor.emitter) if sensor.emitter else None)
                )

    def _wire_part(self, part: Part, sensor: Sensor) -> None:
        self.i2c.parts.append(part)
        if sensor.xshut:  # the breakout boards pull it up
            pin = self.description.pinout.number(sensor.xshut)
            self._followers[pin].append(lambda levels, _: part.power(levels.get(pin, 1) > 0.5))
            self.urgent.add(pin)

    def _aim(self, name: str, pulse_us: float, at_s: float) -> None:
        if pulse_us:
            share = (pulse_us - _SERVO_0_US) / (_SERVO_180_US - _SERVO_0_US)
            self.model.aim(name, 180 * min(max(share, 0.0), 1.0))

    def _range(self, name: str) -> float | None:
        distance_mm = self.model.measure(name)
        return None if distance_mm == inf else distance_mm

    def _motion(self, name: str) -> tuple[float, float, float]:
        forward_g, left_g, _ = self.model.accel_g()
        return self.model.measure(name), forward_g, left_g
