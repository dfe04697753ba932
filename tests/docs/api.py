"""The page of public Python names. What it lists is promised to keep working."""

import ast
import dataclasses
import enum
import inspect
from importlib import import_module
from pathlib import Path

import tremaux
from tests.config.schema import field_docs
from tests.docs.markdown import bullets, class_summary, code_list, summary
from tremaux.emulators.senses import Senses
from tremaux.robot.bitboard import Costs
from tremaux.robot.map import Map
from tremaux.runtime.api import Config

# Every name in a module's __all__ is listed. Those of `tremaux` go under these headings.
SECTIONS = {
    "Running": "run race simulate load_config Config load_explorer Mission Profile Result",
    "Inside an explorer": "Mouse Map Costs Side Heading Walls Motion runs_on",
    "Inside a controller": "Senses",
    "Mazes": "load_maze parse_maze save_maze generate_maze Maze",
    "Robots": "GridRobot connect simulate_physics replay Robot Capabilities Report",
    "Errors": "TremauxError InputError RobotFault",
}
MODULES = "testing", "testing.fixtures", "grade.rerun", "view", "parts"
# Users are handed these, and cannot import them from `tremaux`.
UNEXPORTED = {kind.__name__: kind for kind in (Config, Costs, Map, Senses)}
NEVER_BUILT = {*UNEXPORTED, "Maze", "Mouse", "Result", "Robot", "View", "Wiring", "PinHistory"}
# The public members of each class.
MEMBERS = {
    "Config": "run",
    "Result": "outcome message solved moves moves_to_goal turns path route route_seconds "
    "unconfirmed dead_reckoning shortest_moves seconds firmware error to_json",
    "Mouse": "exits walls cell heading neighbour passage start start_heading reached_goal size "
    "goals seeks_marker profile seconds_left pace map note watched",
    "Map": "visited wall trusts knows neighbours route frontier unverified changes flood",
    "Costs": "get equals items",
    "Heading": "turn side_of step opposite",
    "Senses": "read sensors counts seconds dt_s aim",
    "Maze": "from_walls width height size start heading goals name format assumptions walls wall "
    "shortest_moves shortest_route",
    "GridRobot": "place",
    "Robot": "capabilities sense turn move halt close",
    "View": "save",
    "Part": "RANGES PINS unit reading_size start measure wire mistakes drawing remarks sample read "
    "random",
    "Beam": "look",
    "RangeFinder": "blurred",
    "I2cPart": "fetch store reboot POINTER_BYTES",
    "SpiPart": "exchange SPI_MODES",
    "Indicator": "shows",
    "Wiring": "voltage digital contact watch follow every pulses",
}
# By file, since importing them needs Gymnasium.
GYM = {
    "env.py": {"MazeEnv": 'gymnasium.make("tremaux/Maze-v0", '},
    "drive.py": {"DriveEnv": 'gymnasium.make("tremaux/Drive-v0", ', "as_controller": None},
    "policy.py": {"as_explorer": None},
    "__init__.py": {"make_sb3_vec": None},
}


def api():
    yield "# Python API"
    yield (
        "What this page lists is public, and keeps working in every later release. All else may "
        "change, as may the names of the classes that you are only handed: "
        f"{code_list(UNEXPORTED)}. `help()` says more of each function. A cell is `(x, y)`, from "
        "`(0, 0)` in the south-west."
    )
    things = {name: getattr(tremaux, name) for name in tremaux.__all__} | UNEXPORTED
    for title, names in SECTIONS.items():
        yield f"## {title}"
        yield "\n".join(_entry(name, things.pop(name)) for name in names.split())
    assert not things, f"give these a heading: {list(things)}"
    for module in (import_module(f"tremaux.{name}") for name in MODULES):
        yield f"## {module.__name__}"
        names = sorted(module.__all__, key=_place)
        yield "\n".join(_entry(name, getattr(module, name)) for name in names)
    yield "## tremaux.gym"
    yield "Importing this module registers the environments."
    yield bullets(_gym_entries())


def _place(name):
    """Classes that have members come first, a base before its subclasses."""
    return list(MEMBERS).index(name) if name in MEMBERS else len(MEMBERS)


def _entry(name, thing):
    if thing is str:
        return f"- `{name}`: The type of a key that is a pin."
    if not inspect.isclass(thing):
        if "fixtures" in thing.__module__:  # its docstring begins with what a test calls
            return f"- {summary(thing.__doc__)}"
        return f"- `{_call(name, thing)}`: {summary(thing.__doc__)}"
    meaning = class_summary(thing)
    if issubclass(thing, enum.Enum):
        first, *_, last = thing
        meaning += f" {code_list(thing.__members__)} are {first.value} to {last.value}."
    members = (_member(thing, member) for member in MEMBERS.get(name, "").split())
    return f"- `{_constructor(name, thing)}`: {meaning}\n{bullets(members, '  ')}".rstrip()


def _constructor(name, kind):
    if name in NEVER_BUILT or issubclass(kind, Exception | enum.Enum):
        return name
    if dataclasses.is_dataclass(kind) and all(key.kw_only for key in dataclasses.fields(kind)):
        if hasattr(kind, "TABLE"):  # a part, which is subclassed
            return name
        if hasattr(kind, "SHIPPED_IN") or kind is tremaux.Mission:
            return f"{name}(**keys)"
    return _call(name, kind)


def _member(kind, name):
    docs, member = field_docs(kind), getattr(kind, name, None)
    if inspect.isroutine(member) and not hasattr(member, "attrname"):  # a cached property has one
        return f"`{_call(name, member)}`", summary(inspect.getdoc(member))
    getter = getattr(member, "fget", None) or getattr(member, "func", None)
    return f"`{name}`", summary(docs.get(name)) or summary(
        getter.__doc__ if inspect.isfunction(getter) else ""
    )


def _call(name, function):
    """With no annotations, which would double its length."""
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name not in ("self", "telemetry")
    ]
    return name + str(inspect.Signature(parameters)).replace("'", '"')


def _gym_entries():
    for file, calls in GYM.items():
        source = (Path(tremaux.__file__).parent / "gym" / file).read_text("utf-8")
        defined = {getattr(node, "name", None): node for node in ast.parse(source).body}
        for name, opening in calls.items():
            node = function = defined[name]
            if isinstance(node, ast.ClassDef):
                function = next(n for n in node.body if getattr(n, "name", None) == "__init__")
            for argument in ast.walk(function.args):
                argument.annotation = None
            arguments = ast.unparse(function.args).removeprefix("self, ").replace("'", '"')
            yield f"`{opening or name + '('}{arguments})`", summary(ast.get_docstring(node))
