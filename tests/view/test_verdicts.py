"""What the pages say of how a run or a bench went, and in which colour."""

from dataclasses import replace

import pytest

import tremaux
from tests.bench.test_statistics import tally_of
from tests.runtime.test_simulation import DASH, ROBOT, shuttle
from tests.view.pages import figure
from tests.view.samples import HTML
from tremaux.bench.report import report
from tremaux.bench.settings import make_batch
from tremaux.bench.wording import Difference, verdict
from tremaux.bench.wording import figure as figure_text
from tremaux.log import Log
from tremaux.robot.events import Finished, Scored, Unscored
from tremaux.terminal.scores import print_runs
from tremaux.view.timeline import Timeline

TOO_SOON = "robot had not stood still in the start cell for 2 s"


@pytest.fixture(scope="module")
def contest():
    """Run 1 is timed, and run 2 begins too soon."""
    events = []
    result = tremaux.simulate(shuttle(0, 0), DASH, ROBOT, rules="ukmars", watchers=[events.append])
    return result, Log({}, DASH, events)


def test_the_page_has_the_warnings_and_says_why_a_run_was_not_timed(contest, replay, expect):
    result, log = contest
    *events, end = log.events
    page = replay(Log({}, DASH, [*events, replace(end, warnings=(*end.warnings, HTML))]))
    expect(page.locator(".warnings li")).to_have_text([*result.warnings, HTML])
    expect(page.locator(".warnings li").first).to_be_in_viewport()
    expect(page.locator(".attempts li").last).to_have_text(f"Run 2, speednot timedThe {TOO_SOON}.")
    expect(page.locator(".verdict .good")).to_have_text("goal")
    page.click("text=Run 2, speed: reached the goal, but not timed")
    expect(page.locator(".doing")).to_contain_text("(0, 3)")
    expect(page.locator(".notices span:not(.good)")).to_have_text("Run 2, speed: not timed")


def test_a_contest_with_no_score_is_no_success(contest, replay, expect):
    page = replay(Log({}, DASH, [e for e in contest[1].events if not isinstance(e, Scored)]))
    expect(page.locator(".verdict .bad")).to_have_text("goal, no score")
    expect(figure(page, "Best score")).to_have_count(0)


def test_an_older_log_shows_that_such_a_run_reached_the_goal(contest):
    events = contest[1].events
    old = [replace(e, warnings=()) if isinstance(e, Finished) else e for e in events]
    then = Timeline.of(Log({}, DASH, [e for e in old if not isinstance(e, Unscored)])).attempts.all
    now = Timeline.of(contest[1]).attempts.all
    assert [run.result for run in then] == [run.result for run in now]
    assert (then[1].result, then[1].ended.step) == ("not timed", now[1].ended.step)


def test_the_terminal_says_why_a_run_was_not_timed(contest, capsys):
    print_runs(contest[0])
    assert f"not timed  the {TOO_SOON}" in capsys.readouterr().out


def test_only_a_clear_winner_wears_green(visit):
    page, batch = visit("about:blank"), make_batch(["wilson:2:1"], ["stack", "flood"])
    colours = {}
    for moves in [90, 10, 90, None] * 20, [20, 10, 30, 38], [20, 20], [None, None]:
        page.set_content(report(batch, tally_of(moves, len(moves) // 2), "", {}, {}))
        said = page.inner_text(".winner")
        colours[said[:12]] = page.evaluate(
            "getComputedStyle(document.querySelector('.winner')).borderLeftColor"
        )
    green, grey, red = "rgb(21, 115, 71)", "rgb(93, 103, 115)", "rgb(180, 35, 24)"
    assert colours == {
        "Winner: stac": green,
        "No clear win": grey,
        "No winner: s": grey,
        "No winner: n": red,
    }


def test_a_bench_never_rounds_a_difference_away():
    assert "with 0.03 fewer moves" in verdict(tally_of([20, 20] * 29 + [20, 19], mazes=30)).text
    assert Difference(-0.004, None, 9, 1, " s").text == "-0.004 s"
    assert [figure_text(value, 2, 1) for value in (1, 1.004, 1.3)] == ["1.00", "1.004", "1.30"]
    assert figure_text(-1e-15, 1) == "0.0"
