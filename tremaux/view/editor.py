"""What the editor's page asks for: a maze judged, explored, or written."""

import re
import threading
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from tremaux.log.maze import StoredMaze
from tremaux.log.plain import from_plain, to_plain
from tremaux.programs.explorers import guarded, load_explorer
from tremaux.robot.errors import InputError
from tremaux.robot.explorers import BUILT_IN
from tremaux.sim.formats import WRITERS, dump_maze, losses, save_maze
from tremaux.sim.formats.writing import choose_format
from tremaux.sim.generators import KINDS, generate_maze
from tremaux.sim.maze import Maze
from tremaux.sim.rules import check_maze, contest_of
from tremaux.terminal.console import say
from tremaux.terminal.traces import print_traceback
from tremaux.view.notebook import watch
from tremaux.view.page import page, replay_page
from tremaux.view.server import Content, Server
from tremaux.view.shapes import racing_line

MOST_CELLS_A_SIDE = 256
_NOT_IN_A_NAME = re.compile(r'[\0-\x1f/\\:*?"<>|]|^\.')


class Editor:
    """It writes only maze files, only in the folder of `path`, and runs only `explorers`."""

    def __init__(self, maze: Maze, path: Path, explorers: list[str]) -> None:
        if max(maze.size) > MOST_CELLS_A_SIDE:
            raise InputError(
                f"{path} is {maze.width} x {maze.height}, and the editor takes at most "
                f"{MOST_CELLS_A_SIDE} cells a side."
            )
        self._maze, self._path = maze, path
        self._explorers = list(dict.fromkeys([*explorers, *BUILT_IN]))
        self._lock = threading.Lock()
        self._ours: dict[Path, bytes] = {}
        """Files that may be replaced without asking, for as long as they hold this."""
        if path.is_file() and _is_as_we_write(maze, path):
            self._ours[path] = path.read_bytes()

    def server(self) -> Server:
        routes = (self.judge, self.generate, self.explore, self.download, self.save)
        return Server(self._page, {route.__name__: route for route in routes})

    def _page(self) -> str:
        data = {
            "maze": to_plain(StoredMaze.of(self._maze)),
            "name": self._path.name,
            "exists": self._path.exists(),
            "folder": str(self._path.absolute().parent),
            "formats": [[name, each.title, each.suffixes] for name, each in WRITERS.items()],
            "explorers": self._explorers,
            "generators": list(KINDS),
            "mostSide": MOST_CELLS_A_SIDE,
        }
        return page("editor", self._path.name, data)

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
            explorer = load_explorer(name)
        except InputError as error:
            if error.__cause__:
                print_traceback(error.__cause__)
            raise InputError(f"{error} {error.__cause__ or ''}".strip()) from None
        view = watch(guarded(name, explorer), maze)
        if view.result and view.result.error:
            print_traceback(view.result.error)
        return Content.text(replay_page(view._timelines, play=True, dark=request["dark"]), "html")

    def download(self, request: dict[str, Any]) -> Content:
        format = choose_format("", request["format"])
        return Content(WRITERS[format].media_type, dump_maze(_maze_in(request), format))

    def save(self, request: dict[str, Any]) -> Content:
        """Answers with a `question` instead, if saving would lose something, until `sure`."""
        maze, path = _maze_in(request), self._path_for(request["name"])
        format = choose_format("", request["format"])
        with self._lock:
            doubts = [f"{loss[0].upper()}{loss[1:]}" for loss in losses(maze, format)]
            dump_maze(maze, format)  # a refusal should come before any question
            if doubt := self._doubt_over(path):
                doubts.insert(0, doubt)
            if doubts and request.get("sure") is not True:
                return Content.json({"question": "\n\n".join(doubts)})
            save_maze(maze, path, format)
            self._ours[path] = dump_maze(maze, format)
            if format != "svg":  # a drawing, which cannot be opened again
                self._maze, self._path = maze, path
        say(f"Wrote {path}: {maze.width} x {maze.height}.")
        return Content.json({})

    def _path_for(self, name: str) -> Path:
        if name == self._path.name:
            return self._path
        suffixes = [suffix for writer in WRITERS.values() for suffix in writer.suffixes]
        if _NOT_IN_A_NAME.search(name) or Path(name).suffix.lower() not in suffixes:
            raise InputError(
                f"give a plain file name, with no folder, that ends in one of {' '.join(suffixes)}."
            )
        path = self._path.with_name(name)
        if path.is_symlink():
            raise InputError(f"{name} is a link to another file. Choose another name.")
        return path

    def _doubt_over(self, path: Path) -> str | None:
        try:
            if not path.is_file() or path.read_bytes() == self._ours.get(path):
                return None
        except OSError as error:
            raise InputError(f"cannot write {path.name}: {error.strerror}.") from None
        if path in self._ours:
            return f"{path.name} has changed on disk. Saving replaces those changes."
        if path == self._path:
            return f"Saving rewrites {path.name} in Tremaux's own layout, without any comments."
        return f"{path.name} exists. Saving replaces it."


def _maze_in(request: dict[str, Any]) -> Maze:
    maze = from_plain(StoredMaze, request["maze"]).maze()
    if max(maze.size) > MOST_CELLS_A_SIDE:
        raise InputError(f"the editor takes at most {MOST_CELLS_A_SIDE} cells a side.")
    if maze.solid is not None:  # the page edits the squares, and the walls follow from them
        maze = replace(maze, walls=Maze.from_blocks(maze.solid.T[::-1]).walls)
    return maze


def _is_as_we_write(maze: Maze, path: Path) -> bool:
    try:
        return dump_maze(maze, choose_format(path, None)) == path.read_bytes()
    except (InputError, OSError):
        return False
