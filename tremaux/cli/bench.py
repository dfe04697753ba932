"""`tremaux bench`."""

import json
from contextlib import ExitStack
from pathlib import Path

import typer

from tremaux.bench import TIMEOUT_S
from tremaux.cli import options
from tremaux.cli.options import argument, option, switch, with_read_options
from tremaux.files import check_writable, head_of_output, write_atomically
from tremaux.programs.explorers import THINK_LIMIT_S
from tremaux.robot.errors import InputError
from tremaux.sim.formats.options import ReadKeywords
from tremaux.terminal.console import say, warn

_MAX_JOBS = 1024


@with_read_options
def bench(
    mazes: list[str] = argument(
        "MAZES...",
        "Files, folders, globs, or generated families such as contest:16:100 (KIND:SIZE:COUNT).",
    ),
    explorers: list[str] | None = option(
        "NAME",
        "A built-in one, file.py:function, or a pattern of files. Repeat it to rank them.",
        "--explorer",
    ),
    programs: list[str] | None = option(
        "PROGRAM",
        "A controller, sketch or MicroPython folder, as for `sim`. It can be repeated.",
        "--program",
    ),
    robot: options.RobotKind = None,
    model: str | None = option("M", "Run on the physics, with this robot description."),
    rules: str | None = option(
        "NAME", "Make each run a whole contest, as `race` does, and score it."
    ),
    config: options.BatchConfig = None,
    settings: options.Settings = None,
    seeds: int = option("N", "Run each with this many noise seeds.", default=1, min=1, max=10**6),
    think_limit: float = option(
        "S", "Seconds your explorer has per move; 0 is any.", default=THINK_LIMIT_S, min=0
    ),
    timeout: float = option(
        "S", "Seconds that a whole run may take; 0 is any.", default=TIMEOUT_S, min=0
    ),
    jobs: int | None = option(
        "N", "Worker processes. One a core by default.", "--jobs", "-j", min=1
    ),
    scheduler: str | None = option("ADDRESS", "Run on the Dask cluster at this address."),
    csv: Path | None = option("FILE", "Write a row for each run, as it ends."),
    html: Path | None = option("FILE", "Write a report with plots and comparisons."),
    resume: bool = switch("--resume", "Keep the rows that --csv already has, and run the rest."),
    overwrite: options.Overwrite = False,
    *,
    reading: ReadKeywords,
) -> None:
    """Run explorers on many mazes, and compare them.

    For example: tremaux bench contest:16:200 --explorer tremaux --explorer flood --html report.html
    """
    from tremaux.bench.cluster import DaskPool
    from tremaux.bench.coordinator import Coordinator
    from tremaux.bench.pool import LocalPool, usable_cores
    from tremaux.bench.report import mazes_to_draw, report
    from tremaux.bench.settings import make_batch
    from tremaux.bench.store import ResultFile
    from tremaux.bench.table import print_tally

    if resume and not csv:
        raise InputError("--resume goes with --csv FILE, which holds the rows so far.")
    if scheduler and jobs:
        raise InputError("--jobs is for this machine. With --scheduler, Dask's workers decide.")
    if csv and html and csv.resolve() == html.resolve():
        raise InputError(f"--csv and --html both name {csv}. Give each a file of its own.")
    batch = make_batch(
        mazes,
        explorers or (),
        programs=programs or (),
        config=config,
        model=model,
        robot=robot,
        rules=rules,
        settings=[
            *(f"maze.{key}={json.dumps(v, ensure_ascii=False)}" for key, v in reading.items()),
            *(settings or ()),
        ],
        seeds=seeds,
        think_limit_s=think_limit,
        timeout_s=timeout,
        outputs=[path for path in (csv, html) if path],
        remote=bool(scheduler),
    )
    fingerprint = batch.fingerprint() if csv or html else ""
    _check_outputs(csv, html, fingerprint, resume, overwrite)
    with ExitStack() as stack:
        workers = min(jobs or usable_cores(), batch.size, _MAX_JOBS)
        pool = DaskPool(batch.plan, scheduler) if scheduler else LocalPool(batch.plan, workers)
        stack.callback(pool.close)
        file = ResultFile(csv, fingerprint, resume, batch.plan.is_refereed) if csv else None
        if file:
            stack.callback(file.close)
        coordinator = Coordinator(batch, pool, file)
        pace, tally = coordinator.run(), coordinator.tally
        if tally.runs:
            if html:
                drawn = mazes_to_draw(batch, tally)
                walks = coordinator.walks(drawn)
                write_atomically(html, report(batch, tally, fingerprint, drawn, walks))
            print_tally(batch, tally)
            written = " and ".join(str(path) for path in (csv, html) if path)
            say(f"\n{pace}{f' Wrote {written}.' if written else ''}")
    if unusable := tally.unusable_count:
        warn(f"error: {unusable:,} of {len(batch.mazes):,} mazes could not be used; see above.")
        raise typer.Exit(2)


def _check_outputs(
    csv: Path | None, html: Path | None, fingerprint: str, resume: bool, overwrite: bool
) -> None:
    from tremaux.bench.report import mark

    if csv:
        head = head_of_output(csv)
        if head.startswith("maze,explorer,") and not (resume or overwrite):
            raise InputError(
                f"{csv} already holds results. Pass --resume to carry on with that batch, "
                "or --overwrite to start afresh."
            )
        check_writable(csv, overwrite or resume or not head)
    if html:
        head = head_of_output(html)
        check_writable(html, overwrite or not head or (resume and mark(fingerprint) in head))
