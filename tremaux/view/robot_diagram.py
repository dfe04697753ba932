"""A robot description as a picture: the body in its cell, with its beams, beside its wiring."""

from collections.abc import Iterator
from html import escape
from math import cos, radians, sin
from pathlib import Path

from tremaux.robot.description import RobotDescription, Sensor
from tremaux.sim.maze import Maze
from tremaux.sim.physics.arena import Arena

_MARK = "<!-- A robot description, drawn by Tremaux -->"

_PLAN_PX, _MARGIN_PX, _ROW_PX, _TABLE_PX = 520, 24, 22, 440
_COLOURS = ("#0969da", "#cf222e", "#1a7f37", "#8250df", "#bc4c00", "#1b7c83", "#bf3989")
_INK, _FAINT = "#1f2328", "#656d76"
_FAN = 12


def wiring_rows(description: RobotDescription) -> list[tuple[str, str, str]]:
    """Each wire's pin, part and use, in the order of the pins."""
    wires = sorted(description.wires(), key=lambda wire: wire.number)
    return [(description.pinout.name(wire.number), wire.owner, wire.role) for wire in wires]


def landing_mm(description: RobotDescription, sensor: Sensor, deg: float) -> float:
    """How far a ray goes from a sensor, with the robot centred in a cell that has four walls."""
    arena = Arena(Maze.from_walls([[15]]), description.cell_mm, description.wall_mm)
    x, y = (description.cell_mm / 2 + mm for mm in sensor.at_mm)
    return arena.cast(x, y, radians(deg), [(1.0, 0.0)], sensor.spec.range_mm)[0][2]


def report(description: RobotDescription, title: str) -> str:
    """The same in words, with what each wall sensor sees from the centre of a cell."""
    d, lines = description, [_heading(description, title)]
    lines += [f"  {pin:>5}  {owner}.{role}" for pin, owner, role in wiring_rows(d)]
    lines.append(f"It turns on the spot with {d.half_gap_mm - d.radius_mm:.0f} mm to spare.")
    for name, sensor in d.sensors.items():
        if sensor.has_beam:
            if (out_mm := d.overhang_mm(sensor.at_mm)) > 5:
                lines.append(
                    f"{name} is {out_mm:.0f} mm outside the outline, which alone collides."
                )
            mm, spec = landing_mm(d, sensor, sensor.deg), sensor.spec
            if mm >= spec.range_mm:
                lines.append(f"{name} cannot see the cell's walls: its range is {mm:g} mm.")
            else:
                near = f", nearer than it can measure ({spec.min_mm:g} mm)" * (mm < spec.min_mm)
                lines.append(f"{name} meets the cell's wall at {mm:.0f} mm{near}.")
    return "\n".join(lines)


def is_diagram(path: Path) -> bool:
    """Whether we drew it, and so may draw it again."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return _MARK.encode() in file.read(400)


def robot_svg(description: RobotDescription, title: str) -> str:
    d, rows = description, wiring_rows(description)
    colours = {name: _COLOURS[i % len(_COLOURS)] for i, name in enumerate(d.sensors)}
    width = _PLAN_PX + _TABLE_PX + 3 * _MARGIN_PX
    height = max(_PLAN_PX, (len(rows) + 1) * _ROW_PX) + 4 * _MARGIN_PX
    middle_px = _MARGIN_PX + _PLAN_PX / 2
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
            f'width="{width}" font-family="sans-serif" font-size="14" fill="{_INK}">',
            _MARK,
            f'<rect width="{width}" height="{height}" fill="#fff"/>',
            _text(
                _MARGIN_PX,
                1.6 * _MARGIN_PX,
                _heading(d, title),
                'font-size="18" font-weight="bold"',
            ),
            f'<g transform="translate({middle_px} {middle_px + 2 * _MARGIN_PX})">',
            *_plan(d, colours),
            f'</g>\n<g transform="translate({_PLAN_PX + 2 * _MARGIN_PX} {3.6 * _MARGIN_PX})">',
            *_table(rows, d, colours),
            "</g>\n</svg>\n",
        ]
    )


def _heading(d: RobotDescription, title: str) -> str:
    return f"{title}: {d.pinout.title}, in a cell of {d.cell_mm:g} mm"


def _plan(d: RobotDescription, colours: dict[str, str]) -> Iterator[str]:
    """From above, with forward up the page."""
    scale = _PLAN_PX / (d.cell_mm + d.wall_mm)

    def px(x_mm: float, y_mm: float) -> tuple[float, float]:
        return round(-y_mm * scale, 1), round(-x_mm * scale, 1)

    def polygon(corners: list[tuple[float, float]], style: str) -> str:
        points = " ".join("{},{}".format(*px(*corner)) for corner in corners)
        return f'<polygon points="{points}" {style}/>'

    def box(x: float, y: float, half_x: float, half_y: float, style: str) -> str:
        signs = (1, 1), (1, -1), (-1, -1), (-1, 1)
        return polygon([(x + a * half_x, y + b * half_y) for a, b in signs], style)

    half = d.cell_mm / 2
    yield box(
        0, 0, half, half, f'fill="#f6f8fa" stroke="#afb8c1" stroke-width="{d.wall_mm * scale:.1f}"'
    )
    for x, y in (half, half), (half, -half), (-half, half), (-half, -half):
        yield box(x, y, d.wall_mm / 2, d.wall_mm / 2, f'fill="{_FAINT}"')
    yield f'<circle r="{d.radius_mm * scale:.1f}" fill="none" stroke="#bbb" stroke-dasharray="4"/>'
    yield polygon(list(d.outline), f'fill="#fff" stroke="{_INK}" stroke-width="2"')
    for side in 1, -1:
        yield box(0, side * d.track_mm / 2, d.track_mm / 5, d.track_mm / 20, f'fill="{_INK}"')
    yield box(0, 0, 0.5 / scale, d.track_mm / 2, f'fill="{_FAINT}"')
    for name, sensor in d.sensors.items():
        if not (sensor.has_beam or sensor.kind == "mpu6050"):
            continue
        colour, (x, y) = colours[name], sensor.at_mm
        label_at = px(x - 18 / scale, y)
        if sensor.has_beam:
            spreads = [sensor.spec.beam_deg * (2 * i / _FAN - 1) for i in range(_FAN + 1)]
            ends = [
                _along(sensor, sensor.deg + s, landing_mm(d, sensor, sensor.deg + s))
                for s in spreads
            ]
            yield polygon([(x, y), *ends], f'fill="{colour}" fill-opacity=".25" stroke="{colour}"')
        yield '<circle cx="{}" cy="{}" r="5" fill="{}"/>'.format(*px(x, y), colour)
        halo = 'stroke="#fff" stroke-width="3" paint-order="stroke"'
        yield _text(*label_at, name, f'text-anchor="middle" font-size="13" fill="{colour}" {halo}')


def _along(sensor: Sensor, deg: float, mm: float) -> tuple[float, float]:
    return sensor.at_mm[0] + mm * cos(radians(deg)), sensor.at_mm[1] + mm * sin(radians(deg))


def _table(
    rows: list[tuple[str, str, str]], d: RobotDescription, colours: dict[str, str]
) -> Iterator[str]:
    """The board's pins down the left, and a wire from each to its part."""
    if not rows:
        yield _text(0, 0, "No pins are given, which suits a Python controller.", "")
        return
    yield f'<rect y="-18" width="60" height="{len(rows) * _ROW_PX + 6}" rx="6" fill="#0b6b6b"/>'
    for index, (pin, owner, role) in enumerate(rows):
        name, y = owner.removeprefix("sensors."), index * _ROW_PX
        sensor = d.sensors.get(name) if name != owner else None
        colour = colours[name] if sensor else _INK
        yield _text(52, y, pin, 'text-anchor="end" fill="#fff" font-weight="bold"')
        yield f'<path d="M60 {y - 5}h40" stroke="{colour}" stroke-width="2"/>'
        yield _text(108, y, role, f'fill="{_FAINT}"')
        yield _text(180, y, f"{name} ({sensor.kind})" if sensor else owner, f'fill="{colour}"')


def _text(x: float, y: float, text: str, style: str) -> str:
    shown = "".join(c if c.isprintable() else "?" for c in text)
    return f'<text x="{x:g}" y="{y:g}" {style}>{escape(shown)}</text>'
