"""The robot's end of a text dialect, for a virtual port. There is no I/O here."""

from collections.abc import Callable
from time import monotonic

from tremaux.firmware_bridge.link.device import Device
from tremaux.firmware_bridge.link.text.dialect import Command, Dialect, Forward, Turn
from tremaux.robot.compass import Side
from tremaux.robot.errors import RobotFault
from tremaux.robot.interface import Motion, Robot

_BUFFER_BYTES = 256


class TextDevice(Device):
    """A simple sketch around any Robot. It drives for `cell_s`, and hears nothing meanwhile.

    `tell` hears of what the host cannot: that the robot has hit a wall, or failed.
    """

    resets_on_opening = True

    def __init__(
        self,
        dialect: Dialect,
        robot: Robot,
        place: Callable[[], None],
        cell_s: float = 0.0,
        tell: Callable[[str], None] = lambda text: None,
        clock: Callable[[], float] = monotonic,
    ) -> None:
        self._dialect, self._robot, self._place = dialect, robot, place
        self._cell_s, self._tell, self._clock = cell_s, tell, clock
        self._commands = {dialect.line(command): command for command in dialect.commands.values()}
        self._sides = {turn: side for side, turn in dialect.turns.items()}
        self.reset()

    def reset(self) -> None:
        self._unread = self._reply = b""
        self._busy_until = 0.0

    def place(self) -> None:
        self._place()

    def close(self) -> None:
        self._robot.close()

    def exchange(self, data: bytes, wait_s: float) -> bytes:
        self._unread, printed = (self._unread + data)[:_BUFFER_BYTES], b""
        while self._clock() >= self._busy_until:
            printed, self._reply = printed + self._reply, b""
            if not (command := self._next_command()):
                break
            try:
                self._reply = self._carry_out(command)
            except RobotFault as fault:
                self._tell(str(fault))
        return printed

    def _next_command(self) -> Command | None:
        """Bytes that begin no command are passed over."""
        while self._unread:
            if whole := [line for line in self._commands if self._unread.startswith(line)]:
                line = max(whole, key=len)
                self._unread = self._unread.removeprefix(line)
                return self._commands[line]
            if any(line.startswith(self._unread) for line in self._commands):
                break
            self._unread = self._unread[1:]
        return None

    def _carry_out(self, command: Command) -> bytes:
        side = self._sides[command] if isinstance(command, Turn) else Side.AHEAD
        if isinstance(command, Forward) or (isinstance(command, Turn) and command.moves):
            report = self._robot.move(Motion((side,)))
            self._busy_until = self._clock() + self._cell_s
        else:
            report = self._robot.sense() if side is Side.AHEAD else self._robot.turn(side)
        patterns = self._dialect.patterns(command)
        if report.blocked and len(patterns) == 1:
            self._tell(f"the robot drove into a wall, on {command.send!r}.")
        if not patterns:
            return b""
        pattern = patterns[-1 if report.blocked else 0]
        return f"{pattern.fill(self._dialect.values(report))}\r\n".encode()
