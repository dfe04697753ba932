"""The config's JSON Schema, from the models that validate it. To bring the shipped one up to date:

python -m tests.config.schema
"""

import ast
import dataclasses
import inspect
import json
from functools import cache
from itertools import pairwise
from pathlib import Path

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from tremaux.backends.kinds import KINDS, backend_of
from tremaux.config.fill import SHIPPED, section_of
from tremaux.config.sections import GeneratedKeys, MissionKeys
from tremaux.config.sim import SimKeys
from tremaux.config.upgrade import MOVED_KEYS, SENSOR_KEYS
from tremaux.robot.compass import Heading
from tremaux.robot.description.measured import Measurement
from tremaux.robot.explorers import BUILT_IN
from tremaux.sim.formats import ReadOptions
from tremaux.sim.physics.parts import shipped_parts
from tremaux.sim.physics.worlds import WORLDS

FILE = SHIPPED / "starter" / "tremaux.schema.json"
TEXT = {"type": "string"}


def any_of(*schemas):
    """Flat, since editors explain a nested choice badly."""
    return {"anyOf": [one for schema in schemas for one in schema.get("anyOf", [schema])]}


def closed(keys, *required):
    needs = {"required": list(required)} if required else {}
    return {"type": "object", "properties": keys, "additionalProperties": False, **needs}


def other_than(kinds):
    theirs = TEXT | {"not": {"enum": list(kinds)}}
    return {"type": "object", "properties": {"kind": theirs}, "required": ["kind"]}


def field_docs(kind):
    """The docstrings under its attributes, and under those of its bases."""
    ours = [base for base in reversed(kind.__mro__) if base.__module__.startswith("tremaux.")]
    return {name: text for base in ours for name, text in _own_field_docs(base).items()}


@cache
def _own_field_docs(kind):
    """`help()` cannot see these, so they are read from the source."""
    body = ast.parse(inspect.getsource(kind)).body[0].body
    docs = {}
    for block in [body, *(method.body for method in body if isinstance(method, ast.FunctionDef))]:
        for field, text in pairwise(block):
            match field, text:
                case (
                    ast.AnnAssign(target) | ast.Assign([target]),
                    ast.Expr(ast.Constant(str(doc))),
                ):
                    docs[ast.unparse(target).removeprefix("self.")] = doc
    return docs


class Lenient(GenerateJsonSchema):
    """Adds the other spellings that Node reads. Draft 7, which every editor knows."""

    def float_schema(self, schema):
        return {"type": ["number", "string"], "pattern": r"^[-+]?[\d_.]+([eE][-+]?\d+)? ?%?$"}

    def int_schema(self, schema):
        return {"type": ["integer", "string"], "pattern": r"^[-+]?[\d_]+([eE]\d+)?$"}

    def str_schema(self, schema):
        return {"type": ["string", "number"]}

    def enum_schema(self, schema):
        assert schema["cls"] is Heading
        names = [str(heading) for heading in Heading]
        return {"enum": [*names, *"NESW", *"nesw", *(heading.value for heading in Heading)]}

    def nullable_schema(self, schema):
        return any_of(self.generate_inner(schema["schema"]), {"enum": ["none", None]})

    def tuple_schema(self, schema):
        array = super().tuple_schema(schema)
        if "prefixItems" in array:
            array["items"] = array.pop("prefixItems")
        if [item["type"] for item in schema["items_schema"]] != ["int", "int"]:
            return array
        return any_of(array, TEXT | {"pattern": r"^\(?\d+ ?[x, ] ?\d+\)?$"})

    def function_plain_schema(self, schema):
        """A member of a table: one of ours, with its keys, or a user's part."""
        is_part = schema["function"]["function"].args[0].TABLE == "parts"
        table = shipped_parts() if is_part else {name: w.KEYS for name, w in WORLDS.items()}
        ours = [
            closed(inline_keys(kind) | {"kind": {"const": name}}) for name, kind in table.items()
        ]
        return any_of(*ours, *[other_than(table)] * is_part)

    def typed_dict_schema(self, schema):
        kind = schema["cls"].__wrapped__
        keys, docs = {}, field_docs(kind)
        for field in dataclasses.fields(kind):
            if field.init:
                keys[field.name] = self.generate_inner(schema["fields"][field.name]["schema"])
                if field.name in docs:
                    keys[field.name] |= {"description": " ".join(docs[field.name].split())}
                if type(field.default) in (bool, int, float, str):
                    keys[field.name] |= {"default": field.default}
        if hasattr(kind, "SHORT_FOR"):
            return any_of(closed(keys), keys[kind.SHORT_FOR])
        if not hasattr(kind, "SHIPPED_IN"):
            return closed(keys)  # no key is required, since a base may give it
        name = TEXT | {"examples": sorted(p.stem for p in (SHIPPED / kind.SHIPPED_IN).iterdir())}
        version = {"type": "integer", "minimum": 1, "maximum": getattr(kind, "VERSION", 1)}
        if kind.SHIPPED_IN == "robots":
            keys |= {key: {"description": f"Now under `{to}`."} for key, to in MOVED_KEYS.items()}
            keys |= {key: {"description": "Of version 2."} for key in SENSOR_KEYS}
            keys["measured"] = {"type": "array", "items": schema_of(Measurement, {})}
        return any_of(name, closed(keys | {"version": version, "base": name}))

    def _update_class_schema(self, *_):
        """Titles and class docstrings speak of the code, not of the file."""


def schema_of(kind, definitions):
    schema = TypeAdapter(section_of(kind)).json_schema(schema_generator=Lenient, by_alias=False)
    definitions |= schema.pop("$defs", {})
    return schema


def inline_keys(kind):
    """With no references, which pydantic could not follow from inside another schema."""
    definitions = {}
    text = json.dumps(schema_of(kind, definitions)["properties"])

    def resolve(entry):
        return definitions[entry["$ref"].rpartition("/")[2]] if "$ref" in entry else entry

    return json.loads(text, object_hook=resolve)


def config_schema():
    definitions = {}

    def keys(kind):
        return schema_of(kind, definitions)["properties"]

    grid, options = {"type": ["array", "string"]}, keys(ReadOptions)
    maze = any_of(
        grid,
        closed({"file": TEXT} | options, "file"),
        closed(keys(GeneratedKeys), "generate"),
        closed({"grid": grid} | options, "grid"),
    )
    name = TEXT | {"examples": [*BUILT_IN, "my_mouse.py:explore"]}
    explorer = any_of(name, {"type": "object", "properties": {"name": name}})
    robot = any_of(
        TEXT | {"examples": list(KINDS)},
        *(
            closed({"kind": {"const": name}} | keys(kind))
            for name, kind in zip(KINDS, map(backend_of, KINDS), strict=True)
        ),
        other_than(KINDS),
    )
    mission = {
        key: any_of(value, {"enum": ["auto", None]}) for key, value in keys(MissionKeys).items()
    }
    mission["size"]["anyOf"].append({"enum": ["unknown"]})
    sections = {
        "version": {"const": 1},
        "maze": maze | {"description": "A maze file, a generated maze or a grid."},
        "explorer": explorer | {"description": "A built-in explorer, or file.py:function."},
        "robot": robot | {"description": "A kind of robot, or file.py:Class, and its keys."},
        "mission": closed(mission) | {"type": ["object", "null"]},
        "sim": closed(keys(SimKeys)) | {"description": "For `tremaux sim`."},
    }
    head = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "Tremaux config"}
    return head | closed(sections) | {"$defs": dict(sorted(definitions.items()))}


if __name__ == "__main__":
    Path(FILE).write_text(json.dumps(config_schema(), indent=1) + "\n", "utf-8", newline="\n")
