"""Drawing in the editor's page."""

from dataclasses import replace

from tests.view.pages import EDITOR, screen_point
from tremaux import Maze
from tremaux.log.maze import StoredMaze
from tremaux.log.plain import from_plain


def drag(page, *points, button="left"):
    page.mouse.move(*screen_point(page, *points[0], EDITOR))
    page.mouse.down(button=button)
    for point in points[1:]:
        page.mouse.move(*screen_point(page, *point, EDITOR))
    page.mouse.up(button=button)


def drawn(page):
    maze = from_plain(StoredMaze, page.evaluate("editor.draft.stored")).maze()
    if maze.solid is None:
        return maze
    return replace(maze, walls=Maze.from_blocks(maze.solid.T[::-1]).walls)


def warns_of_closing(page):
    return not page.evaluate("dispatchEvent(new Event('beforeunload', { cancelable: true }))")
