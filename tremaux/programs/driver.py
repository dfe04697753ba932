"""What the runtime needs of whatever conducts a run: an explorer, a race, an mms program, a sim."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Protocol

from tremaux.programs.stopwatch import Stopwatch
from tremaux.robot.errors import RobotFault, TremauxError
from tremaux.robot.events import Outcome, Watcher
from tremaux.robot.fast_forward import fast_forwarded
from tremaux.robot.interface import Robot
from tremaux.robot.localisation.by_history import HistoryMonitor
from tremaux.robot.loop import explore
from tremaux.robot.mission import Brief, Mission
from tremaux.robot.mouse import Explorer, does_run_on
from tremaux.robot.navigator import Navigator
from tremaux.robot.result import Result
from tremaux.sim.maze import Maze


class Operator(Protocol):
    """The person who looks after the robot."""

    def tell(self, text: str) -> None: ...

    def has_put_back(self, brief: Brief, why: str = "", by_default: bool = False) -> bool: ...


@dataclass(slots=True)
class RunContext:
    """What a driver is handed: the open robot, its brief, and who is watching."""

    robot: Robot
    brief: Brief
    maze: Maze | None
    watchers: Sequence[Watcher]
    operator: Operator

    def navigator(self, proving: bool = False) -> Navigator:
        robot = Stopwatch(self.robot) if self.robot.is_real else self.robot
        return Navigator(robot, self.brief, self.watchers, proving, self.maze, HistoryMonitor)


class Driver(ABC):
    start_failure: ClassVar[tuple[type[TremauxError], Outcome]] = RobotFault, "robot_fault"
    """The error that is an outcome, and not bad input, if it keeps the run from starting."""
    reports_moves: ClassVar[bool] = True
    """If not, the run's events have only the robot's trajectory."""

    def started(self) -> AbstractContextManager["Driver"]:
        """Entered before the robot is opened, so that no robot is reset for a run that fails."""
        return nullcontext(self)

    def adapt(self, brief: Brief, mission: Mission, robot: Robot, operator: Operator) -> Brief:
        """The brief as this driver needs it. `mission` has only what the user set."""
        return brief

    @abstractmethod
    def drive(self, run: RunContext) -> Result:
        """Run to the end. A fault or Ctrl-C brakes the robot, and is an outcome."""

    def result(self, **fields: Any) -> Result:
        """This driver's kind of result, for a run in which the robot never started."""
        return Result(**fields)


@dataclass(slots=True)
class ExplorerDriver(Driver):
    explorer: Explorer
    name: str

    def drive(self, run: RunContext) -> Result:
        explorer = fast_forwarded(self.explorer) if run.brief.recalled else self.explorer
        result = explore(explorer, run.navigator(does_run_on(explorer)), self.name)
        try:
            run.robot.check_finished()
        except RobotFault as fault:
            if not result.error:
                message = f"{result.message} But {fault}"
                return replace(result, outcome="robot_fault", message=message, error=fault)
        return result
