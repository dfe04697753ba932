"""One run from the command line: the robot opened, the watchers attached, the result shown."""

import json
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from tremaux.cli.errors import exit_code
from tremaux.config import Config
from tremaux.config.robots import GridConfig, SerialConfig
from tremaux.log import Log, LogWriter, check_writable
from tremaux.log.plain import to_plain
from tremaux.log.scene import Scene
from tremaux.programs.explorers import short_name
from tremaux.robot.errors import InputError, RobotFault
from tremaux.robot.events import FAULTS, Event, Watcher
from tremaux.robot.interface import Robot
from tremaux.robot.mission import Brief
from tremaux.robot.mouse import Explorer
from tremaux.robot.result import Result
from tremaux.runtime.api import carry_out, maze_of
from tremaux.terminal.console import say, stdout_to_stderr, warn
from tremaux.terminal.shell import command
from tremaux.terminal.traces import print_traceback

_MOST_CELLS_DRAWN = 256 * 256  # past this, keeping a scene costs more than the run itself


@dataclass(frozen=True)
class Output:
    log: Path | None = None
    overwrite: bool = False
    as_json: bool = False
    watch: bool = False
    pace: float = 20
    html: Path | None = None
    live: bool = False
    no_open: bool = False

    def check(self, inputs: Iterable[Path | str | None] = ()) -> None:
        """Fail before any robot is woken if a file cannot be written."""
        if self.log and self.html and self.log.resolve() == self.html.resolve():
            raise InputError("--log and --html name the same file. Give each its own.")
        for path in filter(None, [self.log, self.html]):
            check_writable(path, self.overwrite)
            if any(Path(other).resolve() == path.resolve() for other in inputs if other):
                raise InputError(f"{path} is also an input of this run. Choose another name.")


class Session:
    """Use it in a `with` block, so that a live view outlasts the robot and the report."""

    def __init__(self, config: Config, output: Output) -> None:
        output.check(config.files)
        self.config = config
        self.output = output
        self.scene = Scene(config.maze)
        self._title = ""
        self._recorded = Log({}, None, [])
        self._writer: LogWriter | None = None
        self._attached: list[Watcher] = []
        self._afterwards = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: Any) -> None:
        self._afterwards.__exit__(*details)

    def run(
        self,
        explorer: Explorer,
        brief_for: Callable[[Robot], Brief],
        watchers: Iterable[Watcher] = (),
        wrap: Callable[[Robot, Brief], Robot] | None = None,
        suffix: str = "",
    ) -> Result:
        """A robot that cannot be reached, or Ctrl-C while it boots, is an outcome too."""
        config = self.config
        with ExitStack() as stack:
            if self.output.as_json:
                stack.enter_context(stdout_to_stderr())  # an explorer may print
            try:
                robot = stack.enter_context(config.robot.open(config.maze))
                brief = brief_for(robot)
            except (RobotFault, KeyboardInterrupt) as error:
                return self._never_started(error)
            maze = config.maze or maze_of(robot)
            self.scene = Scene(maze)
            self._name_run(short_name(config.explorer.name), robot)
            if not brief.has_goal and not (maze or config.mission):
                warn("No goal is set, so all of the maze will be explored. For a classic maze,")
                warn("add --set mission.size=16x16; or pass --maze with the layout.")
            self._attached = self._attach(stack, brief)
            watchers = [*self._attached, *watchers]
            robot = wrap(robot, brief) if wrap else robot
            return carry_out(explorer, config.explorer.name + suffix, robot, brief, maze, watchers)

    def emit(self, event: Event) -> None:
        """Add an event that the run loop knows nothing of."""
        for watcher in self._attached:
            watcher(event)

    def _name_run(self, explorer: str, robot: Robot) -> None:
        maze, settings = self.scene.maze, self.config.robot
        at = f" at {settings.port}" if isinstance(settings, SerialConfig) else ""
        where = f" in {maze.name}" if maze and maze.name else ""
        self._title = f"{explorer} on {robot.capabilities.name}{at}{where}"

    def _attach(self, stack: ExitStack, brief: Brief) -> list[Watcher]:
        output, maze = self.output, self.scene.maze
        watchers: list[Watcher] = []
        resolved = {**self.config.resolved, "mission": to_plain(_mission_section(brief))}
        if output.html:
            self._recorded = Log(resolved, maze, [])
            watchers.append(self._recorded.events.append)
        if output.log:
            self._writer = LogWriter(output.log, resolved, maze, output.overwrite)
            watchers.append(stack.enter_context(self._writer))
        real = isinstance(self.config.robot, SerialConfig)
        small = not maze or maze.width * maze.height <= _MOST_CELLS_DRAWN
        ideal = self.config.robot == GridConfig()  # it has no misreads or touches to report
        if output.watch or real or (small and not (output.as_json and ideal)):
            watchers.append(self.scene)
        if output.watch:
            from tremaux.terminal.show import Animation

            pace = float("inf") if real or output.live else output.pace
            watchers.append(stack.enter_context(Animation(self.scene, pace)))
        if output.live:  # last, so that the log has each event before a pause or a stop
            watchers.append(self._go_live(resolved, None if real else output.pace))
        return watchers

    def _go_live(self, resolved: dict[str, Any], pace: float | None) -> Watcher:
        from tremaux.view import LiveView

        live = self._afterwards.enter_context(LiveView(resolved, self.scene.maze, pace))
        live.announce(browser=not self.output.no_open)
        self._afterwards.push(lambda kind, error, trace: None if error else live.linger())
        return live

    def _never_started(self, error: RobotFault | KeyboardInterrupt) -> Result:
        return Result(
            outcome="robot_fault" if isinstance(error, RobotFault) else "interrupted",
            message=str(error) or "Interrupted before the robot started.",
            moves=0,
            moves_to_goal=None,
            turns=0,
            path=[self.scene.brief.start],
            route=None,
            _shortest=lambda: self.config.maze.shortest_moves if self.config.maze else None,
            error=error,
        )

    def report(self, result: Result, more: Mapping[str, object] = {}) -> int:
        """Print the result, with `more` keys if it is JSON, and return the exit code."""
        if self.output.as_json:
            seen = {"misreads": to_plain(self.scene.misreads), "touches": self.scene.touches}
            print(json.dumps({**result.to_json(), **seen, **more}))
        elif self._title:
            self._print(result)
        if result.outcome == "explorer_error" and result.error:
            print_traceback(result.error)
        if result.outcome in FAULTS or not self._title:
            warn(f"error: {result.message}")
        stopped_short = result.outcome in ("robot_fault", "interrupted") and self._title
        if stopped_short and self.output.log and isinstance(self.config.robot, SerialConfig):
            resume = command("tremaux", "run", "--resume", str(self.output.log))
            warn(f"To carry on with the map so far: {resume}")
        if self.output.html and self._recorded.events:
            from tremaux.view import write_html

            write_html(self._recorded, self.output.html)
        if self._writer:
            self._writer.check()
        return exit_code(result.outcome)

    def _print(self, result: Result) -> None:
        from tremaux.terminal.show import print_scene, print_summary

        say(self._title)
        if self.scene.path:
            print_scene(self.scene)
        say()
        files = {"log": self.output.log, "page": self.output.html}
        print_summary(result, self.scene, {label: path for label, path in files.items() if path})


def _mission_section(brief: Brief) -> dict[str, object]:
    return {
        "size": brief.size or "unknown",
        "start": brief.start,
        "heading": brief.heading,
        "goal": "marker" if brief.marker else brief.goals or "none",
        "max_moves": brief.max_moves,
        "stop_at_goal": brief.stop_at_goal,
        "profile": brief.profile,
        "time_limit_s": brief.time_limit_s,
    }
