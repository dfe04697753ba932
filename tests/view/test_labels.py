"""Every digit that is drawn is true, on the page and in a picture alike."""

import re
from dataclasses import replace
from decimal import Decimal
from random import Random

import pytest

from tests.view.pages import figure, screen_point, settle
from tests.view.samples import program_log, record
from tests.view.test_export import texts
from tremaux.robot.events import LinkHealth, Noted
from tremaux.view import View
from tremaux.view.labels import fit_label, number_text
from tremaux.view.timeline import Timeline

_random = Random(1)
NUMBERS = [
    *(0, -0.0, 2.5, 999.96, 999_999, 2**53, 1e-300, -1e308),
    *(_random.choice((-1, 1)) * 10 ** _random.uniform(-8, 17) for _ in range(150)),
    *(round(10 ** _random.uniform(0, 7), _random.randrange(3)) for _ in range(150)),
]


@pytest.mark.parametrize(
    ("value", "room", "text"),
    [
        (1235.5, 7, "1235.5"),
        (1235.5, 4, "1236"),
        (0.1 + 0.2, 9, "0.3"),
        (1 / 3, 9, "0.333"),
        (12.0, 9, "12"),
        (0.99999999, 5, "1.000"),
        (123_456, 6, "123456"),
        (123_456, 5, "123k"),
        (0.00001, 4, "1e-5"),
        (-1e-9, 3, "…"),
    ],
)
def test_a_number_is_as_exact_as_its_room_allows(value, room, text):
    assert number_text(value, room) == text


def test_a_number_is_never_off_by_more_than_half_of_its_last_digit():
    for value in NUMBERS:
        for room in range(3, 18):
            text = number_text(value, room)
            assert len(text) <= room
            if text != "…":
                shown = Decimal(text.replace("k", "e3").replace("M", "e6").replace("G", "e9"))
                half = Decimal(5).scaleb(shown.as_tuple().exponent - 1)
                assert abs(shown - Decimal(repr(value))) <= half and bool(shown) == bool(value)


def test_no_number_is_split_between_lines_and_a_cut_shows():
    assert fit_label([123_456], 64, True)[0] == ["123456"]
    assert fit_label(["g=1235.5 h=12"], 64, True)[0] == ["g=", "1235.5", " h=12"]
    assert fit_label(["1234567"], 30, True)[0] == ["1234…"]
    assert fit_label([1, 2, 3], 30, True)[0] == ["1", "2…"]


def test_the_page_and_a_picture_draw_the_same_notes(replay, expect, tmp_path):
    log = record("stack")
    notes = ((1, 0), 1235.5), ((2, 0), 123_456), ((2, 1), 2**64 + 1)
    log.events[-1:-1] = Noted("mine", notes), LinkHealth(9, 0, 0, 0.4)
    View([Timeline.of(log)]).save(tmp_path / "run.svg")
    assert {"1235.5", "123456", "184467440…"} <= set(texts(tmp_path / "run.svg"))

    page = replay(log)
    page.evaluate("""() => {
        const { prototype } = CanvasRenderingContext2D, { fillText } = prototype;
        window.written = [];
        prototype.fillText = function (...all) { written.push(all[0]); fillText.apply(this, all); };
        player.redraw();
    }""")
    settle(page)
    assert {"1235.5", "123456"} <= set(page.evaluate("written"))
    page.mouse.move(*screen_point(page, 2.5, 1.5))
    expect(page.locator(".stage .tip")).to_contain_text(f"mine: {2**64 + 1}")
    expect(figure(page, "Round trip")).to_have_text("0.4 ms")

    words = ["g=1235.5 h=12", "x" * 300, "🐭" * 9, "(12, -345)", "", "1e5k"]
    cases = [([n], px) for n in NUMBERS for px in (18, 26, 45, 105)]
    cases += [([word, 123_456.7, word], px) for word in words for px in (18, 30, 64, 150)]
    drawn = page.evaluate("all => all.map(([notes, px]) => fitLabel(notes, px, true)[0])", cases)
    assert drawn == [fit_label(notes, px, True)[0] for notes, px in cases]


def test_a_long_caption_shrinks_to_fit_its_picture(tmp_path):
    log = program_log()
    log.events[-1] = replace(log.events[-1], outcome="explorer_error", route=((0, 0), (0, 1)))
    log.events[-1] = replace(log.events[-1], unconfirmed=(((0, 0), (0, 1)),))
    View([Timeline.of(log)]).save(path := tmp_path / "run.svg")
    size, caption = re.search(
        r'size="([\d.]+)"[^>]*>(explorer.*?)<', path.read_text("utf-8")
    ).groups()
    assert caption.endswith("4.0 s") and 0.55 * float(size) * len(caption) < 380 - 22
