"""Our Model with MuJoCo's dynamics and contacts in place of its own. The sensors stay ours.

The body is free to slide, turn and sink, but not to pitch, so its weight is on its two wheels,
as in our model. Each wheel has a DC motor of its own, so a spin's speed and lag are MuJoCo's
doing, and not taken from the description. Backlash and `slip` are left out.
"""

from math import cos, floor, sin

import mujoco

from tremaux.robot.description import RobotDescription
from tremaux.sim.formats.write_worlds import world
from tremaux.sim.maze import Maze
from tremaux.sim.physics.model import Model
from tremaux.sim.physics.tyres import WHEEL_MASS

_MASS_KG = 0.1
_RADIUS_M = 0.014
_WHEEL_KG = 0.001


def scene(maze: Maze, d: RobotDescription, step_s: float) -> str:
    """The maze as `maze convert` writes it, with the robot added."""
    half_m = d.track_mm * (1 + d.flaws.track_error) / 2000
    yaw = _MASS_KG * d.spin_mass * (d.track_mm / 2000) ** 2 - 2 * _WHEEL_KG * half_m**2
    drag = _MASS_KG * (1 + 2 * WHEEL_MASS) / 2 / d.motor_lag_s  # newtons per m/s, at a rim
    torque_v = drag * d.motor_mm_s_v / 1000 * _RADIUS_M
    wheels = motors = pairs = ""
    for name, side in ("left", 1), ("right", -1):
        radius_m = _RADIUS_M * (1 + d.flaws.wheel_error) * (1 + side * d.flaws.wheel_mismatch / 2)
        wheels += f"""
        <body pos="0 {side * half_m} {radius_m}">
          <joint name="{name}" axis="0 1 0" armature="{_MASS_KG * WHEEL_MASS * _RADIUS_M**2}"
                 damping="{drag * _RADIUS_M**2}" frictionloss="{torque_v * d.friction_v}"
                 solreffriction="{2 * step_s} 1" solimpfriction="0.999 0.999 0.001"/>
          <geom name="{name}" size="{radius_m}" mass="{_WHEEL_KG}" contype="0" conaffinity="0"/>
        </body>"""
        motors += (
            f'<motor joint="{name}" gear="{torque_v * (1 + side * d.flaws.motor_mismatch / 2)}"/>'
        )
        pairs += f"""<pair geom1="floor" geom2="{name}" condim="3" solref="0.02 1"
                           friction="{d.tyre_friction} {d.tyre_friction} 0 0 0"
                           solreffriction="{2 * step_s} 1"/>"""
    corners = " ".join(f"{x / 1000} {y / 1000} {z}" for x, y in d.outline for z in (0.005, 0.025))
    robot = f"""
      <body name="robot">
        <joint type="slide" axis="1 0 0"/><joint type="slide" axis="0 1 0"/>
        <joint type="slide" axis="0 0 1"/><joint axis="0 0 1"/>
        <inertial pos="0 0 0.01" mass="{_MASS_KG - 2 * _WHEEL_KG}" diaginertia="{yaw} {yaw} {yaw}"/>
        <geom name="shell" type="mesh" mesh="shell" condim="1" priority="1" solref="0.005 1"/>
        {wheels}
      </body>
    </worldbody>
    <option timestep="{step_s}" integrator="implicitfast" cone="elliptic" impratio="10"/>
    <asset><mesh name="shell" vertex="{corners}"/></asset>
    <contact>{pairs}</contact>
    <actuator>{motors}</actuator>"""
    return world("mjcf", maze, d.cell_mm, d.wall_mm).replace("</worldbody>", robot)


class MujocoModel(Model):
    def __init__(
        self, maze: Maze, description: RobotDescription, seed: int = 0, step_s: float = 0.001
    ) -> None:
        self.mj_model = mujoco.MjModel.from_xml_string(scene(maze, description, step_s))
        self.data = mujoco.MjData(self.mj_model)
        self._step_s, self._owed_s, self._free_s = step_s, 0.0, 1.0
        self._shell = self.mj_model.geom("shell").id
        self._known = (0.0, 0.0, 0.0)
        super().__init__(maze, description, seed)

    def counts(self) -> tuple[int, int]:
        scale = 1000 * _RADIUS_M * self.description.counts_per_mm
        return floor(self.data.qpos[4] * scale), floor(self.data.qpos[5] * scale)

    def _run_motors(self, dt_s: float) -> None:
        d, data, chassis, drive = self.description, self.data, self.chassis, self._drive
        pose = chassis.x_mm, chassis.y_mm, chassis.angle_rad
        if pose != self._known:  # it has been put down by hand
            data.qpos[[0, 1, 3]] = pose[0] / 1000, pose[1] / 1000, pose[2]
            data.qvel[:] = 0
        self._driven_s += dt_s * bool(self._load)
        volts = max(self.loaded_battery_v() - d.driver_drop_v, 0.0)
        for index, (duty, mm_s) in enumerate(zip(self._duties, self.wheel_mm_s, strict=True)):
            data.ctrl[index] = mm_s / d.motor_mm_s_v if duty is None else duty * volts
        self._owed_s += dt_s
        steps = round(self._owed_s / self._step_s)
        self._owed_s -= steps * self._step_s
        mujoco.mj_step(self.mj_model, data, steps)

        x, y, _, angle, *_ = data.qpos.tolist()
        vx, vy, _, _, left, right = data.qvel.tolist()
        chassis.remember(dt_s)
        chassis.x_mm, chassis.y_mm, chassis.angle_rad = self._known = 1000 * x, 1000 * y, angle
        drive.left.mm_s, drive.right.mm_s = 1000 * _RADIUS_M * left, 1000 * _RADIUS_M * right
        drive.forward_mm_s = 1000 * (vx * cos(angle) + vy * sin(angle))
        drive.moving = self.speed_mm_s + 1000 * (abs(vx) + abs(vy)) > 0.5
        if not drive.moving:
            drive.stop()
        self._free_s += dt_s
        if data.ncon > 2 and (data.contact.geom == self._shell).any():
            self.touches += self._free_s > 0.1
            self._free_s, self._touched = 0.0, True
