"""Runs a batch from its first missing row to its last, and stores and tallies the rows."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from time import sleep

from tremaux.bench.batch import Batch
from tremaux.bench.pool import Pool, Task, stream
from tremaux.bench.rows import Row, Rows
from tremaux.bench.store import ResultFile
from tremaux.bench.tally import Tally
from tremaux.robot.compass import Cell
from tremaux.robot.errors import TremauxError


class Coordinator:
    def __init__(self, batch: Batch, file: ResultFile | None, warn: Callable[[str], None]) -> None:
        self.batch = batch
        self.tally = Tally(batch)
        self.next_run = 0
        self._file = file
        self._warn = warn

    def resume(self, pool: Pool) -> None:
        """Count the rows that the file already has."""
        if not self._file:
            return
        for row in self._file.earlier_rows(self.batch.size):
            # Only an unusable maze leaves a gap, and trying it again tells us why.
            while self.next_run < row.run:
                done = pool.result(_finished(pool.submit(self.batch.chunk(self._next()))))
                if done.rows:
                    raise self._file.rows_missing(self.next_run)
                self._note(done)
                self.next_run += self.batch.plan.runs_per_maze
            self.tally.add([row])
            self.next_run = row.run + 1

    def _next(self) -> range:
        return range(self.next_run, self.next_run + 1)

    def finish(self, pool: Pool, progress: Callable[[int], None]) -> None:
        for runs, done in stream(self.batch, pool, self.next_run):
            if self._file:
                self._file.write(done.rows)
            self.tally.add(done.rows)
            self._note(done)
            self.next_run = runs.stop
            progress(runs.stop)

    def _note(self, done: Rows) -> None:
        for warning in done.warnings:
            self._warn(f"warning: {warning}")
        for maze in done.unusable:
            self.tally.add_unusable(maze)
            self._warn(f"error: {maze.maze}: {maze.why}")

    def walks(self, rows: Iterable[Row], pool: Pool) -> dict[int, list[Cell]]:
        """Repeats some runs to get their paths. A run that does not repeat exactly is left out."""
        walks = {}
        with suppress(TremauxError):
            tasks = [(row, pool.submit(self.batch.walk_of(row.run))) for row in rows if row.moves]
            for row, task in tasks:
                again = pool.result(_finished(task))
                if again.walks and again.rows[0][2:6] == row[2:6]:
                    walks[row.run] = again.walks[0]
        return walks


def _finished(task: Task) -> Task:
    while not task.done():
        sleep(0.005)  # a plain wait would not notice Ctrl-C on Windows
    return task
