"""A race as the driver of a run: an entry drives, and a failed robot is put back."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from time import monotonic, sleep
from typing import Any

from tremaux.log.scene import Scene
from tremaux.programs.driver import Driver, Operator, RunContext
from tremaux.robot.contest.entry import Entry
from tremaux.robot.contest.rules import Rules
from tremaux.robot.contest.scorecard import Scorecard
from tremaux.robot.errors import InputError, RobotCrashed, RobotFault
from tremaux.robot.events import RACE_SUFFIX, Watcher
from tremaux.robot.explorers.proofs import fastest_known
from tremaux.robot.interface import Report, Robot, RobotWrapper, lengthened
from tremaux.robot.loop import explore
from tremaux.robot.mission import Brief, Mission
from tremaux.robot.mouse import Explorer
from tremaux.robot.navigator import Navigator
from tremaux.robot.planning import route_seconds
from tremaux.robot.planning.profile import BUILT_IN, Profile, profile_for
from tremaux.robot.result import Result
from tremaux.runtime.timekeeper import HANDLING_S, ContestResult, Timekeeper
from tremaux.sim.mission import with_mission
from tremaux.sim.routes import fastest


@dataclass(frozen=True, kw_only=True)
class RaceResult(ContestResult):
    """The keys are in docs/reference/race.md."""

    profile: dict[str, Any] | None = None
    times: str = "measured"
    search_seconds: float | None = None
    proven: bool = False
    proof: str = ""
    misreads: list[Any] = field(default_factory=list, repr=False)
    touches: int = 0


@dataclass(frozen=True)
class Race(Driver):
    searcher: Explorer
    name: str
    rules: Rules
    rules_name: str
    profile_name: str = ""

    def adapt(self, brief: Brief, mission: Mission, robot: Robot, operator: Operator) -> Brief:
        if robot.known_brief:
            raise InputError("a log cannot race. To watch one again: tremaux view LOG")
        if isinstance(self.searcher, Driver):
            brief = self.searcher.adapt(brief, mission, robot, operator)
        if not brief.has_goal:
            raise InputError(
                "a race needs a goal. For a classic maze, add --set mission.size=16x16; "
                "or set mission.goal; or pass --maze with the layout."
            )
        if brief.start in brief.goals:
            raise InputError(
                f"the start {brief.start} is in the goal, so there is nothing to race."
            )
        profile, cell_mm = brief.profile, self.rules.cell_mm
        if cell_mm and not profile:
            profile = replace(profile_for(robot.capabilities, None), cell_mm=cell_mm)
        elif cell_mm and profile and profile.cell_mm != cell_mm:
            operator.tell(
                f"warning: these rules have cells of {cell_mm:g} mm, but the race is timed in "
                f"the time model's, of {profile.cell_mm:g} mm."
            )
        limit_s = self.rules.time_limit_s
        return replace(brief, profile=profile, time_limit_s=limit_s, stop_at_goal=False)

    def drive(self, run: RunContext) -> Result:
        entry, scene = Entry(self.searcher, self.rules), Scene(run.maze)
        scene.shows_notes = False
        keeper = Timekeeper(entry.card, self.rules_name)
        referee = RefereedRobot(run, keeper)
        watchers: list[Watcher] = [*run.watchers, scene, entry.watch]
        navigator = replace(run, robot=referee, watchers=watchers).navigator(proving=True)
        entry.announce = navigator.emit
        result = explore(entry, navigator, self.name + RACE_SUFFIX, referee.recover)
        profile = navigator.mouse.profile
        return RaceResult(
            **vars(result),
            **keeper.facts(),
            **scene.facts(),
            profile={
                "name": self._name_of(run.brief.profile or profile, run.robot),
                **asdict(profile),
            },
            times="measured" if referee.measured else "modelled",
            search_seconds=entry.search_s,
            **_proof(entry, navigator, run),
        )

    def result(self, **fields: Any) -> Result:
        return RaceResult(**fields, **Timekeeper(Scorecard(self.rules), self.rules_name).facts())

    def _name_of(self, profile: Profile, robot: Robot) -> str:
        if profile is robot.time_model:
            return f"{robot.capabilities.name.removesuffix(' robot')} robot"
        alike = (name for name, ours in BUILT_IN.items() if ours.small_90_ms == profile.small_90_ms)
        return self.profile_name or next(alike, "custom")


def _proof(entry: Entry, navigator: Navigator, run: RunContext) -> dict[str, Any]:
    """Whether the route is proven fastest, and a sentence on what the proof assumes."""
    mouse = navigator.mouse
    if not entry.is_proven():
        return {"proven": False, "proof": "The route is not proven fastest."}
    if run.robot.capabilities.exact:
        return {"proven": True, "proof": "The route is proven fastest."}
    walls, read_once = navigator.mapper.count_walls()
    proof = (
        f"No faster route fits the map. That rests on sensors that can misread, and on {walls} "
        f"walls, {read_once} of them read only once."
    )
    best = fastest(with_mission(run.maze, run.brief), mouse.profile) if run.maze else None
    found = fastest_known(mouse, mouse.profile) or []
    if best and abs(route_seconds(found, run.brief.heading, mouse.profile) - best.seconds) > 1e-4:
        wrong = f"In fact the map is wrong: the fastest route takes {best.seconds:.3f} s."
        return {"proven": False, "proof": f"{proof} {wrong}"}
    return {"proven": True, "proof": proof}


class RefereedRobot(RobotWrapper):
    """Adds the wall-clock time between a real robot's commands, which a contest counts too."""

    def __init__(self, run: RunContext, keeper: Timekeeper) -> None:
        super().__init__(run.robot)
        self.measured = False
        """Whether the robot's times are its own, and not the time model's."""
        self._run, self._keeper = run, keeper
        self._heard_at, self._unreported_s = monotonic(), 0.0

    def recover(self, fault: RobotFault) -> bool:
        """Put a failed robot back at the start, if the rules allow. A real one needs a person."""
        robot, brief = self._robot, self._run.brief
        # RobotCrashed is a bug in a user's Robot class, which a put-back would not cure.
        if isinstance(fault, RobotCrashed) or not self._keeper.may_put_back:
            return False
        ask = self._run.operator.has_put_back
        while not robot.is_real or ask(brief, f"{fault}\nThe clock is running."):
            try:
                robot.was_put_back(brief)
            except RobotFault as still:
                if not robot.is_real:
                    return False
                fault = still
            else:
                if not (robot.is_real or robot.skip_time(HANDLING_S)):
                    self._unreported_s += HANDLING_S
                return True
        return False

    def take_unreported(self) -> Report | None:
        report = self._robot.take_unreported()
        seconds, self._unreported_s = self._unreported_s, 0.0
        if self._robot.is_real:
            heard_at, self._heard_at = self._heard_at, monotonic()
            seconds += max(0.0, self._heard_at - heard_at - ((report and report.seconds) or 0.0))
        return lengthened(report, seconds)

    def stand_still(self, seconds: float) -> Report:
        if not self._robot.is_real:
            return super().stand_still(seconds)
        self._unreported_s = self.sense().seconds or 0.0
        sleep(seconds)
        report = self.sense()
        seconds, self._unreported_s = self._unreported_s + (report.seconds or 0.0), 0.0
        return replace(report, seconds=seconds)

    def _send(self, command: Callable[[], Report]) -> Report:
        sent_at = monotonic()
        report = command()
        seconds = report.seconds
        if self._robot.is_real:
            waited_s, self._heard_at = sent_at - self._heard_at, monotonic()
            seconds = waited_s + max(seconds or 0.0, self._heard_at - sent_at)
        self.measured |= seconds is not None
        return report if seconds is None else replace(report, seconds=round(seconds, 4))
