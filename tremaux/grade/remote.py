"""The judge's end of student.py: an ordinary explorer whose choices come from another process."""

import json
import pickle
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from time import monotonic, sleep
from typing import Any

import psutil

from tremaux.grade.errors import GraderFailed, LoadFailed, Lost, Overdue
from tremaux.grade.work import KILLED, Work
from tremaux.process.pipes import TICK_S, Pipes
from tremaux.process.tree import ProcessTree, describe_exit, python_command
from tremaux.robot.compass import SIDES, Heading
from tremaux.robot.interface import Motion
from tremaux.robot.mirror import Updates
from tremaux.robot.mouse import Explorer, Mouse, runs_on

_START_S = 120
_GRACE_S = 1
_STARVED = 10
"""However little CPU time a process has had, it is ended after this many times its limit."""
_MUCH_MB = 200
_LONGEST_LINE = 2**22
_SIDE_OF_DIGIT = {ord(str(int(side))): side for side in SIDES}
_MAX_NOTES_BYTES = 2**23
"""In one run. Later notes are dropped."""
_ADVICE = 'Put code that is outside any function under `if __name__ == "__main__":`.'

Message = dict[str, Any]


class RemoteExplorer(Work):
    """The student's process is started again whenever it has been lost."""

    _tree: ProcessTree | None = None
    _runs_on = False
    _reloads = True
    _notes_bytes = 0

    def load(self) -> None:
        limit_s, self._run_ends_s = self._scheme.load_limit_s, float("inf")
        with self._starting():
            self._start()
        try:
            request = "load", self.found.explorer, str(self._root), self._confinement
            loaded = self._ask(request, limit_s)[1]
            self._runs_on = bool(self._checked(loaded).get("runs_on"))
            supplied = self._ask(("supply",), 2 * limit_s)[1]
            self._reloads = bool(self._checked(supplied).get("reloads"))
        except Overdue:
            raise LoadFailed(f"It was still loading after {limit_s:g} s. {_ADVICE}") from None
        except Lost as lost:
            raise LoadFailed(f"{str(lost)[:-1]} as it loaded.") from None
        except _Raised as error:
            self.close()
            name, text = type(error).__name__, str(error).rstrip(".")
            said = text if name == "InputError" else f"{name}: {text}".removesuffix(": ")
            advice = f" {_ADVICE}" * (name in ("EOFError", "SystemExit", "FileNotFoundError"))
            raise LoadFailed(f"It failed to load: {said}.{advice}") from None

    def _start(self) -> None:
        """None of the student's code runs yet."""
        tree = ProcessTree(python_command("tremaux.grade.student", "main"), self.found.folder)
        assert tree.process.stdin and tree.process.stdout
        self._pipes, self._received = Pipes(tree.process.stdout, tree.process.stdin), b""
        self._drain = threading.Thread(target=self.printed.drain, args=[tree.process.stderr])
        self._drain.daemon = True
        self._drain.start()
        self._tree, spent_s = tree, self.spent_s
        try:
            self._receive(_START_S)
        except Lost as lost:
            last_words = "".join(self.printed.text.splitlines()[-1:])
            raise GraderFailed(last_words or str(lost)) from None
        self.spent_s = spent_s

    def explorer(self, seed: int) -> Explorer:
        """The run loop calls it again if the map has been corrected."""
        renewed = False
        self.lost, self.traceback, self._notes_bytes = None, "", 0

        def explore(mouse: Mouse) -> Any:
            nonlocal renewed
            if not renewed:
                self._renew(seed)
                renewed = True
            updates, answer = Updates(mouse), self._ask(("start", mouse), self.think_limit_s)
            if "not_a_generator" in answer[1]:
                return _Shown(answer[1]["not_a_generator"])
            return self._choices(mouse, updates, *answer)

        return runs_on(explore) if self._runs_on else explore

    def _renew(self, seed: int) -> None:
        if not self._tree:
            try:
                self.load()
            except LoadFailed as failure:
                self.lost = failure
                raise
        self._run_ends_s = self.spent_s + self._scheme.run_limit_s
        self._checked(self._ask(("renew", seed), self._scheme.load_limit_s)[1])

    def _choices(self, mouse: Mouse, updates: Updates, steps: bytes, message: Message) -> Any:
        while True:
            try:
                for layer, place, value in message.get("notes", ()):
                    mouse.note(str(layer), _tuples(place), _tuples(value))
                choices = [*map(_SIDE_OF_DIGIT.__getitem__, steps), *_other_choice(message)]
            except (ValueError, TypeError, LookupError, RecursionError):
                raise self._lose(Lost("Its process sent the grader nonsense.")) from None
            yield from choices
            if "returned" in self._checked(message):
                route = message["returned"]
                return _Shown(route) if isinstance(route, str) else route
            steps, message = self._ask(("resume", updates.take()), self.think_limit_s)

    def _checked(self, message: Message) -> Message:
        if "raised" in message:
            self.traceback = str(message.get("traceback", ""))
            error = _exception(str(message["raised"])[:60])(str(message.get("text", ""))[:300])
            error.line_in_another_process = str(message.get("line", ""))[:100]
            raise error
        return message

    def _ask(self, request: tuple[Any, ...], limit_s: float) -> tuple[bytes, Message]:
        self._pipes.write(pickle.dumps(request))
        return self._receive(limit_s)

    def _receive(self, limit_s: float) -> tuple[bytes, Message]:
        began, clock, stack = monotonic(), None, ""
        try:
            while True:
                line, ended, rest = self._received.partition(b"\n")
                if ended:
                    self._received, (steps, message) = rest, self._parse(line)
                    if "stack" not in message:
                        break
                    stack = f"It was here:\n{message['stack']}" * bool(message["stack"])
                elif (data := self._pipes.read()) is None or len(line) > _LONGEST_LINE:
                    exit_code = self.close(_GRACE_S)
                    ending = Lost(f"Its process {describe_exit(exit_code)}.")
                    raise self._lose(
                        self._exited(KILLED if exit_code is None else exit_code) or ending
                    )
                else:
                    self._received += data
                if (waited_s := monotonic() - began) > TICK_S and self._tree:
                    clock = clock or _OwnTime(self._tree.pid)
                    if clock.seconds() > limit_s or waited_s > _STARVED * limit_s:
                        self.traceback = stack
                        raise self._lose(self._overdue(limit_s))
        finally:
            self.spent_s += monotonic() - began
        if self.spent_s > self._run_ends_s:
            raise self._lose(Overdue(f"It took over {self._scheme.run_limit_s:g} s in one maze."))
        return steps, message

    def _overdue(self, limit_s: float) -> Overdue:
        held_mb = self._watchdog.latest_bytes / 1e6
        held = f", and held {held_mb:,.0f} MB of memory" * (held_mb > _MUCH_MB)
        return Overdue(f"It went {limit_s:g} s without yielding a move{held}.")

    def _parse(self, line: bytes) -> tuple[bytes, Message]:
        steps, brace, rest = line.partition(b"{")
        try:
            message = json.loads(brace + rest) if brace else {}
        except (ValueError, RecursionError):
            raise self._lose(Lost("Its process sent the grader nonsense.")) from None
        self._notes_bytes += len(rest) * ("notes" in message)
        if self._notes_bytes > _MAX_NOTES_BYTES:
            message.pop("notes", None)
        return steps, message

    def _lose(self, lost: Lost) -> Lost:
        self.close()
        self.lost = self._over_a_limit() or lost
        return self.lost

    def finish(self) -> list[str]:
        with suppress(Lost):
            if self._tree:
                self._ask(("flush",), _GRACE_S)
                sleep(TICK_S)  # for the thread that reads it
        kept = "Its global variables were kept between mazes: loading it again is slow, or fails."
        return [] if self._reloads else [kept]

    def close(self, grace_s: float = 0) -> int | None:
        tree, self._tree = self._tree, None
        if not tree:
            return None
        exit_code = tree.end(grace_s)
        self._pipes.close()
        self._drain.join(_GRACE_S)
        return exit_code


class _OwnTime:
    """The time that a process has computed or slept, without its waits for a busy CPU."""

    def __init__(self, pid: int) -> None:
        self._pid, self._seconds, self._last = pid, TICK_S, (0.0, 0.0)
        self._last = monotonic(), self._cpu_s()

    def seconds(self) -> float:
        then, cpu_then = self._last
        if (now := monotonic()) - then >= TICK_S:
            self._last = now, (cpu_s := self._cpu_s())
            self._seconds += min(now - then, cpu_s - cpu_then or 2 * TICK_S)
        return self._seconds

    def _cpu_s(self) -> float:
        try:
            return sum(psutil.Process(self._pid).cpu_times()[:2])
        except psutil.Error:
            return self._last[1]


class _Raised(Exception):
    line_in_another_process = ""


@cache
def _exception(name: str) -> type[_Raised]:
    """A stand-in for the student's, so that messages name it and shrinking can tell it apart."""
    return type(name if name.isidentifier() else "Exception", (_Raised,), {})


@dataclass(repr=False)
class _Shown:
    """A value that the run loop will refuse, as it looked to the student."""

    text: object

    def __repr__(self) -> str:
        return str(self.text)


def _other_choice(message: Message) -> Iterator[object]:
    if "sides" in message:
        sides = [SIDES[side] for side in message["sides"]]
        yield Motion(tuple(sides), *message["motion"]) if "motion" in message else sides
    elif "heading" in message:
        yield Heading(message["heading"])
    elif "other" in message:
        yield _Shown(message["other"])


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value
