import json
import re

import pytest
import yaml

from tests.config.schema import FILE, config_schema, schema_of
from tests.docs.test_pages import PAGES, blocks
from tremaux.config import SECTIONS
from tremaux.config.fill import SHIPPED
from tremaux.grade.scheme import Scheme
from tremaux.robot.contest.rules import Rules

jsonschema = pytest.importorskip("jsonschema")

SCHEMA = json.loads(FILE.read_text("utf-8"))
NOT_CONFIGS = {kind.SHIPPED_IN: kind for kind in (Rules, Scheme)}
PLACES = {"robots": ("robot", "model"), "profiles": ("mission", "profile")}


def faults(config, schema=SCHEMA):
    return [error.message for error in jsonschema.Draft7Validator(schema).iter_errors(config)]


def test_the_shipped_schema_is_current():
    jsonschema.Draft7Validator.check_schema(SCHEMA)
    assert config_schema() == SCHEMA, "run: python -m tests.config.schema"


@pytest.mark.parametrize("path", sorted(SHIPPED.rglob("*.yaml")), ids=lambda path: path.stem)
def test_every_shipped_file_fits(path):
    config = yaml.safe_load(path.read_text("utf-8"))
    for key in reversed(PLACES.get("robots" if path.stem == "robot" else path.parent.name, ())):
        config = {key: config}
    schema = SCHEMA
    if kind := NOT_CONFIGS.get(path.parent.name):
        schema = schema_of(kind, definitions := {}) | {"$defs": definitions}
    assert faults(config, schema) == []


def test_every_documented_config_fits():
    examples = [yaml.safe_load(code) for page in PAGES for code, _ in blocks(page, "yaml")]
    configs = [example for example in examples if example.keys() & SECTIONS]
    configs += [
        {"robot": {"model": example}}
        for example in examples
        if example.keys() & {"motors", "sensors", "encoders"}
    ]
    assert configs and [fault for config in configs for fault in faults(config)] == []


@pytest.mark.parametrize(
    ("text", "fits"),
    [
        ("robot: {false_wall: 2%, missed_wall: 1e-2}", True),
        ("robot: {kind: my_robot.py:Rover, wheel_mm: 60}", True),
        ("robot: {kind: physics, model: {base: worn, slip: 0.1}}", True),
        ("mission: {size: 16x16, heading: N, goal: [[7, 7], [8, 8]], profile: champion}", True),
        ("mission: {size: unknown, goal: none}", True),
        ("maze: {file: maze.csv, wall: 0}", True),
        ("robto: grid", False),
        ("robot: {kind: grid, baud: 9600}", False),
        ("robot: {kind: physics, model: {slipp: 0.1}}", False),
        ("robot: {false_wall: often}", False),
        ("mission: {heading: up}", False),
        ("mission: {start: [1, 2, 3]}", False),
        ("maze: {generate: contst}", False),
    ],
)
def test_it_tells_good_from_bad(text, fits):
    assert (faults(yaml.safe_load(text)) == []) == fits


@pytest.mark.parametrize("flags", [[], ["--sketch"]])
def test_init_points_editors_at_a_copy_that_moves_with_the_folder(cli, tmp_path, flags):
    assert cli("init", "here", *flags).code == 0
    folder = (tmp_path / "here").rename(tmp_path / "there")
    text = (folder / "tremaux.yaml").read_text("utf-8")
    target = re.match(r"# yaml-language-server: \$schema=(\./\S+)\n", text)[1]
    assert json.loads((folder / target).read_text("utf-8")) == SCHEMA
