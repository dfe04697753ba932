"""A timeline as JSON for web/run.js: all of it, or what a live page has yet to see."""

from collections.abc import Sequence
from typing import Any

from tremaux.log.maze import StoredMaze
from tremaux.log.plain import to_plain
from tremaux.view.shapes import racing_line
from tremaux.view.timeline import Timeline

START = (0, 0, 0, 0, 0)
"""A cursor counts the steps, slots, changes, incidents and samples that a page holds."""


def payload(timeline: Timeline, cursor: Sequence[int] = START) -> dict[str, Any]:
    layers, scene = timeline.layers, timeline.scene
    layers.commit()
    steps, slots, changes, incidents, samples = cursor
    first_step = max(0, steps - 1)  # the last step may have been amended
    content = {
        "firstStep": first_step,
        "steps": timeline.steps[first_step:],
        "layerNames": layers.names,
        "slots": layers.slots[slots:],
        "changes": layers.changes[changes:],
        "incidents": timeline.incidents[incidents:],
        "samples": timeline.samples[samples:],
        "facts": {
            "body": timeline.body,
            "beams": timeline.beams,
            "goals": sorted(scene.goals),
            "link": to_plain(timeline.link),
            "score": timeline.score,
        },
    }
    facts: Any = content["facts"]
    if not steps:
        facts |= {
            "title": timeline.title,
            "explorer": timeline.explorer,
            "robot": timeline.robot,
            "maze": timeline.maze and to_plain(StoredMaze.of(timeline.maze)),
            "size": timeline.maze.size if timeline.maze else scene.brief.size,
            "findsGoals": timeline.finds_goals,
            "start": scene.brief.start,
            "shortest": racing_line(timeline.shortest or ()),
        }
    if end := scene.finished:
        facts["route"] = racing_line(end.route or ())
        facts["end"] = {"outcome": end.outcome, "message": end.message, "turns": end.turns}
    return content
