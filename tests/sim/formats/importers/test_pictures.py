import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont, ImageOps

from tests.sim.formats.importers.pictures import PALETTES, Style, draw, example
from tests.sim.formats.samples import SQUARE, THIN, with_gaps
from tremaux.robot.errors import InputError
from tremaux.sim.formats import dump_maze, parse_maze

PLAIN = Image.fromarray(np.where(with_gaps(), 0, 255).astype(np.uint8))
LARGE = PLAIN.resize((110, 70), Image.Resampling.NEAREST)
EXPECTED = parse_maze(str(with_gaps().tolist()))


def read(image, format="PNG", **options):
    image.save(file := io.BytesIO(), format)
    return parse_maze(file.getvalue(), **options)


def with_white_first_in_its_palette():
    image = Image.fromarray(with_gaps().astype(np.uint8))
    image.putpalette([255, 255, 255, 0, 0, 0])
    return image


def on_clear_paper():
    image = Image.new("RGBA", PLAIN.size)
    image.putalpha(ImageOps.invert(PLAIN))
    return image


PICTURES = {
    **{mode: PLAIN.convert(mode) for mode in ("1", "L", "P", "RGB", "RGBA")},
    "palette": with_white_first_in_its_palette(),
    "clear": on_clear_paper(),
    "16-bit": Image.fromarray(np.asarray(PLAIN).astype(np.uint16) * 257),
    "large": LARGE,
    "margin": ImageOps.expand(LARGE, 7, 255),
    "resized": LARGE.resize((259, 165)),
    "blue": ImageOps.colorize(LARGE, "blue", "white"),
    "pale": ImageOps.colorize(LARGE, "#aaa", "#fff"),
}


@pytest.mark.parametrize("name", PICTURES)
def test_a_picture_gives_the_same_maze_however_it_is_coloured_or_scaled(name):
    assert read(PICTURES[name]) == EXPECTED


@pytest.mark.parametrize("format", ["GIF", "BMP", "JPEG"])
def test_other_picture_formats(format):
    assert read(LARGE, format) == EXPECTED


def test_light_walls_need_saying():
    with pytest.raises(InputError, match="--wall white"):
        read(ImageOps.invert(PLAIN))
    assert read(ImageOps.invert(PLAIN), wall="white") == EXPECTED


@pytest.mark.parametrize("side", [516, 400, 700, 1111])
def test_a_screenshot_of_thin_walls_collapses_to_its_cells(side):
    drawing = Image.open(io.BytesIO(dump_maze(SQUARE, "png"))).convert("RGB")
    screenshot = ImageOps.expand(drawing.resize((side, side)), 9, "white")
    assert read(screenshot) == read(screenshot, collapse=True) == SQUARE


def test_pictures_of_other_things_are_refused():
    words = Image.new("L", (200, 60), 255)
    ImageDraw.Draw(words).line([(5, 5), (150, 40), (20, 50)], 0)
    for image in Image.new("L", (50, 50), 255), Image.linear_gradient("L"), words:
        with pytest.raises(InputError, match="not a maze"):
            read(image)


def test_a_vast_picture_is_refused():
    with pytest.raises(InputError, match="20,000,000 pixels"):
        read(Image.new("1", (5000, 5000)))


@pytest.mark.parametrize("side", [4.5, 5.3, 7.7])
@pytest.mark.parametrize("way", [Image.Resampling.NEAREST, Image.Resampling.BICUBIC])
def test_a_picture_that_was_made_smaller(side, way):
    assert read(LARGE.resize((round(11 * side), round(7 * side)), way)) == EXPECTED


STYLES = {
    "plain": Style(),
    "hairlines": Style(wall=1, scale=1.17),
    "thick": Style(wall=8),
    "small": Style(pitch=5, wall=1),
    **{f"{grid} grid": Style(grid=grid) for grid in ("pale", "dotted", "dashed", "solid")},
    **{f"cropped {sides}": Style(cropped=sides) for sides in ("ES", "N", "NESW")},
    **{f"{each[1]} on {each[0]}": Style(palette=each, margin=9, page="#888") for each in PALETTES},
    **{
        extra: Style(extras=(extra,), margin=24)
        for extra in "painted posts numbers route letters robot caption axes arrow".split()  # noqa: SIM905
    },
    "black robot": Style(palette=("white", "black", "", "black"), extras=("robot",)),
    "red robot": Style(palette=PALETTES[1], extras=("robot",)),
    "jpeg": Style(palette=PALETTES[4], wall=2, scale=0.8, jpeg=50),
    "blurred": Style(blur=1, scale=1.5),
}


@pytest.mark.parametrize("name", STYLES)
def test_thin_walls_in_each_style(name):
    assert parse_maze(draw(THIN, STYLES[name])) == THIN


@pytest.mark.slow
def test_mixed_styles_give_the_maze_or_a_refusal():
    refused = 0
    for maze, style, gaps in map(example, range(44, 50)):
        try:
            assert parse_maze(draw(maze, style, gaps)) == maze, style
        except InputError as error:
            assert "--" not in str(error).replace("--help", "")
            refused += 1
    assert refused <= 1


@pytest.mark.parametrize("seed", [1348, 1426, 1644], ids=["icon on paint", "paint", "tiny"])
def test_an_unclear_wall_is_refused_and_not_guessed_or_read_as_blocks(seed):
    with pytest.raises(InputError, match="picture"):
        parse_maze(draw(*example(seed)))


def test_a_grid_line_does_not_close_a_gap_in_the_outer_wall():
    maze, style, gaps = example(1288)
    assert parse_maze(draw(maze, style, gaps)) == maze


def test_gaps_in_the_outer_wall_are_the_start_and_goal():
    maze = parse_maze(draw(THIN, Style(margin=5), gaps=True))
    assert maze == replace(THIN, start=(0, 5), goals=((7, 0),))


@pytest.mark.parametrize(
    "change", ["stretched", "thick rim", "thick dots", "word", "squared paper"]
)
def test_pictures_that_might_pass_for_another_maze(change):
    image = Image.open(io.BytesIO(draw(SQUARE, Style(wall=2, margin=36))))
    pen = ImageDraw.Draw(image)
    if change == "stretched":
        image = image.resize((round(image.width * 1.7), image.height))
    elif change == "thick rim":
        pen.rectangle([32, 32, 425, 425], outline="black", width=9)
    elif change == "word":
        pen.text((229, 229), "GOAL", "black", ImageFont.load_default(15), "mm")
    else:
        pixels = np.array(image)
        for way in pixels, pixels.swapaxes(0, 1):
            if change == "thick dots":
                way[36:422:24, 36:422:4] = way[37:422:24, 36:422:4] = 0
                way[36:422:24, 37:422:4] = way[37:422:24, 37:422:4] = 0
            else:
                way[12::24] = np.minimum(way[12::24], [110, 160, 220])
        image = Image.fromarray(pixels)
    assert read(image) == SQUARE


def test_a_wall_that_is_half_rubbed_out_is_named():
    image = Image.open(io.BytesIO(draw(SQUARE, Style())))
    ImageDraw.Draw(image).rectangle([24, 363, 26, 383], "#bbb")
    with pytest.raises(InputError, match=r"16 x 16 cells.* wall to the east of \(0, 0\)"):
        read(image)


@pytest.mark.parametrize("harm", ["turned", "cut in a cell", "graph paper"])
def test_thin_walls_that_cannot_be_read_are_never_taken_for_blocks(harm):
    image = Image.open(io.BytesIO(draw(SQUARE, Style(wall=1, grid="solid" * ("paper" in harm)))))
    if harm == "turned":
        image = image.rotate(2, expand=True, fillcolor="white")
    elif harm == "cut in a cell":
        image = image.crop((0, 0, 372, 385))
    with pytest.raises(InputError, match="not a maze") as error:
        read(image)
    assert "--format" not in str(error.value)
