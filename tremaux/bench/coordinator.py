"""Runs a batch from its first missing row to its last, and stores and tallies the rows."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from time import monotonic

from tremaux.bench.batch import Batch
from tremaux.bench.pool import Pool, stream, wait_for
from tremaux.bench.progress import progress
from tremaux.bench.rows import Row, Rows
from tremaux.bench.store import ResultFile
from tremaux.bench.tally import Tally
from tremaux.bench.wording import count
from tremaux.robot.compass import Cell
from tremaux.robot.errors import RobotFault, TremauxError
from tremaux.terminal.console import warn


@contextmanager
def resumable(file: ResultFile | None, runs_made: Callable[[], str]) -> Iterator[None]:
    """After Ctrl-C or a failure of the workers, says how to carry on."""
    try:
        yield
    except (KeyboardInterrupt, RobotFault):
        advice = "With --csv FILE, a batch can be resumed."
        if file:
            advice = f"They are in {file.path}: add --resume to carry on."
        warn(f"Stopped after {runs_made()}. {advice}")
        raise


class Coordinator:
    def __init__(self, batch: Batch, pool: Pool, file: ResultFile | None) -> None:
        self.tally = Tally(batch)
        self._batch, self._pool, self._file = batch, pool, file
        self._next_run = 0

    def run(self) -> str:
        """Finish the batch, and say how fast that went."""
        if self._file:
            self._resume(self._file)
        kept, began, size = self.tally.runs, monotonic(), self._batch.size
        with (
            resumable(self._file, lambda: f"{self._next_run:,} of {count(size, 'run')}"),
            progress(self._next_run, size) as update,
        ):
            for runs, done in stream(self._batch, self._pool, self._next_run):
                self._batch.check_unedited()
                if self._file:
                    self._file.write(done.rows)
                self.tally.add(done.rows)
                self._note(done)
                self._next_run = runs.stop
                update(runs.stop)
        earlier = f", after {kept:,} kept from before" if kept else ""
        return f"{count(self.tally.runs - kept, 'run')} in {monotonic() - began:.1f} s{earlier}."

    def _resume(self, file: ResultFile) -> None:
        """Count the rows that the file already has."""
        for row in file.earlier_rows(self._batch.size):
            # Only an unusable maze leaves a gap, and trying it again tells us why.
            while (missing := self._next_run) < row.run:
                chunk = self._batch.chunk(range(missing, missing + 1))
                done = wait_for(self._pool, self._pool.submit(chunk))
                if done.rows:
                    raise file.rows_missing(missing)
                self._note(done)
                self._next_run += self._batch.plan.runs_per_maze
            self.tally.add([row])
            self._next_run = row.run + 1

    def _note(self, done: Rows) -> None:
        for warning in done.warnings:
            warn(f"warning: {warning}")
        for maze in done.unusable:
            self.tally.add_unusable(maze)
            warn(f"error: {maze.maze}: {maze.why}")

    def walks(self, rows: Iterable[Row]) -> dict[int, list[Cell]]:
        """Repeats some runs to get their paths. A run that does not repeat exactly is left out."""
        walks = {}
        with suppress(TremauxError):
            tasks = [
                (row, self._pool.submit(self._batch.walk_of(row.run))) for row in rows if row.moves
            ]
            for row, task in tasks:
                again = wait_for(self._pool, task)
                if again.walks and again.rows[0][2:6] == row[2:6]:
                    walks[row.run] = again.walks[0]
        return walks
