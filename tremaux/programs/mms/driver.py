"""An mms program as the driver of a run, or as the explorer that searches in a race."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from typing import Any

from tremaux.programs.driver import Driver, Operator, RunContext
from tremaux.programs.mms.host import Ended, Host, InvalidLine, Limits
from tremaux.programs.mms.robot_world import RobotWorld
from tremaux.programs.mms.serve import converse, serve
from tremaux.programs.mms.solver import Solver
from tremaux.programs.mms.verdict import HostedResult, outcome_of
from tremaux.robot.compass import Heading, centre
from tremaux.robot.interface import Robot
from tremaux.robot.mission import Brief, Mission
from tremaux.robot.mouse import Manoeuvre, Mouse
from tremaux.robot.navigator import Navigator
from tremaux.robot.result import End, Result


@dataclass(frozen=True)
class MmsProgram(Driver):
    """It goes on past the goal, for its score, until it exits or meets one of `limits`.

    Many never exit, so a real robot stops at the goal unless the mission says otherwise.
    """

    name: str
    start: Callable[[], Solver]
    limits: Limits
    on_invalid: Callable[[InvalidLine], None] | None = None
    keeps_move_limit: bool = True
    """Whether the brief's limit on moves takes the place of that in `limits`."""
    solver: Solver | None = None

    runs_on = True

    @property
    def __name__(self) -> str:
        return self.name

    @contextmanager
    def started(self) -> Iterator[Driver]:
        with closing(self.start()) as solver:
            yield replace(self, solver=solver)

    def adapt(self, brief: Brief, mission: Mission, robot: Robot, operator: Operator) -> Brief:
        """Programs assume mms's start, (0, 0) facing north, so that replaces the maze's own."""
        if brief.size and not brief.has_goal:
            brief = replace(brief, goals=centre(brief.size))
        if robot.is_real and mission.stop_at_goal is None:
            brief = replace(brief, stop_at_goal=True)
        if robot.is_real or robot.known_brief or not (maze := robot.known_maze):
            return brief
        if mission.start is None and mission.heading is None:
            if maze.solid is None and (0, 0) not in (brief.start, *brief.goals):
                operator.tell(f"As in mms, the start is (0, 0), not the maze's own {brief.start}.")
                brief = replace(brief, start=(0, 0))
            if brief.start == (0, 0):
                brief = replace(brief, heading=Heading.NORTH)
        return replace(brief, size=maze.size)

    def drive(self, run: RunContext) -> Result:
        assert self.solver
        limits = self.limits
        if self.keeps_move_limit:
            limits = replace(limits, max_moves=run.brief.max_moves)
        result = serve(self.solver, run, limits, self.on_invalid)
        if run.robot.is_real and result.ended == "goal":
            run.operator.tell("To drive on past the goal, add --set mission.stop_at_goal=false.")
        return result

    def result(self, **fields: Any) -> Result:
        return HostedResult(**fields, ended=fields["outcome"])

    def __call__(self, mouse: Mouse) -> Iterator[Manoeuvre]:
        """Search until the program is home from the goal, or ends."""
        with closing(self.start()) as solver:
            search = _Search(solver, self.limits)
            while not (search.ended or (mouse.reached_goal and mouse.cell == mouse.start)):
                yield Manoeuvre(search.step)


class _Search:
    def __init__(self, solver: Solver, limits: Limits) -> None:
        self._solver, self._limits = solver, limits
        self._steps: Iterator[None] | None = None
        self.ended = False

    def step(self, navigator: Navigator) -> None:
        """Carry out what the program has sent since the last step."""
        self._steps = self._steps or self._converse(navigator)
        next(self._steps, None)
        navigator.resolve()
        navigator.replan_reason = ""  # the program has its own map, and cannot start afresh

    def _converse(self, navigator: Navigator) -> Iterator[None]:
        host = Host(RobotWorld(navigator), self._limits)
        try:
            yield from converse(self._solver, host)
        except Ended as end:
            self.ended = True
            self._solver.close()
            if not navigator.mouse.reached_goal:
                raise End(*outcome_of(host, self._solver, end)) from None
