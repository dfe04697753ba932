"""The person who stands by a robot in a contest."""

from tremaux.robot.contest.record import record_in


class Handler:
    def __init__(self, board, model):
        self.board, self.model, self.printed = board, model, b""

    def wait(self, seconds, until=lambda: False):
        end_s = self.model.seconds + seconds
        while self.model.seconds < end_s and not until():
            self.printed += self.board.step()

    def hears(self, words, seconds):
        self.printed = b""
        self.wait(seconds, lambda: words in self.printed)
        return words in self.printed

    def sees_it_leave(self, seconds=5):
        self.wait(seconds, lambda: self.model.cell != self.model.maze.start)
        return self.model.cell != self.model.maze.start

    def press(self, seconds=0.1):
        for level, for_s in (0, 0.4), (1, seconds), (0, 0.1):
            self.model.inputs["button"] = level
            self.wait(for_s)

    def hold_a_hand(self, seconds=0.5):
        for mm, for_s in (None, 0.5), (20, seconds), (None, 0.1):
            self.model.cover("left_front", mm)
            self.wait(for_s)

    def put_back(self):
        self.model.drive(0, 0)
        self.model.place(self.model.maze.start, self.model.maze.heading)
        self.board.reset()

    def record(self):
        self.wait(0.2)
        self.printed = self.board.step(b"?")
        self.wait(0.2)
        return record_in(self.printed)
