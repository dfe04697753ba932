"""The real mms's replies, to the byte."""

import json

from tremaux import load_maze
from tremaux.programs.mms.host import Host, Limits
from tremaux.programs.mms.world import MazeWorld
from tremaux.robot.compass import centre
from tremaux.robot.mission import Brief


def test_every_recording_replays_with_the_same_replies_and_stats(shared):
    recordings = sorted((shared / "mms").glob("*.jsonl"))
    assert recordings
    for path in recordings:
        header, *steps = map(json.loads, path.read_text(encoding="utf-8").splitlines())
        maze = load_maze(path.parent / header["maze"])
        host = Host(MazeWorld(maze, Brief(size=maze.size, goals=centre(maze.size))), Limits())
        ask_stats = "".join(f"getStat {name}\n" for name in header["stat_order"]).encode()
        for number, step in enumerate(steps, 2):
            where = f"{path.name}, line {number}"
            if "event" in step:
                host.was_reset = True
            if "send" in step:
                expected = "" if step["reply"] is None else step["reply"] + "\n"
                assert host.feed(step["send"].encode() + b"\n").decode() == expected, where
            if stats := step.get("stats") or step.get("final_stats"):
                assert host.feed(ask_stats).decode().split() == stats, where
