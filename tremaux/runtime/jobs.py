"""Jobs from a config, and the same job as a race."""

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tremaux.programs.explorers import THINK_LIMIT_S, guarded, is_users_code
from tremaux.robot.contest.rules import Rules
from tremaux.runtime.execute import Job

if TYPE_CHECKING:
    from tremaux.config import Config

RulesName = str | os.PathLike[str] | Mapping[str, object]
"""The name of rules that ship, a file, or their keys."""


def job_for(config: "Config", think_limit_s: float = THINK_LIMIT_S) -> Job:
    name = config.explorer.name
    return Job(
        name=name,
        load=lambda: guarded(name, config.load_explorer(), think_limit_s),
        open_robot=partial(config.robot.open, config.maze),
        maze=config.maze and config.robot.as_built(config.maze),
        mission=config.mission,
        brief=config.brief,
        # Seeding imports numpy.random, which would slow the start of a built-in explorer.
        seed=config.robot.run_seed if is_users_code(name) or not config.robot.is_ours else None,
        config=config.resolved,
        inputs=config.files,
        address=config.robot.address,
        is_simulated=config.robot.is_simulated,
    )


def load_rules(given: RulesName, origin: str) -> tuple[Rules, str]:
    """The rules and their name. `origin` is the flag or function to blame for an error."""
    from tremaux.config.fill import fill
    from tremaux.config.node import Node, Source

    keys: Any = dict(given) if isinstance(given, Mapping) else os.fspath(given)
    name = Path(keys).stem if isinstance(keys, str) else "custom"
    return fill(Rules, Node.of(keys, Source(origin))), name


def racing(job: Job, rules: Rules, rules_name: str, profile_name: str = "") -> Job:
    """The job as a race, in which its explorer searches. A mission's time limit comes first."""
    from tremaux.runtime.race import Race

    if job.mission and job.mission.time_limit_s is not None:
        rules = replace(rules, time_limit_s=job.mission.time_limit_s)
    load: Any = job.load
    return replace(job, load=lambda: Race(load(), job.name, rules, rules_name, profile_name))
