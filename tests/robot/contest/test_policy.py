"""The policy for a contest's runs, and the Arduino firmware's copy of it."""

import shutil
import subprocess
from pathlib import Path
from random import Random

import pytest

from tremaux.firmware_bridge import firmware
from tremaux.robot.contest.policy import Policy
from tremaux.robot.contest.record import KINDS, OUTCOMES, Leg

OVER = 4
SITUATIONS = (False, False), (True, False), (True, True)  # is it home, and is its route verified?


def contest(max_runs, limit_s, outcome_of, seconds_of=lambda: 10, is_verified=False):
    """The legs of a board that follows the policy, and is put back after each failure."""
    legs, is_home = [], True
    while leg := Policy(max_runs, limit_s, legs).next_leg(is_home, is_verified):
        leg.outcome, leg.seconds, leg.runs = outcome_of(leg), seconds_of(), int(is_home)
        is_verified = leg.outcome == "done"
        is_home = leg.kind == "return" or not is_verified
        legs.append(leg)
    return legs


@pytest.mark.parametrize(
    ("max_runs", "grip_percent", "percents"),
    [
        (5, 100, [0, 70, 85, 100]),
        (3, 100, [0, 85, 100]),
        (2, 100, [0, 100]),
        (1, 100, [0]),
        (5, 80, [0, 70, 85, 0, 77]),
        (5, 60, [0, 70, 0, 49, 59]),
        (None, 90, [0, 70, 85, 100, 0, 92]),
        (None, 10, [0, 70, 0, 49, 0, 34, 0, 23]),
    ],
)
def test_a_board_works_up_to_the_speed_that_it_can_hold(max_runs, grip_percent, percents):
    legs = contest(max_runs, 600, lambda leg: "fault" if leg.percent > grip_percent else "done")
    assert [leg.percent for leg in legs if leg.kind != "return"] == percents


def test_a_search_that_keeps_failing_ends_with_the_runs_or_the_time():
    assert len(contest(3, 600, lambda leg: "fault")) == 3
    assert len(contest(None, 50, lambda leg: "fault")) == 2  # each is 10 s, and 15 s to fetch it


def test_a_host_begins_at_its_rated_speed_and_backs_off_after_each_crash():
    policy, speeds = Policy(4, 600), []
    while speed := policy.next_speed(1500):
        speeds.append(speed)
        policy.runs, policy.failed_speed = policy.runs + 1, speed
    assert speeds == [1500, 1050, 735, 514]


def test_a_run_must_fit_in_the_time_and_promise_a_better_score():
    policy = Policy(5, 60)
    policy.seconds = 50
    assert policy.is_worth_a_run(10) and not policy.is_worth_a_run(10.1)
    assert policy.is_worth_a_run(5, 4.9, 5) and not policy.is_worth_a_run(5, 5, 5)


def histories():
    """Every stage of many contests, and lists of legs that no contest would leave."""
    random = Random(0)

    def seconds():
        return random.randrange(6000) / 100

    for _ in range(300):
        limits = random.choice([1, 2, 3, 4, 5, 7, 12, 200]), random.choice([30, 180, 600, 3000])
        outcomes = [*OUTCOMES, *["done"] * random.choice([2, 10, 50])]
        legs = contest(*limits, lambda _, outcomes=outcomes: random.choice(outcomes), seconds)
        yield from ((*limits, legs[:end]) for end in range(len(legs) + 1))
        legs = [Leg(random.choice(KINDS), random.randint(1, 100), runs) for runs in (0, 1, 1, 2)]
        for leg in legs:
            leg.outcome, leg.seconds = random.choice(outcomes), seconds()
        yield *limits, legs


@pytest.mark.skipif(not shutil.which("c++"), reason="needs a C++ compiler")
def test_the_arduino_firmware_decides_as_the_python_does(tmp_path):
    headers = Path(firmware.__file__).parent / "arduino" / "contest"
    source, driver = Path(__file__).with_name("policy_driver.cpp"), tmp_path / "driver"
    flags = "-std=c++11", "-Wall", "-Wextra", "-Werror", f"-I{headers}"
    subprocess.run(["c++", *flags, source, "-o", driver], check=True)
    cases = list(histories())
    lines = [
        f"{max_runs} {limit_s} {len(legs)} {' '.join(leg.to_bytes().hex() for leg in legs)}"
        for max_runs, limit_s, legs in cases
    ]
    answers = subprocess.check_output([driver], input="\n".join(lines), text=True).splitlines()
    for case, line, answer in zip(cases, lines, answers, strict=True):
        policy = Policy(*case)
        legs = (policy.next_leg(*situation) for situation in SITUATIONS)
        kinds = (KINDS.index(leg.kind) + 1 if leg else OVER for leg in legs)
        assert list(map(int, answer.split())) == [policy.seconds, policy.next_speed(), *kinds], line
