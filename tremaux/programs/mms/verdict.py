"""How a hosted run ended."""

from dataclasses import asdict, dataclass, field
from typing import Any

from tremaux.process.supervisor import Ending
from tremaux.programs.mms.host import Ended, EndReason, Host
from tremaux.programs.mms.protocol import is_drawing, shown
from tremaux.programs.mms.solver import Solver
from tremaux.programs.mms.stats import Stats
from tremaux.robot.events import Outcome
from tremaux.robot.interface import Capabilities
from tremaux.robot.localisation.monitor import DEAD_RECKONING
from tremaux.robot.planning.profile import profile_for
from tremaux.robot.result import Result
from tremaux.robot.route import erase_loops

_OUTCOMES: dict[EndReason, Outcome] = {
    "motion_limit": "move_limit",
    "time_limit": "timeout",
    "idle": "timeout",
    "forbidden": "explorer_error",
    "disconnected": "robot_fault",
}
_EVEN_AFTER_THE_GOAL: dict[EndReason, Outcome] = {
    "unsupported": "refused_move",
    "robot_fault": "robot_fault",
    "interrupted": "interrupted",
}


@dataclass(frozen=True, kw_only=True)
class HostedResult(Result):
    """Many solvers never exit, so the outcome is `goal` whatever `ended` says came after."""

    stats: dict[str, float] = field(default_factory=lambda: Stats().numbers())
    ended: EndReason
    exit_code: int | None = None
    motions: int = 0
    crashes: int = 0
    invalid_count: int = 0
    invalid: list[dict[str, Any]] = field(default_factory=list, repr=False)
    """The first few invalid lines."""
    stderr: str = field(default="", repr=False)


def claims_goal(host: Host, end: Ended) -> bool:
    return host.moves_to_goal is not None and end.reason not in _EVEN_AFTER_THE_GOAL


def outcome_of(host: Host, solver: Solver, end: Ended) -> tuple[Outcome, str]:
    to_goal, why = host.moves_to_goal, end.why
    if end.reason == "exit":
        why = _how_it_exited(solver, solved=to_goal is not None)
    if advice := (end.stalled and _why_it_stalled(host, solver)) or _invalid_lines(host):
        why += f" {advice}"
    if claims_goal(host, end):
        score = host.stats.text("score")
        return "goal", f"Reached the goal at move {to_goal}, and scored {score}. {why}"
    outcomes = _OUTCOMES | _EVEN_AFTER_THE_GOAL
    return outcomes.get(end.reason, "explorer_error" if solver.exit_code else "no_route"), why


def verdict(
    host: Host,
    solver: Solver,
    end: Ended,
    error: BaseException | None,
    capabilities: Capabilities,
    caveat: str,
) -> HostedResult:
    world, (outcome, why) = host.world, outcome_of(host, solver, end)
    where = f"The run ended at cell {world.cell} after {world.moves} move{'s' * (world.moves != 1)}"
    return HostedResult(
        outcome=outcome,
        message=f"{why[0].upper()}{why[1:]} {where}. {caveat}".rstrip(),
        moves=world.moves,
        moves_to_goal=host.moves_to_goal,
        turns=world.turns,
        path=world.path,
        route=erase_loops(world.path[host.best_walk]) if host.best_walk else None,
        dead_reckoning=caveat == DEAD_RECKONING,
        seconds=world.seconds,
        error=error,
        _timed_as=(world.brief.heading, profile_for(capabilities, world.brief.profile)),
        stats=host.stats.numbers(),
        ended=end.reason,
        exit_code=solver.exit_code,
        motions=host.motions,
        crashes=host.crashes,
        invalid_count=host.invalid_count,
        invalid=[asdict(line) for line in host.invalid],
        stderr=solver.stderr,
    )


def _why_it_stalled(host: Host, solver: Solver) -> str:
    invalid = host.unanswered
    if host.unfinished:
        return f"Its line {host.lines + 1}, {shown(host.unfinished)!r}, lacks a line feed."
    if invalid and invalid.line == host.lines:
        return f"It is waiting on {invalid}, which is invalid and gets no reply. {invalid.why}"
    if host.moves_to_goal is not None:
        return ""
    advice = solver.advice_if_silent
    if invalid:
        advice = f"It may be waiting on {invalid}, which is invalid and got no reply. {invalid.why}"
    if is_drawing(host.last_line):
        return f"Line {host.lines}, {shown(host.last_line)!r}, draws and gets no reply. {advice}"
    return advice


def _invalid_lines(host: Host) -> str:
    if not host.invalid:
        return ""
    if host.invalid_count == 1:
        return f"Its {host.invalid[0]}, was invalid."
    return f"{host.invalid_count} of its lines were invalid, beginning with {host.invalid[0]}."


def _how_it_exited(solver: Solver, solved: bool) -> str:
    code = solver.exit_code
    if not code:
        return f"The program exited{'' if solved else ' without stopping at the goal'}."
    how = Ending(code)
    last_words = solver.stderr.strip().rpartition("\n")[2].strip()[-200:]
    return f"The program {how}{f', after writing {last_words!r}' if last_words else ''}."
