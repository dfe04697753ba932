import subprocess
import sys
from dataclasses import replace
from html import unescape
from xml.etree import ElementTree

import pytest
from jinja2 import UndefinedError

from tremaux import generate_maze
from tremaux.reports import render
from tremaux.reports.plots import LogAxis
from tremaux.sim.formats import dump_maze

MARKUP = """<img src=x onerror="alert('{{ 1 }}')">&amp;"""


@pytest.fixture
def template(tmp_path):
    (path := tmp_path / "page.html").write_text('<p title="{{ name }}">{{ name }}</p>')
    return path


def test_users_text_stays_text_in_an_element_and_an_attribute(template):
    element = ElementTree.fromstring(render(template, name=MARKUP))
    assert (element.text, element.attrib) == (MARKUP, {"title": MARKUP})


def test_control_characters_and_undecodable_names_are_spelled_out(template):
    page = render(template, name="a\x1b[31m\u202e\udcff").encode()
    assert r">a\x1b[31m\u202e\udcff<" in unescape(page.decode())


def test_a_missing_value_is_an_error_and_not_a_blank(template):
    with pytest.raises(UndefinedError):
        render(template)


def test_a_mazes_name_stays_text_in_its_svg():
    svg = dump_maze(replace(generate_maze("wilson", 3), name=MARKUP), "svg")
    assert ElementTree.fromstring(svg)[0].text == MARKUP


def test_a_log_axis_places_decades_evenly_and_thins_its_ticks():
    axis = LogAxis(1, 1000, 0, 300)
    assert [axis(value) for value in (0, 1, 10, 100, 1000)] == [0, 0, 100, 200, 300]
    assert axis.ticks(5) == [1, 10, 100, 1000]
    assert LogAxis(1, 3, 0, 1).ticks(5, whole=True) == [1, 2, 3]


def test_a_plain_run_does_not_import_jinja():
    command = [sys.executable, "-X", "importtime", "-m", "tremaux", "run"]
    imports = subprocess.run(command, capture_output=True, check=True).stderr
    assert b"numpy" in imports and b"jinja2" not in imports
