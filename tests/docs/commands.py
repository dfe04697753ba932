"""The page of commands, from the Typer app."""

from typing import get_args

from typer.main import get_command

from tests.docs.markdown import bullets, code, code_list, listed, summary, yaml_value
from tremaux.cli import build
from tremaux.cli.errors import exit_code
from tremaux.robot.events import Outcome

# A command that has every flag of a group names the group in their place.
SHARED = {
    "maze-reading": "--format --wall --start --goal --start-mark --goal-mark --collapse --unknown "
    "--bits",
    "connection": "--port --baud --set",
    "output": "--log --html --live --no-open --overwrite --json",
    "batch": "--config --set --jobs --csv --html --resume --overwrite",
}


def commands():
    yield "# Commands"
    yield (
        "`tremaux COMMAND --help` explains each argument and flag. A flag's default follows its `=`"
        " here. Flags override the [config](config.md), and `--set KEY=VALUE` overrides both."
    )
    yield "## Shared flags"
    yield "\n".join(f"- The {name} flags: {code(flags.split())}." for name, flags in SHARED.items())
    yield from _group(get_command(build()), "tremaux")
    yield "## Exit codes"
    yield _exit_codes()


def _group(group, title):
    groups = {name: c for name, c in group.commands.items() if hasattr(c, "commands")}
    yield f"## {title}"
    yield bullets(_command(name, c) for name, c in group.commands.items() if name not in groups)
    for name, inner in groups.items():
        yield from _group(inner, f"{title} {name}")


def _command(name, command):
    arguments = [p for p in command.params if p.param_type_name == "argument"]
    options = {p.opts[0]: p for p in command.params if p not in arguments}
    groups = []
    for group, flags in SHARED.items():
        if all(flag in options and not _default(options[flag]) for flag in flags.split()):
            options = {flag: p for flag, p in options.items() if flag not in flags.split()}
            groups.append(group)
    flags = [f"`{flag}{_default(option)}`" for flag, option in options.items()]
    flags += [f"the {listed(groups)} flags"] if groups else []
    usage = " ".join([name, *map(_argument, arguments)])
    return f"`{usage}`", f"{summary(command.help)} Takes {listed(flags)}."


def _default(option):
    return "" if option.default is None or option.is_flag else f"={yaml_value(option.default)}"


def _argument(argument):
    name = argument.metavar.replace("[", "").replace("]", "")
    default = "" if argument.default is None else f"={argument.default}"
    return name if argument.required else f"[{name}{default}]"


def _exit_codes():
    outcomes = {2: []}
    for outcome in get_args(Outcome):
        outcomes.setdefault(exit_code(outcome), []).append(outcome)
    bad_input = "Bad input, or a file that cannot be written."
    return bullets(
        (str(number), f"The outcome {code_list(names, 'or')}." if names else bad_input)
        for number, names in sorted(outcomes.items())
    )
