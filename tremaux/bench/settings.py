"""A batch from the command line, checked by the same code that checks a run's config."""

import json
import os
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from tremaux.backends.backend import Backend
from tremaux.bench import TIMEOUT_S
from tremaux.bench.arguments import sort_arguments
from tremaux.bench.batch import Batch, Plan
from tremaux.bench.entrant import Entrant, enter
from tremaux.bench.mazes import Mazes, find_mazes
from tremaux.bench.probe import Loaders, load_all
from tremaux.bench.vary import Values, blaming_vary, settings_for
from tremaux.config import SECTIONS, Config, read_sections
from tremaux.config.fill import fill
from tremaux.config.honoured import HONOURED
from tremaux.config.node import Node, Source, plain_key
from tremaux.config.overrides import Sections, apply_setting, refuse_unused, set_value, unused_key
from tremaux.config.robots import kind_of, part_kinds, read_robot
from tremaux.config.sections import (
    MAZE_SOURCES,
    ExplorerConfig,
    load_explorer_of,
    read_explorer,
    read_mission,
    read_options,
)
from tremaux.config.sim import SimKeys
from tremaux.files import digest_of
from tremaux.programs.explorers import MMS_PREFIX, THINK_LIMIT_S, is_users_code
from tremaux.programs.loading import is_file, split_name
from tremaux.robot.errors import InputError
from tremaux.robot.explorers import BUILT_IN
from tremaux.runtime.jobs import load_rules
from tremaux.terminal.shell import command

_COMMAND_LINE = Source("the command line")
_MOVES_PER_LOAD = 3  # importing a large library takes longer than a move should


def make_batch(
    names: Sequence[str],
    explorers: Sequence[str] = (),
    *,
    programs: Sequence[str] = (),
    config: str | None = None,
    model: str | None = None,
    robot: str | None = None,
    rules: str | None = None,
    settings: Sequence[str] = (),
    seeds: int = 1,
    think_limit_s: float = THINK_LIMIT_S,
    timeout_s: float = TIMEOUT_S,
    outputs: Sequence[Path] = (),
    remote: bool = False,
    variants: Sequence[Values] = (),
) -> Batch:
    """Raises InputError for whatever is wrong with every run, before the first is made."""
    names, explorers, programs = sort_arguments(names, explorers, programs)
    base = read_sections(config) if config else {}
    if "sim" in base and not (explorers or programs or "explorer" in base):
        programs = [p for p in [fill(SimKeys, base["sim"]).program] if p]
    if programs or model:
        from tremaux.runtime.simulation import on_physics

        if robot not in (None, "physics"):
            raise InputError(f"a program or a --model needs the physics robot, not {robot}.")
        base, robot = on_physics(base), None
        named = [f"robot.model={json.dumps(model, ensure_ascii=False)}"] * bool(model)
        settings = ["robot.kind=physics", *named, *settings]
    _keep_reading_options(base)
    if robot:
        set_value(base, "robot.kind", Node(robot, Source("--robot")))
    shared = [config] if config else []
    shared += ["--robot", robot] if robot else []
    shared += ["--rules", rules] if rules else []
    for_files = [s for s in settings if _is_for_files(s)]
    for_runs = [setting for setting in settings if setting not in for_files]
    limits = seeds, think_limit_s, timeout_s
    planner = _Planner(base, explorers, programs, config, rules, settings, shared, *limits)
    with blaming_vary(values := variants[0] if variants else {}):
        first, sections, loaders = planner.draft(values)
        parts = find_mazes(names, outputs)
        entrants = load_all(loaders, _MOVES_PER_LOAD * think_limit_s)
    vary = partial(planner.plan, entrants)
    constants = {entrant.label: entrant.constants for entrant in entrants}
    entrants = tuple(replace(entrant, constants={}) for entrant in entrants)
    plan = replace(first, entrants=entrants, variants=tuple(map(vary, variants)))
    simulated, simulations, kind = plan.robot, plan.programs, kind_of(sections["robot"].mapping())
    mazes = Mazes(parts, command(*_set_flags(for_files)))
    if for_files and not mazes.files:
        raise InputError(
            "options for reading maze files do nothing to generated mazes. "
            "For another start or goal, use --set mission.start=X,Y or mission.goal=X,Y."
        )
    for family in mazes.families:
        try:
            plan.brief(family.first.load({}))
        except InputError as error:
            raise InputError(f"{family.first.name.partition('@')[0]}: {error}") from None
    given = {name: _described(sections[name]) for name in ("maze", "robot", "mission")}
    for part_file in filter(is_file, (split_name(k)[0] for k in part_kinds(simulated.plain()))):
        given[Path(part_file).name] = digest_of(Path(part_file))
    if rules:
        given["rules"] = rules, digest_of(Path(rules))
    watches = []
    for label, program in simulations.items():
        from tremaux.bench.edits import EditWatch
        from tremaux.bench.programs import files_of

        watches.append(EditWatch(program))
        given[label] = _described(sections["sim"]), [*map(digest_of, files_of(program))]
    for entrant in plan.entrants:
        if entrant.name.startswith(MMS_PREFIX):
            given[entrant.label] = _program_files(entrant, must_exist=not remote)
    if variants:
        given["--vary"] = [
            {name: _described(Node(value, _COMMAND_LINE)) for name, value in values.items()}
            for values in variants
        ]
    words = [*names, *(word for name in explorers for word in ("--explorer", name))]
    words += [word for name in programs for word in ("--program", name)]
    words += ["--config"] * bool(config) + shared + _set_flags([*for_runs, *for_files])
    words += ["--think-limit", f"{think_limit_s:g}"] * (think_limit_s != THINK_LIMIT_S)
    words += ["--timeout", f"{timeout_s:g}"] * (timeout_s != TIMEOUT_S)
    words += ["--seeds", str(seeds)] * (seeds > 1)
    for name in plan.varied:
        words += ["--vary", f"{name}={','.join(dict.fromkeys(v[name] for v in variants))}"]
    again = command("tremaux", "bench", *words)
    return Batch(plan, mazes, given, again, kind, vary, constants, watches)


@dataclass(frozen=True)
class _Planner:
    """The command line but for its mazes, from which each combination of values gets its plan."""

    base: Sections
    explorers: Sequence[str]
    programs: Sequence[str]
    config: str | None
    rules: str | None
    settings: Sequence[str]
    shared_flags: Sequence[str]
    seeds: int
    think_limit_s: float
    timeout_s: float

    def plan(self, entrants: Sequence[Entrant], values: Values) -> Plan:
        """For entrants that have been loaded with other values."""
        varied = []
        with blaming_vary(values):
            plan, _, loaders = self.draft(values)
            for entrant in entrants:
                is_users, make = loaders[entrant.label]
                if isinstance(make, _Explorer):
                    entrant = replace(entrant, options=make.config.options) if is_users else make()
                else:
                    from tremaux.bench.programs import check_constants

                    check_constants(entrant, plan.programs[entrant.label])
                varied.append(replace(entrant, constants={}))
        return replace(plan, entrants=tuple(varied))

    def draft(self, values: Values) -> tuple[Plan, Sections, Loaders]:
        """A plan with no entrants yet, its config's sections, and what loads its entrants."""
        base, rules = dict(self.base), self.rules
        settings = [*self.settings, *settings_for(values, bool(self.programs))]
        contest = load_rules(rules, "--rules") if rules else None
        simulations = _simulations(self.programs, self.config, rules, settings)
        for program in simulations.values():
            if program.sim and program.sim.rules and not contest:
                from tremaux.runtime.simulation import rules_name_of

                contest = program.sim.rules, rules_name_of(program)
        if contest and "explorer" not in base:
            set_value(base, "explorer.name", Node("fastest", _COMMAND_LINE))  # as for `race`
        sections = _with(base, settings)
        simulated = _simulated_robot(sections["robot"])
        loaders, verbs = {}, []
        if self.explorers or not self.programs:
            loaders = _explorers(base, self.explorers, settings)
            verbs.append("race" if contest else "run")
        loaders |= _programs(simulations, self.config)
        if self.programs:
            verbs.append("sim")
        for_runs = [setting for setting in settings if not _is_for_files(setting)]
        refuse_unused(for_runs, dict.fromkeys(k for verb in verbs for k in HONOURED[verb]), "bench")
        flags = {
            verb: command(
                *self.shared_flags,
                *_set_flags(s for s in for_runs if not unused_key(s, HONOURED[verb])),
            )
            for verb in verbs
        }
        plan = Plan(
            entrants=(),
            seeds=range(simulated.run_seed, simulated.run_seed + self.seeds),
            robot=simulated,
            mission=read_mission(sections["mission"]) if sections["mission"].value else None,
            reading=read_options(sections["maze"]),
            think_limit_s=self.think_limit_s,
            timeout_s=self.timeout_s,
            flags=flags,
            contest=contest,
            programs=simulations,
            values=values,
        )
        return plan, sections, loaders


def _simulated_robot(section: Node) -> Backend:
    kind = kind_of(section.mapping())
    if kind in ("serial", "replay") or not (robot := read_robot(section)[1]).simulates:
        raise InputError(
            f"bench needs a simulated robot, not {kind}. Pass --robot grid or physics, "
            "or a class of your own that has a parameter `maze`."
        )
    return robot


def _is_for_files(setting: str) -> bool:
    return plain_key(setting.partition("=")[0]).startswith("maze")


def _with(base: Sections, settings: Sequence[str]) -> Sections:
    sections = dict(base)
    for setting in settings:
        apply_setting(sections, setting)
    Node(sections, Source("--set")).mapping(SECTIONS)
    return {name: Node({}, _COMMAND_LINE, key=name) for name in SECTIONS} | sections


def _set_flags(settings: Iterable[str]) -> list[str]:
    return [word for setting in settings for word in ("--set", setting)]


def _keep_reading_options(sections: Sections) -> None:
    """Drops the config's maze, which the batch's replace, but keeps how files are read."""
    if "maze" in sections:
        entries = sections["maze"].mapping()
        kept = {k: v for k, v in entries.items() if k not in MAZE_SOURCES and "file" in entries}
        sections["maze"] = replace(sections["maze"], value=kept)


def _described(node: Node) -> object:
    """Its plain value, with a digest for each file that it names, such as a robot's profile."""
    if isinstance(node.value, dict):
        return {key: _described(entry) for key, entry in node.value.items()}
    if (node.word() or "").endswith((".yaml", ".yml", ".json")) and node.path().is_file():
        return node.value, digest_of(node.path())
    return node.plain()


def _program_files(entrant: Entrant, must_exist: bool) -> list[str]:
    """Digests of an mms program and of the files that its command names."""
    from tremaux.programs.mms.program import split_command

    name, folder = entrant.name, Path(entrant.options.get("dir", "")).absolute()
    program, *arguments = split_command(name.removeprefix(MMS_PREFIX))
    found = shutil.which(program if Path(program).name == program else folder / program)
    if must_exist and not found:
        raise InputError(f"{name}: there is no program {program} that can be run. Give its path.")
    files = [folder / word for word in (found or program, *arguments)]
    return [digest_of(file) for file in filter(os.path.isfile, files)]


def _simulations(
    programs: Sequence[str], config: str | None, rules: str | None, settings: Sequence[str]
) -> dict[str, Config]:
    if not programs:
        return {}
    from tremaux.bench.programs import program_config

    return {name: program_config(name, config, rules, settings) for name in programs}


def _programs(simulations: dict[str, Config], config: str | None) -> Loaders:
    loaders: Loaders = {}
    for label, program in simulations.items():
        from tremaux.bench.programs import enter_program, is_controller

        flags = command(label, *["--config"] * bool(config))  # the plan's flags begin with it
        loaders[label] = is_controller(program), partial(enter_program, label, flags, program)
    return loaders


def _explorers(base: Sections, explorers: Sequence[str], settings: Sequence[str]) -> Loaders:
    loaders: Loaders = {}
    names: list[str | None] = [*explorers]
    for given in names or [None]:
        sections, flags = dict(base), []
        if given is not None and given.startswith("{"):
            flags = ["--set", f"explorer={given}"]
            apply_setting(sections, flags[1])
        elif given is not None:
            flags = ["--explorer", given]
            set_value(sections, "explorer.name", Node(given, Source("--explorer")))
        node = _with(sections, settings)["explorer"]
        config = read_explorer(node)
        named = node.mapping().get("name")
        label = given or (named.text() if named else config.name)
        if config.name in BUILT_IN and not label.startswith("{"):
            label = config.name
        make = _Explorer(label, command(*flags), config, node)
        loaders[label] = is_users_code(config.name), make
    return loaders


@dataclass(frozen=True)
class _Explorer:
    """Called, it loads the explorer and gives its entrant."""

    label: str
    flags: str
    config: ExplorerConfig
    node: Node

    def __call__(self) -> Entrant:
        loaded = load_explorer_of(self.config, self.node)
        return enter(self.label, self.flags, self.config.name, self.config.options, loaded)
