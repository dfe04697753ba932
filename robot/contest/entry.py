"""A whole contest entry as one explorer: search, return, and speed runs while they can gain.

The run loop starts an explorer afresh whenever the map is corrected, so what must be remembered
lives in the Entry and not in its generator.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from operator import methodcaller

from tremaux.robot.compass import Cell, heading_between, sides_along
from tremaux.robot.contest.policy import Policy
from tremaux.robot.contest.rules import Rules
from tremaux.robot.contest.scorecard import Kind, Scorecard
from tremaux.robot.events import Attempted, Event, Finished, Moved, Placed, Sensed, Strayed, Watcher
from tremaux.robot.explorers.proofs import FastestProof, fastest_known, fastest_through
from tremaux.robot.explorers.searching import go_home, has_time
from tremaux.robot.interface import Motion
from tremaux.robot.mouse import Choice, Explorer, Manoeuvre, Mouse, PlannedWalk, does_run_on
from tremaux.robot.planning import Profile, route_seconds


class Entry:
    """Run it as the explorer of a mission with the rules' time limit, with `watch` watching."""

    runs_on = True

    def __init__(self, searcher: Explorer, rules: Rules) -> None:
        self.card = Scorecard(rules)
        self.search_s: float | None = None
        """The clock when the search was over and the mouse was home."""
        self.announce: Watcher = lambda event: None
        """Called as each run begins, and as it scores."""
        self._searcher = searcher
        self._searched = self._has_stopped = False
        self._mouse: Mouse | None = None
        self._policy = Policy(rules.max_runs, rules.time_limit_s)
        self._modelled_s = 0.0  # of the latest speed run
        self._pace = 1.0  # that run's measured time over its modelled time
        self._is_on_marker = False
        self._steps = 0  # the index in the Navigator's path
        self._scored_at: dict[int, int] = {}  # that index, for each run that no marker confirmed

    def __call__(self, mouse: Mouse) -> PlannedWalk:
        self._mouse = mouse
        if not self._searched:
            yield from self._search(mouse)
        if not mouse.reached_goal:
            return None
        self._searched = True
        while True:
            yield from self._return(mouse)
            if self.search_s is None:
                self.search_s = round(_clock_s(mouse), 6)
            if not (profile := self._next_profile(mouse)):
                break
            if mouse.heading != mouse.start_heading:
                yield Manoeuvre(methodcaller("turn", mouse.heading.side_of(mouse.start_heading)))
            stop_s = 0 if self._has_stopped else self.card.rules.start_stop_s
            if not (planned := self._speed_run(mouse, profile, stop_s)):
                break
            if stop_s:
                self._has_stopped = True  # a reading at rest may yet restart this generator
                yield Manoeuvre(methodcaller("stand_still", stop_s))
            self._begin_run("speed", mouse, planned.speed_mm_s or 0.0)
            yield planned
        return fastest_through(mouse, mouse.map.trusts, mouse.profile)

    def is_proven(self) -> bool:
        """Whether the map leaves no room for a route faster than the best that it holds."""
        mouse = self._mouse
        return bool(mouse and mouse.reached_goal and not FastestProof(mouse).unverified())

    def watch(self, event: Event) -> None:
        card, mouse = self.card, self._mouse
        if isinstance(event, Moved | Placed):
            self._has_stopped = isinstance(event, Placed)  # a put-back counts as the start stop
            self._steps += len(event.cells) if isinstance(event, Moved) else 1
        if isinstance(event, Placed):
            if card.running and card.runs[-1].kind == "speed":
                self._policy.failed_speed = card.runs[-1].speed_mm_s
            card.put_backs += 1
            card.close()
            self._searched = bool(mouse and mouse.reached_goal)
        elif isinstance(event, Strayed):
            self._void_scores(event.after_moves)
        elif isinstance(event, Finished):
            card.close()
        elif mouse and card.running and isinstance(event, Moved | Sensed):
            card.extend(event.cells if isinstance(event, Moved) else ())
            self._is_on_marker = event.goal
            if isinstance(event, Moved) and event.continues and not event.motion.speed_mm_s:
                # The robot splits the run into cells, which it drives as in a search.
                card.runs[-1] = replace(card.runs[-1], speed_mm_s=mouse.profile.search_mm_s)
            if card.runs[-1].kind == "search":
                if mouse.reached_goal:
                    self._finish_run(mouse)
            elif mouse.cell in mouse.goals:
                self._finish_run(mouse)
                self._pace = (card.runs[-1].seconds or 0.0) / self._modelled_s
            elif not (isinstance(event, Moved) and event.continues):
                card.close()

    watch.shows_notes = False  # type: ignore[attr-defined]

    def _begin_run(self, kind: Kind, mouse: Mouse, speed_mm_s: float) -> None:
        self.card.begin(kind, mouse.start, _clock_s(mouse), speed_mm_s)
        self.announce(Attempted(len(self.card.runs), kind))

    def _finish_run(self, mouse: Mouse) -> None:
        if scored := self.card.finish(_clock_s(mouse)):
            if not self._is_on_marker:
                self._scored_at[scored.run] = self._steps
            self.announce(scored)

    def _void_scores(self, last_good_index: int) -> None:
        """A run that ended after a slip may not have ended in the goal."""
        runs = self.card.runs
        for number, place in self._scored_at.items():
            if place > last_good_index:
                runs[number - 1] = replace(runs[number - 1], seconds=None, score=None)

    def _search(self, mouse: Mouse) -> Iterator[Choice]:
        if not (self.card.running or (mouse.reached_goal and self.card.runs)):
            self._begin_run("search", mouse, mouse.profile.search_mm_s)
            if mouse.reached_goal:
                self._finish_run(mouse)
        runs_on = does_run_on(self._searcher)
        if mouse.reached_goal and not runs_on:
            return
        for choice in self._searcher(mouse):
            if mouse.reached_goal and not has_time(mouse, ()):
                return
            yield choice
            if mouse.reached_goal and not runs_on:
                return

    def _return(self, mouse: Mouse) -> Iterator[Choice]:
        """Home; after a run, backwards along the best route if that is not yet trusted."""
        if mouse.cell in mouse.goals and (profile := self._next_profile(mouse)):
            best = fastest_known(mouse, profile)
            if best and not _is_trusted(mouse, best) and has_time(mouse, ()):
                to_its_end = mouse.map.route(mouse.cell, best[-1:])
                if to_its_end:
                    yield sides_along(to_its_end[:-1] + best[::-1], mouse.heading)
        yield from go_home(mouse)

    def _speed_run(self, mouse: Mouse, profile: Profile, stop_s: float) -> Motion | None:
        """The run to make after `stop_s`, or None if it could not finish or could not gain."""
        card, clock_s = self.card, _clock_s(mouse)
        route = fastest_through(mouse, mouse.map.trusts, profile)
        if not route or len(route) < 2 or mouse.cell != mouse.start:
            return None
        modelled_s = route_seconds(route, mouse.heading, profile)
        expected = card.rules.score(modelled_s * self._pace, clock_s + stop_s, card.put_backs > 0)
        # Until a speed run has been timed, the estimate is too rough to rule one out.
        is_timed = any(run.kind == "speed" and run.seconds for run in card.runs)
        best = card.best.score if card.best and is_timed else None
        self._policy.seconds = clock_s
        if not self._policy.is_worth_a_run(stop_s + modelled_s * mouse.pace, expected, best):
            return None
        self._modelled_s = modelled_s
        return Motion(tuple(sides_along(route, mouse.heading)), _top_mm_s(profile), profile.style)

    def _next_profile(self, mouse: Mouse) -> Profile | None:
        """The time model at the speed of the next run, or None if there is to be none."""
        policy, profile = self._policy, mouse.profile
        policy.runs, policy.seconds = len(self.card.runs), _clock_s(mouse)
        speed_mm_s = policy.next_speed(_top_mm_s(profile))
        return profile.limited(speed_mm_s, profile.style) if speed_mm_s else None


def _top_mm_s(profile: Profile) -> float:
    return max(profile.top_mm_s, profile.diagonal_mm_s * (profile.style == "diagonal"))


def _clock_s(mouse: Mouse) -> float:
    return mouse._seconds or 0.0


def _is_trusted(mouse: Mouse, route: list[Cell]) -> bool:
    return all(mouse.map.trusts(a, heading_between(a, b)) for a, b in pairwise(route))
