"""A robot description as a picture: the body in its cell, with its beams, beside its wiring."""

from collections.abc import Iterator
from html import escape

from tremaux.robot.description import RobotDescription
from tremaux.sim.maze import Maze
from tremaux.sim.physics.model import Model
from tremaux.sim.physics.parts.i2c import I2cPart
from tremaux.sim.physics.parts.part import Part

SIGNATURE = "<!-- A robot description, drawn by Tremaux -->"
"""Marks a picture as ours, which may be drawn again without --overwrite."""
_PLAN_PX, _MARGIN_PX, _ROW_PX, _TABLE_PX = 520, 24, 22, 440
_LETTER_PX, _LABEL_PX = 7.5, 14
_Label = tuple[float, float, float]
"""Its middle, and half its width."""
_COLOURS = ("#0969da", "#cf222e", "#1a7f37", "#8250df", "#bc4c00", "#1b7c83", "#bf3989")
_INK, _FAINT = "#1f2328", "#656d76"


def wiring_rows(description: RobotDescription) -> list[tuple[str, str, str]]:
    """Each wire's pin, part and use, in the order of the pins."""
    wires = sorted(description.wires(), key=lambda wire: wire.number)
    return [(description.pinout.name(wire.number), wire.owner, wire.role) for wire in wires]


def _parts_in_a_cell(description: RobotDescription) -> dict[str, Part]:
    """With the robot facing east, at the very centre of a cell that has four walls."""
    model, middle_mm = Model(Maze.from_walls([[15]]), description), description.cell_mm / 2
    model.chassis.place(middle_mm, middle_mm, 0.0)
    return model.parts


def report(description: RobotDescription, title: str) -> str:
    """The same in words, with what each wall sensor sees from the centre of a cell."""
    d, lines = description, [_heading(description, title)]
    lines += [f"  {pin:>5}  {owner}.{role}" for pin, owner, role in wiring_rows(d)]
    on_the_bus = (part for part in _parts_in_a_cell(d).values() if isinstance(part, I2cPart))
    lines += [f"  {part.address:>#5x}  sensors.{part.name}, on I2C" for part in on_the_bus]
    lines.append(f"It turns on the spot with {d.half_gap_mm - d.radius_mm:.0f} mm to spare.")
    lines += [remark for part in _parts_in_a_cell(d).values() for remark in part.remarks()]
    return "\n".join(lines)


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
            SIGNATURE,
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
    labels: list[_Label] = []
    for name, part in _parts_in_a_cell(d).items():
        if not (part.is_plotted or any(part.at_mm)):
            continue
        colour, (x, y) = colours[name], part.at_mm
        label_at = _place_label(name, *px(x - 18 / scale, y), labels)
        for corners in part.drawing():
            yield polygon(corners, f'fill="{colour}" fill-opacity=".25" stroke="{colour}"')
        yield '<circle cx="{}" cy="{}" r="5" fill="{}"/>'.format(*px(x, y), colour)
        halo = 'stroke="#fff" stroke-width="3" paint-order="stroke"'
        yield _text(*label_at, name, f'text-anchor="middle" font-size="13" fill="{colour}" {halo}')


def _place_label(name: str, x: float, y: float, placed: list[_Label]) -> tuple[float, float]:
    """There, or as far below as it takes to clear those already placed."""
    half = len(name) * _LETTER_PX / 2
    while any(abs(x - a) < half + other and abs(y - b) < _LABEL_PX for a, b, other in placed):
        y += _LABEL_PX
    placed.append((x, y, half))
    return x, y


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
        label = f"{name} ({sensor.kind.rpartition(':')[2]})" if sensor else owner
        yield _text(180, y, label, f'fill="{colour}"')


def _text(x: float, y: float, text: str, style: str) -> str:
    shown = "".join(c if c.isprintable() else "?" for c in text)
    return f'<text x="{x:g}" y="{y:g}" {style}>{escape(shown)}</text>'
