"""The HTML report: one file, with no script and nothing to fetch."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tremaux.bench import plots, wording
from tremaux.bench.batch import Batch
from tremaux.bench.page import page, ranking_table, rate_bar, text
from tremaux.bench.rows import Row
from tremaux.bench.tally import Record, Tally
from tremaux.robot.compass import Cell
from tremaux.robot.errors import InputError
from tremaux.sim.maze import Maze

_MAX_CELLS_DRAWN = 64 * 64
_WORST_SHOWN = 4


def mark(fingerprint: str) -> str:
    """What a report of this batch has near its top."""
    return f'<meta name="tremaux-batch" content="{fingerprint}">'


def mazes_to_draw(batch: Batch, tally: Tally) -> dict[Row, Maze]:
    """The worst runs' mazes, with the mission's start and goal, if they are small enough."""
    mazes, plan = {}, batch.plan
    for row in (row for record in tally.records for row in record.worst[:_WORST_SHOWN]):
        if (row.shortest_moves or 0) > _MAX_CELLS_DRAWN:
            continue
        with suppress(InputError):
            maze = batch.mazes.source(row.run // plan.runs_per_maze).load(plan.reading)
            if maze.walls.size <= _MAX_CELLS_DRAWN:
                brief = plan.brief(maze)
                goals = maze.goals if brief.marker else brief.goals
                mazes[row] = replace(maze, start=brief.start, goals=goals)
    return mazes


def report(
    batch: Batch,
    tally: Tally,
    fingerprint: str,
    mazes: Mapping[Row, Maze],
    walks: Mapping[int, Sequence[Cell]],
) -> str:
    winner, tone = wording.verdict(tally)
    body = [
        f"<code>{text(batch.command)}</code>",
        f'<p class="winner {tone}">{text(winner)}</p>' * bool(winner),
        *_unusable(tally),
        *_summary(tally),
        *_spread(tally),
        *_pairs(tally),
        *_failures(tally),
        *_worst(batch, tally, mazes, walks),
    ]
    footer = f"{wording.count(tally.runs, 'run')}. Batch {fingerprint}."
    return page("bench", wording.headline(batch, tally), body, footer, mark(fingerprint))


def _name(tally: Tally, place: int) -> str:
    line = f'<path class="curve {plots.series(place)}" d="M0 4H26"/>'
    key = f'<svg class="key" aria-hidden="true" viewBox="0 0 26 8">{line}</svg>'
    return f'<span class="name">{key}{text(tally.records[place].label)}</span>'


def _unusable(tally: Tally) -> Iterator[str]:
    if tally.unusable:
        mazes = wording.count(tally.unusable_count, "maze")
        yield f'<details class="warning"><summary>{mazes} could not be used</summary><ul>'
        yield from (f"<li><b>{text(u.maze)}</b>: {text(u.why)}</li>" for u in tally.unusable)
        if more := tally.unusable_count - len(tally.unusable):
            yield f"<li>and {more:,} more</li>"
        yield "</ul></details>"


def _summary(tally: Tally) -> Iterator[str]:
    columns, rows = wording.columns(tally), []
    for rank, place in tally.ranking():
        record = tally.records[place]
        solved = interval = wording.NOTHING
        if rate := tally.solve_rate(record):
            solved, interval = rate_bar(rate[0]), " to ".join(map(wording.percent, rate[1]))
        means = (wording.mean_text(record, column) for column in columns)
        rows.append((rank, _name(tally, place), [solved, interval, *means]))
    titles = ["solved", "95% interval", *(column.title for column in columns)]
    yield f"<section><h2>Ranking</h2>{ranking_table('explorer', titles, rows)}"
    yield f'<p class="note">{" ".join(wording.notes(tally))} The <i>route</i> is the one found, '
    yield "and its time is that of a speed run under the time model.</p></section>"


def _spread(tally: Tally) -> Iterator[str]:
    if any(record.mean("ratio") for record in tally.records):
        keys = "".join(_name(tally, place) for _, place in tally.ranking())
        yield '<section><h2>Length of the search</h2><p class="note">The share of runs that had '
        yield "reached the goal within a multiple of the shortest route. Higher and further left "
        yield "is better; a line ends at its explorer's solve rate.</p>"
        yield f'<div class="keys">{keys}</div><div class="scroll">'
        yield f'<div class="wide">{plots.spread_plot(tally.records)}</div></div></section>'


def _pairs(tally: Tally) -> Iterator[str]:
    best, *others = (place for _, place in tally.ranking())
    columns, pairings = wording.columns(tally), [tally.pairing(best, place) for place in others]
    titles = {"solved": "solved"} | {column.measure: column.title for column in columns}
    tables = [wording.differences(pairing, columns) for pairing in pairings]
    if not any(tables):
        return
    first, unit = text(tally.records[best].label), tally.unit.removesuffix("s")
    reach: dict[str, float] = {}
    for measure, found in (item for table in tables for item in table.items()):
        reach[measure] = max(reach.get(measure, 0), *map(abs, found.interval or [found.value]))
    yield f'<section><h2>Paired against {first}</h2><p class="note">Mean differences on the same '
    yield f"mazes and seeds, with 95% intervals; each {unit} is one sample. All but the solve rate "
    yield "use only the runs that both solved. An interval that spans zero shows no clear "
    yield "difference.</p>"
    for place, pairing, table in zip(others, pairings, tables, strict=True):
        yield f'<article class="pair"><div><h3>{_name(tally, place)}</h3><div class="scroll">'
        yield "<table><thead><tr><th></th><th>difference</th><th>95% interval</th><th></th>"
        yield f"<th></th><th>{tally.unit}</th></tr></thead><tbody>"
        for measure, found in table.items():
            yield f'<tr class="{found.verdict}"><th>{titles[measure]}</th><td>{found.text}</td>'
            yield f'<td class="faint">{found.interval_text}</td>'
            yield f'<td class="interval">{plots.interval_plot(found, reach[measure])}</td>'
            yield f'<td class="verdict">{found.verdict}</td>'
            yield f'<td class="faint">{found.samples:,}</td></tr>'
        yield "</tbody></table></div></div>"
        if len(pairing.points) > 1:
            both = pairing.differences[0].count
            yield f"<figure>{plots.scatter_plot(pairing.points, place)}<figcaption>Its moves (up) "
            yield f"against those of {first} (across). Of {wording.count(both, unit)}, it took "
            yield f"fewer on {pairing.fewer:,} and more on {pairing.more:,}."
            if len(pairing.points) < both:
                yield f" {len(pairing.points)} are drawn."
            yield "</figcaption></figure>"
        yield "</article>"
    yield "</section>"


def _failures(tally: Tally) -> Iterator[str]:
    if not any(record.failures for record in tally.records):
        return
    yield '<section><h2>Failures</h2><p class="note">An example of each kind, with the command '
    yield "that repeats it.</p>"
    for place, record in enumerate(tally.records):
        for outcome, row in record.failures.items():
            runs = wording.count(record.failed[outcome], "run")
            yield f'<article class="failure"><h3>{_name(tally, place)} <span class="outcome">'
            yield f'{outcome}</span> <span class="faint">{runs}</span></h3>'
            yield f"<p>{text(row.message)}</p><code>{text(row.rerun)}</code></article>"
    yield "</section>"


def _worst(
    batch: Batch, tally: Tally, mazes: Mapping[Row, Maze], walks: Mapping[int, Sequence[Cell]]
) -> Iterator[str]:
    yield '<section><h2>Worst mazes</h2><p class="note">Failures, then the longest searches for '
    yield "their mazes. The walk, from the green cell to the red, darkens where a passage was "
    yield "taken twice, or more. The dotted line is a shortest route.</p>"
    for _, place in tally.ranking():
        if (record := tally.records[place]).worst:
            yield f'<h3>{_name(tally, place)}</h3><div class="mazes {plots.series(place)}">'
            yield from _figures(record, len(batch.plan.seeds) > 1, mazes, walks)
            yield "</div>"
    yield "</section>"


def _figures(
    record: Record, seeded: bool, mazes: Mapping[Row, Maze], walks: Mapping[int, Sequence[Cell]]
) -> Iterator[str]:
    for row in record.worst[:_WORST_SHOWN]:
        picture = '<div class="undrawn">too large to draw</div>'
        if row in mazes:
            picture = plots.maze_plot(mazes[row], walks.get(row.run, ()))
        how = wording.how_bad(row)
        how = f'<span class="outcome">{how}</span>' if how == row.outcome else how
        yield f"<figure>{picture}<figcaption>"
        yield f'<b title="{text(row.maze)}">{text(Path(row.maze).name)}</b>'
        yield f"{how}{f', seed {row.seed}' if seeded else ''}<details><summary>rerun</summary>"
        yield f"<code>{text(row.rerun)}</code></details></figcaption></figure>"
