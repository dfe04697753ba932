"""Talking to the person who looks after the robot."""

import sys
from contextlib import suppress
from dataclasses import dataclass, field

from tremaux.robot.mission import Brief
from tremaux.robot.text import safe


@dataclass
class TerminalOperator:
    """The person at the terminal. With no terminal, every question is answered no."""

    quiet: bool = False
    """Print no advice, as in a call from Python."""
    reads_pipes: bool = False
    """Take answers from piped input too."""
    question: str = field(default="", init=False)
    """The request that awaits an answer, if any. A live page reads it from another thread."""

    @property
    def is_present(self) -> bool:
        return bool(sys.stdin) and (self.reads_pipes or sys.stdin.isatty())

    def tell(self, text: str) -> None:
        if not self.quiet:
            _print(text)

    def confirms(self, question: str, by_default: bool = False) -> bool:
        """Ask for a yes or a no. `by_default` is what a bare Enter answers."""
        if not self.is_present:
            return False
        drop_type_ahead()
        try:
            _print(f"{question} {'[Y/n]' if by_default else '[y/N]'}")
            line = sys.stdin.readline()
        except (OSError, ValueError):
            return False
        return line.strip().lower() in ("y", "yes") or (by_default and line.isspace())

    def has_put_back(self, brief: Brief, why: str = "", by_default: bool = False) -> bool:
        """Ask for the robot to be put at the start."""
        where = f"put the robot in cell {brief.start}, facing {brief.heading}"
        self.question = f"{why}\nTo go on, {where}.".strip()
        try:
            return self.confirms(f"{self.question} Is it there?", by_default)
        finally:
            self.question = ""


def drop_type_ahead() -> None:
    """A key that was pressed before a question must not answer it, and set the robot off."""
    if not (sys.stdin and sys.stdin.isatty()):
        return
    if sys.platform == "win32":
        import msvcrt

        while msvcrt.kbhit():
            msvcrt.getwch()
    else:
        import termios

        with suppress(termios.error, OSError):  # such as an IDE's console
            termios.tcflush(sys.stdin, termios.TCIFLUSH)


def _print(text: str) -> None:
    print(safe(text), file=sys.stderr, flush=True)
