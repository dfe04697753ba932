"""Pictures of mazes, in the many styles that people draw them in."""

import io
import random
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from tremaux.robot.compass import Heading
from tremaux.sim.formats.write_text import blocks
from tremaux.sim.generators import generate_maze
from tremaux.sim.maze import Maze

# Floor, wall, grid lines, and what is drawn in the cells.
PALETTES = [
    ("white", "black", "#ccc", "#1565c0"),
    ("white", "black", "#9cf", "red"),
    ("white", "#14509e", "#ddd", "#707010"),
    ("white", "red", "#ddd", "black"),
    ("black", "red", "#333", "yellow"),
    ("black", "white", "#444", "#0c0"),
    ("#202428", "#30d0d0", "#3a4048", "white"),
    ("#f4ecd8", "#5a3a1a", "#d8ccb0", "orange"),
]


@dataclass(frozen=True)
class Style:
    pitch: int = 24
    wall: int = 3
    palette: tuple = PALETTES[0]
    margin: int = 0
    page: str = ""
    grid: str = ""
    cropped: str = ""
    extras: tuple = ()
    scale: float = 1
    blur: float = 0
    jpeg: int = 0


def draw(maze, style, gaps=False):
    """The file's bytes. With `gaps`, the outer wall opens at the top left and bottom right."""
    pitch, wall, extras = style.pitch, style.wall, style.extras
    floor, ink, pale, accent = style.palette
    width, height = maze.width * pitch + wall, maze.height * pitch + wall
    edge = style.margin + 30 * ("caption" in extras or "axes" in extras)
    image = Image.new("RGB", (width + 2 * edge, height + 2 * edge), style.page or floor)
    pen = ImageDraw.Draw(image)

    def box(x, y, wide, tall, colour):
        pen.rectangle([edge + x, edge + y, edge + x + wide - 1, edge + y + tall - 1], colour)

    def middle(x, y):
        return edge + (x + 0.5) * pitch + wall / 2, edge + height - (y + 0.5) * pitch - wall / 2

    def write(place, text, size, colour):
        pen.text(place, text, colour, ImageFont.load_default(max(5, size)), "mm")

    box(0, 0, width, height, floor)
    for x, y in (maze.start, *maze.goals) if "painted" in extras else ():
        box(x * pitch + wall // 2, (maze.height - 1 - y) * pitch + wall // 2, pitch, pitch, "#da4")
    dash, period = {"dotted": (1, 3), "dashed": (4, 8)}.get(style.grid, (1, 1))
    colour = pale if style.grid == "pale" else ink
    for line in range(wall // 2, max(width, height), pitch) if style.grid else ():
        for along in range(0, max(width, height), period):
            if line < height and along + dash <= width:
                box(along, line, dash, 1, colour)
            if line < width and along + dash <= height:
                box(line, along, 1, dash, colour)
    for x in range(maze.width + 1):
        for row in range(maze.height + 1):
            cell = x, maze.height - 1 - row
            is_gap = gaps and (x, row) in ((0, 0), (maze.width - 1, maze.height))
            if x < maze.width and maze.wall(cell, Heading.NORTH) and not is_gap:
                box(x * pitch, row * pitch, pitch + wall, wall, ink)
            if row < maze.height and maze.wall(cell, Heading.WEST):
                box(x * pitch, row * pitch, wall, pitch + wall, ink)
            if "posts" in extras:
                box(x * pitch, row * pitch, wall, wall, accent)
            if "numbers" in extras and x < maze.width and row < maze.height:
                write(middle(*cell), str((x * 7 + row * 3) % 40), (pitch - wall) * 0.5, ink)
    if "route" in extras:
        pen.line([middle(*cell) for cell in maze.shortest_route()], accent, max(1, pitch // 7))
    if "letters" in extras:
        for letter, cell in ("S", maze.start), *(("G", goal) for goal in maze.goals):
            write(middle(*cell), letter, (pitch - wall) * 0.8, ink)
    if "robot" in extras:
        (x, y), radius = middle(*maze.start), (pitch - wall) * 0.4
        pen.ellipse([x - radius, y - radius, x + radius, y + radius], accent)
    if "arrow" in extras:
        x, y = middle(0, maze.height - 1)
        pen.line([x, y - pitch, x, y], accent, 2)
    if "caption" in extras:
        write((image.width / 2, 14), "Final, day 2", 16, "#777")
    if "axes" in extras:
        pen.rectangle([edge - 9, edge - 5, edge + width + 8, edge + height + 4], outline="#777")
        for x in range(maze.width):
            write((middle(x, 0)[0], edge + height + 16), str(x), 10, "#777")
    left, top, right, bottom = ((edge + wall) * (side in style.cropped) for side in "WNES")
    image = image.crop((left, top, image.width - right, image.height - bottom))
    size = [round(side * style.scale) for side in image.size]
    image = image.resize(size, Image.Resampling.BICUBIC).filter(
        ImageFilter.GaussianBlur(style.blur)
    )
    image.save(file := io.BytesIO(), "JPEG" if style.jpeg else "PNG", quality=style.jpeg)
    return file.getvalue()


def example(seed):
    """A maze, a style, and whether the outer wall has gaps."""
    dice = random.Random(seed)

    def sometimes(*choices, otherwise):
        return dice.choice(choices) if dice.random() < 0.35 else otherwise

    kind = dice.choice(["contest", "contest", "wilson", "backtracker", "braided"])
    side = dice.choice([5, 6, 8, 10, 16, 16, 21, 32])
    maze = generate_maze(kind, sometimes((side, 7), (12, side), otherwise=side), seed)
    pitch = dice.randint(12, 30 if side > 16 else 56)
    wall = dice.randint(1, pitch // 4)
    extras = "painted", "posts", "numbers", "route", "letters", "robot", "caption", "axes", "arrow"
    style = Style(
        pitch,
        wall,
        dice.choice(PALETTES),
        dice.choice([0, 0, 3, 10, pitch, 45]),
        sometimes("white", "#888", "", otherwise=""),
        sometimes("pale", "dotted", *["dashed", "solid"] * (wall > 2), otherwise=""),
        sometimes("ES", "S", "NW", "E", "NESW", otherwise=""),
        tuple(extra for extra in extras if dice.random() < 0.2),
        sometimes(0.63, 0.8, 1.17, 1.5, otherwise=1),
        sometimes(0, 0.5, 0.8, otherwise=0),
        sometimes(50, 75, 90, otherwise=0),
    )
    if style.cropped:
        style = replace(style, extras=tuple(e for e in style.extras if e != "axes"))
    gaps = not style.cropped and dice.random() < 0.3
    if gaps:
        maze = replace(maze, start=(0, maze.height - 1), goals=((maze.width - 1, 0),))
    return maze, style, gaps


# Floor, wall and grid lines.
TILE_PALETTES = [
    ("white", "#777", "#ccc"),
    ("white", "black", "#888"),
    ("white", "black", "black"),
    ("white", "black", "white"),
    ("white", "#aaa", "black"),
    ("#eee", "#333", "#bbb"),
    ("white", "#14509e", "#9cf"),
    ("#f4ecd8", "#2e7d32", "#555"),
    ("yellow", "navy", "#888"),
]


def tiled_example(seed):
    """A maze of blocks, and a picture of it with grid lines between the squares."""
    dice = random.Random(seed)
    size = dice.randint(3, 12), dice.randint(3, 12)
    solid = blocks(generate_maze(dice.choice(["wilson", "braided"]), size, seed)) == 1
    height, width = solid.shape
    ends, has_marks = [(0, height - 2), (width - 1, 1)], dice.random() < 0.4
    if has_marks:
        ends = [(1, height - 2), (width - 2, 1)]
    else:
        solid[1, 0] = solid[-2, -1] = False
    maze = replace(Maze.from_blocks(solid), start=ends[0], goals=ends[1:])

    floor, wall, ink = dice.choice(TILE_PALETTES)
    pitch, margin = dice.choice([6, 9, 14, 22, 31, 40]), dice.choice([0, 0, 3, 20, 40])
    line = dice.randint(1, max(1, pitch // 10))
    span = width * pitch + line, height * pitch + line
    image = Image.new("RGB", (span[0] + 2 * margin, span[1] + 2 * margin), "white")
    pen = ImageDraw.Draw(image)
    pen.rectangle([margin, margin, margin + span[0] - 1, margin + span[1] - 1], ink)
    marks = dict(zip(ends, ["#0c0", "red"], strict=True)) if has_marks else {}
    for row, x in np.ndindex(solid.shape):
        left, top = margin + x * pitch + line, margin + row * pitch + line
        colour = marks.get((x, height - 1 - row), wall if solid[row, x] else floor)
        pen.rectangle([left, top, left + pitch - line - 1, top + pitch - line - 1], colour)
    if pitch > 14 and dice.random() < 0.3:
        middles = [(x + 0.5, height - y - 0.5) for x, y in maze.shortest_route()]
        pen.line([(margin + x * pitch, margin + y * pitch) for x, y in middles], "orange", 2)
    if margin > 20:
        pen.text((image.width / 2, 14), "Maze 3", "black", ImageFont.load_default(14), "mm")
    is_large = pitch > 14
    scale = dice.choice([1, 1, 0.77, 1.3]) if is_large else 1
    image = image.resize([round(side * scale) for side in image.size], Image.Resampling.BICUBIC)
    is_jpeg = is_large and dice.random() < 0.25
    image.save(file := io.BytesIO(), "JPEG" if is_jpeg else "PNG", quality=85)
    return maze, file.getvalue()
