"""Prints the scores of a race, and mms's."""

from typing import Any

from tremaux.runtime.timekeeper import ContestResult
from tremaux.terminal.console import say


def print_card(race: Any) -> None:
    """`race` has a RaceResult's attributes."""
    if race.runs:
        how, profile = "timed" if race.times == "modelled" else "planned", race.profile
        name, cell_mm = profile["name"], profile["cell_mm"]
        print_runs(
            race,
            f"\nRoutes are {how} by the profile '{name}', in {cell_mm:g} mm cells.",
            f" {race.proof}".replace(". ", ".\n"),
        )


def print_runs(race: Any, above: str = "", below: str = "") -> None:
    """The runs and score, if the result is a contest's."""
    if not isinstance(race, ContestResult):
        return
    rules = race.rules
    runs = f" and {rules['max_runs']} runs" if rules["max_runs"] else ""
    say(f"\n{rules['name']} rules: {rules['time_limit_s']:g} s{runs}{above}")
    say("  run  kind     began  moves   mm/s     time    score")
    for number, run in enumerate(race.runs, 1):
        if run["score"] is None:
            result = "  not timed" if run["reached_goal"] else "   failed"
        else:
            result = " {seconds:8.3f} {score:8.3f}".format(**run)
        notes = ["best"] * (number == race.best_run) + ["touched"] * run["touched"]
        notes += [run["reason"]] if run["reason"] else []
        row = "{kind:<6} {began_s:7.1f} {moves:6} {speed_mm_s:6.0f}".format(**run)
        say(f"{number:5}  {row}{result}  {', '.join(notes)}".rstrip())
    if race.score is None:
        arrived = any(run["reached_goal"] for run in race.runs)
        say(f"No score: no run {'was timed' if arrived else 'reached the goal in time'}.")
        return
    say(f"Score {race.score:.3f}, after {race.seconds or 0:.1f} s in the maze.{below}")


def print_mms_stats(result: Any) -> None:
    """`result` is a HostedResult."""
    from tremaux.programs.mms.stats import MEASURES, SPANS

    if result.crashes:
        say(f"  {'crashes':<11}{result.crashes}")
    if result.invalid_count:
        listed = f", the first {len(result.invalid)} listed above"
        more = result.invalid_count > len(result.invalid)
        say(f"  {'invalid':<11}{result.invalid_count} of its lines{listed * more}")
    say(f"  {'score':<11}{result.stats['score']:.10g}\n")
    say(" " * 13 + "".join(f"  {measure:>8}" for measure in MEASURES))
    for span in SPANS:
        values = (f"  {result.stats[f'{span}-{m}']:>{max(8, len(m))}.10g}" for m in MEASURES)
        say(f"  {span:<11}{''.join(values)}")
