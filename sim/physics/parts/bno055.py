"""Bosch's BNO055, which works out its own heading. It is taken to have been calibrated."""

from dataclasses import dataclass
from math import cos, degrees, inf, radians, sin

from tremaux.sim.physics.parts.imu import ROOM_C, Imu, pack_counts
from tremaux.sim.physics.parts.magnetometer import earths_field_ut

_PAGE, _ACCEL, _MAGNET, _GYRO, _EULER, _QUATERNION = 0x07, 0x08, 0x0E, 0x14, 0x1A, 0x20
_LINEAR_ACCEL, _TEMPERATURE, _CALIBRATION, _SELF_TEST, _STATUS = 0x28, 0x34, 0x35, 0x36, 0x39
_UNITS, _MODE, _TRIGGER, _AXES, _AXIS_SIGNS = 0x3B, 0x3D, 0x3F, 0x41, 0x42
_RESET, _CRYSTAL = 0x20, 0x80
_CONFIG, _FIRST_FUSION = 0, 8
_WITH_ACCEL, _WITH_MAGNET = (1, 4, 5, 7, 8, 9, 10, 11, 12), (2, 4, 6, 7, 9, 10, 11, 12)
_WITH_GYRO, _BY_NORTH = (3, 5, 6, 7, 8, 11, 12), (9, 11, 12)
_AT_BOOT = dict(enumerate((0xA0, 0xFB, 0x32, 0x0F, 0x11, 0x03, 0x15)))
_AT_BOOT |= {_SELF_TEST: 0x0F, _UNITS: 0x80, _AXES: 0x24, 0x108: 0x0D, 0x109: 0x6D, 0x10A: 0x38}
_RATE_HZ, _BOOT_S, _NORTH_ERROR_DEG, _M_S2 = 100, 0.65, 2.5, 9.81


@dataclass(kw_only=True)
class Bno055(Imu):
    """The chip works out a heading every 10 ms, which drifts or is up to 2.5° off north. Its
    calibration is not modelled.

    It measures nothing in the mode that it boots in, and takes settings in no other.

    After a reset it is off the bus for 650 ms. Its heading is clockwise: from north, a little off,
    in the modes with a compass, and otherwise from where the mode began, with drift.
    """

    MEASUREMENT = "heading or yaw rate"
    ADDRESSES = (0x28, 0x29)
    RANGES = {"address": (0x28, 0x29)}

    kind: str = "bno055"
    address: int = 0x28

    def start(self) -> None:
        self._north_error_deg = self.random.uniform(-1, 1) * _NORTH_ERROR_DEG
        self._drift_deg_s = self.random.uniform(-0.5, 0.5) * self.flaws.gyro_drift_deg_s

    def reboot(self) -> None:
        super().reboot()
        for register, value in _AT_BOOT.items():
            self._registers[register] = value
        self._began = 0.0, 0.0
        """When its mode began, and the robot's angle then."""

    def update(self, at_s: float) -> None:
        self.powered, self.due_s = True, inf

    def receive(self, data: bytes, at_s: float) -> None:
        mode = self._registers[_MODE]
        if mode != _CONFIG and self._is_sample_due(at_s, _RATE_HZ):
            self._take_sample(at_s)
            self._publish(mode)
            if mode >= _FIRST_FUSION:
                self._publish_fusion(mode, at_s)
        super().receive(data, at_s)

    def store(self, register: int, value: int, at_s: float) -> None:
        registers, register = self._registers, self._paged(register)
        if register == _TRIGGER and value & _RESET:
            self.reset()
            self.powered, self.due_s = False, at_s + _BOOT_S
        elif register == _MODE and (mode := value & 0x0F) != registers[_MODE]:
            registers[_MODE], self._began = mode, (at_s, self.body.chassis.angle_rad)
            registers[_STATUS] = 0 if mode == _CONFIG else 5 if mode >= _FIRST_FUSION else 6
            registers[_ACCEL:_TEMPERATURE] = bytes(_TEMPERATURE - _ACCEL)
        elif register == _PAGE:
            registers[_PAGE] = value & 1
        elif registers[_MODE] == _CONFIG and register >= _UNITS and register != _MODE:
            registers[register] = value & _CRYSTAL if register == _TRIGGER else value
            if register in (_AXES, _AXIS_SIGNS) and value != _AT_BOOT.get(register, 0):
                self._unsimulated = "remapping of its axes"

    def fetch(self, register: int, at_s: float) -> int:
        register = self._paged(register)
        self.was_read |= _GYRO + 4 <= register < _LINEAR_ACCEL
        return self._registers[register]

    def _paged(self, register: int) -> int:
        return register if register == _PAGE else register + 0x100 * self._registers[_PAGE]

    def _per_g(self) -> float:
        return 1000 if self._registers[_UNITS] & 1 else 100 * _M_S2

    def _per_deg(self, radians_bit: int) -> float:
        return radians(900) if self._registers[_UNITS] & radians_bit else 16

    def _publish(self, mode: int) -> None:
        registers, (yaw, forward, left), per_g = self._registers, self._filtered, self._per_g()
        registers[_TEMPERATURE] = ROOM_C
        if mode in _WITH_ACCEL:
            pack_counts(registers, _ACCEL, "<", (forward * per_g, left * per_g, per_g))
        if mode in _WITH_MAGNET:
            field = earths_field_ut(self.body.chassis.angle_rad, self.random)
            pack_counts(registers, _MAGNET, "<", (16 * ut for ut in field))
        if mode in _WITH_GYRO:
            yaw -= self._bias_deg_s * (mode >= _FIRST_FUSION)  # the fusion finds the bias
            pack_counts(registers, _GYRO, "<", (0, 0, yaw * self._per_deg(2)))

    def _publish_fusion(self, mode: int, at_s: float) -> None:
        registers, (_, forward, left), per_g = self._registers, self._filtered, self._per_g()
        (began_s, began_rad), angle_rad = self._began, self.body.chassis.angle_rad
        if mode in _BY_NORTH:
            heading = 90 - degrees(angle_rad) + self._north_error_deg
        else:
            heading = degrees(began_rad - angle_rad) * abs(self._scale)
            heading += self._drift_deg_s * (at_s - began_s)
        per_deg, half_turn = self._per_deg(4), radians(-heading) / 2
        pack_counts(registers, _EULER, "<", (int(heading % 360 * per_deg), 0, 0))
        quaternion = cos(half_turn), 0, 0, sin(half_turn)
        pack_counts(registers, _QUATERNION, "<", (16384 * term for term in quaternion))
        moving_then_gravity = forward, left, 0, 0, 0, 1
        pack_counts(registers, _LINEAR_ACCEL, "<", (g * per_g for g in moving_then_gravity))
        registers[_CALIBRATION] = 0xCC | 0x30 * (mode in _WITH_GYRO) | 0x03 * (mode in _WITH_MAGNET)
