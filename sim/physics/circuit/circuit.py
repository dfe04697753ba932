"""The wires between any emulated processor and the model.

The physics runs one slice of time ahead of the processor, with the mean motor drive of the slice
before. So `step` can tell the processor every edge that it is about to see. Times are seconds on
the processor's clock, and pins are numbered as in a sketch.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from math import inf
from operator import itemgetter
from random import Random

from tremaux.sim.physics.circuit.absent import absent_parts
from tremaux.sim.physics.circuit.contact import Contact
from tremaux.sim.physics.circuit.encoder import EncoderOutput
from tremaux.sim.physics.circuit.i2c import I2cBuses
from tremaux.sim.physics.circuit.mistakes import describe_faults, find_mistakes
from tremaux.sim.physics.circuit.outputs import MotorDriver, ServoInput
from tremaux.sim.physics.circuit.pins import Mode, Pins
from tremaux.sim.physics.circuit.shield import ShiftRegister
from tremaux.sim.physics.circuit.spi import SpiBuses
from tremaux.sim.physics.model import Model
from tremaux.sim.physics.parts.i2c import I2cPart
from tremaux.sim.physics.parts.spi import SpiPart
from tremaux.sim.physics.parts.wiring import Edge, PulseOutput, Wiring

_Follower = Callable[[Mapping[int, float], float], None]
_REGULATOR_DROPOUT_V, _BROWN_OUT_V = 1.2, 2.7
_FLOATING_SHARES = 0.2, 0.45


class Circuit:
    def __init__(self, model: Model) -> None:
        self.model, self.description = model, model.description
        self._wiring = wiring = Wiring(self.description.pinout, lambda: self.reference_v)
        for part in model.parts.values():
            part.plug_in(wiring)
        self.seconds = 0.0
        """The end of the slice that the processor is to run next."""
        self.pulse_counts = True
        """Clear it if the emulator makes its own encoder edges from `counts`."""
        self.encoders: dict[int, tuple[int, int | None, bool]] = {}
        """By wheel, its encoder's A pin, its B pin, and whether the first carries A xor B."""
        self.analog_pins = [p for p in sorted(wiring.shares) if len(wiring.reflections[p]) < 2]
        """Those that `light` can describe. For any other, ask `analog`."""
        on_i2c = [p for p in model.parts.values() if isinstance(p, I2cPart) and p.on_i2c]
        on_spi = [p for p in model.parts.values() if isinstance(p, SpiPart) and p.on_spi]
        self.i2c = I2cBuses(on_i2c, self.description)
        self.spi = SpiBuses(on_spi, self.description.pinout, wiring)
        self._updated = [p for p in (*on_i2c, *on_spi) if type(p).update is not I2cPart.update]
        self.bypassed: set[str] = set()
        """The parts that the program uses without their wires, such as `sensors.front`."""
        self.duties: list[float] | None = None
        """Of a program that drives the motors without their pins."""

        self._pins, self._noise = Pins(), Random(f"{model.seed} floating")
        self._followers: defaultdict[int, list[_Follower]] = defaultdict(list)
        self._servos: list[ServoInput] = []
        self._timed: dict[int, EncoderOutput | PulseOutput] = dict(wiring.pulsed)
        self._polled: dict[int, int] = {}
        self._began_s = 0.0
        self._count_signs = [1, 1]
        self._contacts = {
            pin: Contact(pin, *contact, self._pins, self.description.pinout, model.seed)
            for pin, contact in wiring.contacts.items()
        }
        self._wire_wheels()
        self._wire_i2c()
        for pin, command in wiring.servos:
            self._wire_servo(pin, command)
        self._poll(0.0)
        self.urgent = {*wiring.watchers, *self._contacts}
        """The pins whose changes must not wait for the end of the slice."""
        self.clocked = wiring.clocked
        """Those whose changes may wait, but must all be told."""
        sensed = self._polled.keys() - wiring.operated - self._bus_pins
        self.may_be_steady = not (sensed or self._encoders or wiring.timers)
        """Whether no digital input follows the robot's movement or a part's own clock."""

    def step(self, dt_s: float) -> list[Edge]:
        """Run the physics for the next slice, and return that slice's edges in order."""
        model, began_s = self.model, self.seconds
        for part in self._updated:
            if began_s >= part.due_s:
                part.update(began_s)
        for servo in self._servos:
            servo.check(began_s)
        left, right = self.duties or (self._left.take(began_s), self._right.take(began_s))
        model.drive(left, right)
        model.step(dt_s)
        self._began_s, self.seconds = began_s, began_s + dt_s
        may_change = len(self._polled) > len(self._bus_pins) or self.i2c.hung or self._was_hung
        edges = self._poll(began_s) if may_change else []
        for timer in self._wiring.timers:
            timer.run_until(self.seconds)
            edges = sorted(edges + self._wiring.take_edges(), key=itemgetter(0))
        if self._encoders and self.pulse_counts:
            counts = self.counts()
            for wheel, encoder in self._encoders.items():
                encoder.move(counts[wheel], began_s, dt_s)
                edges += encoder.edges()
            edges.sort(key=itemgetter(0))
        return edges

    def skip(self, dt_s: float, slices: int) -> int:
        """Run some of the steady slices in which the program does nothing. Returns how many.

        It is `step` with only the physics, so it runs none while anything else needs the time.
        """
        left, right = self._left, self._right
        if self._updated or self._servos or not (left.is_steady and right.is_steady):
            return 0
        self.model.drive(*self.duties or (left.take(self.seconds), right.take(self.seconds)))
        slices = self.model.run(dt_s, slices)
        for _ in range(slices):
            self._began_s, self.seconds = self.seconds, self.seconds + dt_s
        left.take(self._began_s)
        right.take(self._began_s)
        return slices

    def steady_until_s(self) -> float:
        """Slices that begin sooner have no edges, unless the program or the operator causes any."""
        if self.i2c.hung or not self.may_be_steady:
            return 0.0
        return min([contact.steady_until_s() for contact in self._contacts.values()], default=inf)

    def counts(self) -> tuple[int, int]:
        """Each encoder's position in quarter cycles, counting the way that it is wired."""
        left, right = self.model.counts()
        return left * self._count_signs[0], right * self._count_signs[1]

    def let_a_lead(self) -> None:
        """Going forward, an encoder's A is then ahead of its B, and not behind it."""
        self._count_signs = [-sign for sign in self._count_signs]

    def mode(self, pin: int, mode: int, at_s: float) -> list[Edge]:
        self._pins.modes[pin] = mode
        if mode == Mode.OUTPUT:
            self._pins.ever_output.add(pin)
        edges = self._changed(pin, at_s)
        if pin in self._contacts:
            self._contacts[pin].note_mode(self.seconds)
        return edges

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
        for servo in self._servos:
            if servo.pin == pin:
                servo.command(pulse_us, at_s)

    def tone(self, pin: int, hz: float) -> None:
        """A square wave, which is too fast to follow edge by edge. 0 ends it."""
        for wired, play in self._wiring.tones:
            if wired == pin:
                play(hz)

    def bitstream(self, pin: int, data: bytes) -> None:
        """Bytes that are sent as pulses of under a microsecond."""
        for wired, take in self._wiring.bitstreams:
            if wired == pin:
                take(data)

    @property
    def inputs(self) -> dict[int, int]:
        """The level of each digital input that something drives, as the slice begins."""
        timed = {pin: source.level(pin, self._began_s) for pin, source in self._timed.items()}
        return timed | self._polled

    def drives(self, pin: int) -> bool:
        """Whether any part puts a level or a voltage on that pin."""
        return pin in self._timed or pin in self._polled or pin in self._wiring.shares

    def read(self, pin: int, at_s: float) -> int:
        self._pins.ever_read.add(pin)
        if pin in self._timed:
            return self._timed[pin].level(pin, at_s)
        if pin in self._polled:
            return self._polled[pin]
        return int(self.analog(pin, at_s) > 0.5)

    def analog(self, pin: int, at_s: float) -> float:
        """The pin's voltage, as a share of the converter's reference."""
        self._pins.ever_read.add(pin)
        if pin not in self._wiring.shares:
            level = self.read(pin, at_s) if self.drives(pin) else self._pins.levels.get(pin)
            return self._noise.uniform(*_FLOATING_SHARES) if level is None else level
        share = self._unlit(pin)
        for emitter, reflection in self._wiring.reflections[pin]:
            if lit := 1.0 if emitter is None else self._pins.levels.get(emitter):
                share += lit * reflection()
        return min(share, 1.0)

    def light(self, pin: int) -> tuple[float, float, int | None]:
        """For an analogue pin: its share in the dark, how much more when lit, and its emitter."""
        unlit = self._unlit(pin)
        for emitter, reflection in self._wiring.reflections[pin]:
            return unlit, min(reflection(), 1 - unlit), emitter
        return unlit, 0.0, None

    def noise(self, pin: int) -> tuple[float, float] | None:
        """The `Noise` of the light just read, from which a processor draws each further reading."""
        noise = self._wiring.noises.get(pin)
        return noise() if noise and len(self._wiring.reflections[pin]) == 1 else None

    def is_lit(self, pin: int) -> bool:
        levels = self._pins.levels
        return any(by is None or levels.get(by) == 1 for by, _ in self._wiring.reflections[pin])

    @property
    def reference_v(self) -> float:
        """The converter's reference. It comes from a regulator, so it sags with a flat battery."""
        nominal_v = self.description.pinout.adc_v
        if nominal_v < 5:  # these boards' regulators drop little, or switch
            return nominal_v
        return max(
            _BROWN_OUT_V, min(nominal_v, self.model.battery_mv() / 1000 - _REGULATOR_DROPOUT_V)
        )

    def note_read(self, pin: int, place: str = "") -> None:
        """Record that the program has read it, for an emulator that keeps its own inputs."""
        self._pins.ever_read.add(pin)
        if pin in self._contacts:
            self._contacts[pin].note_read(self.seconds, place)

    def let_float(self, pin: int, at_s: float) -> list[Edge]:
        """Follow a pin from its first read, if it is wired to nothing. Returns its first level."""
        pinout, seed = self.description.pinout, self.model.seed
        if self.drives(pin) or any(wire.number == pin for wire in self.description.wires()):
            return []
        self._contacts[pin] = Contact(pin, False, lambda: False, self._pins, pinout, seed)
        self.urgent.add(pin)
        return self._poll(at_s)

    def note_port_read(self, pin: int) -> None:
        """It was read with its whole port, so it counts only if something drives it."""
        if pin in self._timed or pin in self._polled:
            self._pins.ever_read.add(pin)

    def note_fault(self, pin: int, fault: str, place: str = "") -> None:
        """Record what the chip did to a pin, such as `has no PWM.`, and at which `file:line`."""
        self._pins.faults.setdefault((pin, fault), place)

    def warnings(self) -> list[str]:
        """The signs so far that the program and the description disagree about the wiring."""
        return find_mistakes(
            self.model, self._pins, self._faults(), self.i2c, self.spi, self.bypassed
        )

    def causes(self) -> list[str]:
        """Only those that tell what the chip did to a pin, or which part was missing."""
        return [*describe_faults(self.description.wires(), self._faults()), *absent_parts(self.i2c)]

    def reset(self) -> None:
        """The processor reboots, and its pins float. The parts keep their power and state."""
        self._pins.written.clear()
        for pin in list(self._pins.modes):
            self.mode(pin, Mode.INPUT, self.seconds)
        for servo in self._servos:
            servo.command(0, self.seconds)
        for _, play in self._wiring.tones:
            play(0)

    def _faults(self) -> dict[tuple[int, str], str]:
        faults = dict(self._pins.faults)
        for contact in self._contacts.values():
            faults |= contact.faults()
        return faults

    def _changed(self, pin: int, at_s: float) -> list[Edge]:
        if not self._pins.refresh(pin):
            return []
        levels = self._pins.levels
        for follow in self._followers.get(pin, ()):
            follow(levels, at_s)
        for watcher in self._wiring.watchers.get(pin, ()):
            watcher(levels.get(pin), at_s)
        for watcher in self._wiring.followers.get(pin, ()):
            watcher(levels.get(pin), at_s)
        edges = self._wiring.take_edges() if self._wiring.edges else []
        if pin in self._contacts or pin in self._scl_pins:
            edges += self._poll(at_s)
        return edges

    def _poll(self, at_s: float) -> list[Edge]:
        self._was_hung: bool = self.i2c.hung
        edges = []
        for pin, is_high in self._wiring.levels:
            if (level := int(bool(is_high()))) != self._polled.get(pin):
                self._polled[pin] = level
                edges.append((at_s, pin, level))
        for pin, contact in self._contacts.items():
            if (level := int(contact.is_high(at_s))) != self._polled.get(pin):
                self._polled[pin] = level
                edges.append((at_s, pin, level))
        return edges

    def _unlit(self, pin: int) -> float:
        for source in self._wiring.shares[pin]:
            if (share := source()) is not None:
                return max(0.0, min(share, 1.0))
        return 0.0

    def _wire_wheels(self) -> None:
        d, number = self.description, self.description.pinout.number
        self._left, self._right = MotorDriver(d.motors.left, d), MotorDriver(d.motors.right, d)
        for motor, driver in (d.motors.left, self._left), (d.motors.right, self._right):
            if motor.servo:
                self._wire_servo(number(motor.servo), driver.pulse)
            for pin in () if motor.port else driver.pins:
                self._followers[pin].append(driver.follow)
            driver.follow({}, 0.0)
        if d.motors.shield:
            self._wire_shield()
        self._encoders: dict[int, EncoderOutput] = {}
        for side, encoder in enumerate((d.encoders.left, d.encoders.right) if d.encoders else ()):
            if encoder.a:
                a, b = number(encoder.a), number(encoder.b) if encoder.b else None
                self.encoders[side] = a, b, encoder.xor
                self._count_signs[side] = -1 if encoder.reversed else 1
                self._encoders[side] = output = EncoderOutput(a, b, encoder.xor)
                self._timed.update({pin: output for pin in (a, b) if pin is not None})

    def _wire_shield(self) -> None:
        register = ShiftRegister(self.description, [self._left, self._right])
        self._wiring.clocked.update(register.pins)
        for pin in register.pins:
            self._followers[pin].append(register.follow)
        for pin in register.enable, self._left.pins[0], self._right.pins[0]:
            self._followers[pin].append(register.show)

    def _wire_i2c(self) -> None:
        """The parts pull both lines up. A program may work them by hand, to free a stuck SDA."""
        buses = [bus.pins for bus in self.i2c.wired]
        self._bus_pins, self._scl_pins = set().union(*buses), {scl for _, scl in buses}
        self._wiring.levels += [(sda, lambda: not self.i2c.hung) for sda, _ in buses]
        for scl in self._scl_pins:
            self._polled[scl] = 1
            self._wiring.watchers[scl].append(self.i2c.follow_scl)

    def _wire_servo(self, pin: int, command: Callable[[float, float], None]) -> None:
        self._servos.append(servo := ServoInput(pin, command))
        self._followers[pin].append(servo.follow)
