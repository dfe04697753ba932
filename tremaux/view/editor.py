"""What the editor's page asks for: a maze judged, explored, or written."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from tremaux.log.maze import StoredMaze
from tremaux.log.plain import from_plain, to_plain
from tremaux.programs.explorers import guarded, load_explorer
from tremaux.robot.errors import InputError
from tremaux.robot.explorers import BUILT_IN
from tremaux.runtime.api import job_of
from tremaux.sim.formats import WRITERS, dump_maze, losses
from tremaux.sim.formats.options import ReadKeywords
from tremaux.sim.formats.writing import choose_format
from tremaux.sim.generators import KINDS, generate_maze
from tremaux.sim.maze import Maze
from tremaux.sim.rules import check_maze, contest_of
from tremaux.terminal.console import say
from tremaux.terminal.traces import print_traceback
from tremaux.view.edited_file import MOST_CELLS_A_SIDE, EditedFile, check_size
from tremaux.view.notebook import record
from tremaux.view.page import page, replay_page
from tremaux.view.server import Content, Server
from tremaux.view.shapes import racing_line


class Editor:
    """It writes only maze files, only in the folder of `path`, and runs only `explorers`."""

    def __init__(
        self, maze: Maze, path: Path, explorers: list[str], reading: ReadKeywords | None = None
    ) -> None:
        self._file = EditedFile(maze, path, reading or {})
        self._explorers = list(dict.fromkeys([*explorers, *BUILT_IN]))

    def server(self) -> Server:
        routes = (self.judge, self.generate, self.explore, self.preview, self.download, self.save)
        return Server(self._page, {route.__name__: route for route in routes})

    def _page(self) -> str:
        (maze, path, version), problem = self._file.reopen()
        data = {
            "maze": to_plain(StoredMaze.of(maze)),
            "name": path.name,
            "version": version,
            "problem": problem,
            "folder": str(path.absolute().parent),
            "formats": [[name, w.title, w.suffixes, w.opens_again] for name, w in WRITERS.items()],
            "explorers": self._explorers,
            "generators": list(KINDS),
            "mostSide": MOST_CELLS_A_SIDE,
        }
        return page("editor", path.name, data)

    def judge(self, request: dict[str, Any]) -> Content:
        maze, contest = _maze_in(request), request["contest"] or None
        return Content.json(
            {
                "route": racing_line(maze.shortest_route() or ()),
                "contest": contest or contest_of(maze),
                "breaches": [asdict(breach) for breach in check_maze(maze, contest)],
            }
        )

    def generate(self, request: dict[str, Any]) -> Content:
        maze = generate_maze(request["kind"], _maze_in(request).size, request["seed"])
        return Content.json(to_plain(StoredMaze.of(maze)))

    def explore(self, request: dict[str, Any]) -> Content:
        """The user's own explorer is loaded afresh, so that their latest edit runs."""
        maze, name = _maze_in(request), request["explorer"]
        if name not in self._explorers:
            raise InputError("start the editor with --explorer to run an explorer of your own.")
        try:
            job = job_of(name, maze, None, None)
            view = record(replace(job, load=lambda: guarded(name, load_explorer(name)), seed=0))
        except InputError as error:
            if error.__cause__:
                print_traceback(error.__cause__)
            raise InputError(f"{error} {error.__cause__ or ''}".strip()) from None
        if view.result and view.result.error:
            print_traceback(view.result.error)
        return Content.text(replay_page(view._timelines, play=True, dark=request["dark"]), "html")

    def preview(self, request: dict[str, Any]) -> Content:
        """The `name` that a download gets, and a `question` if its format would lose something."""
        format = choose_format("", request["format"])
        name = self._file.path_for(request["name"], format).name
        return Content.json({"name": name, "question": _question(_maze_in(request), format)})

    def download(self, request: dict[str, Any]) -> Content:
        format = choose_format("", request["format"])
        return Content(WRITERS[format].media_type, dump_maze(_maze_in(request), format))

    def save(self, request: dict[str, Any]) -> Content:
        """Answers with a `question` instead, if saving would lose something, until `sure`."""
        maze, format = _maze_in(request), choose_format("", request["format"])
        path = self._file.path_for(request["name"], format)
        with self._file.lock:
            replaced = self._file.loss_over(path, request.get("version", self._file.opened.version))
            question = _question(maze, format, replaced, request.get("cutOff"))
            if question and request.get("sure") is not True:
                return Content.json({"question": question})
            version = self._file.save(maze, path, format)
        say(f"Wrote {path}: {maze.width} x {maze.height}.")
        return Content.json({"name": path.name, "version": version})


def _question(maze: Maze, format: str, *others: str | None) -> str:
    dump_maze(maze, format)  # a refusal should come before any question
    lost = [f"{loss[0].upper()}{loss[1:]}" for loss in losses(maze, format)]
    return "\n\n".join(filter(None, [*others, *lost]))


def _maze_in(request: dict[str, Any]) -> Maze:
    maze = from_plain(StoredMaze, request["maze"]).maze()
    check_size(maze)
    if maze.solid is not None:  # the page edits the squares, and the walls follow from them
        maze = replace(maze, walls=Maze.from_blocks(maze.solid.T[::-1]).walls)
    return maze
