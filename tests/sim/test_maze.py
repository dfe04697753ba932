import numpy as np
import pytest

from tremaux import InputError, Maze, generate_maze

MASKS = [[12, 11], [5, 13], [6, 3]]


@pytest.mark.parametrize("table", [np.asarray, np.ndarray.tolist, lambda walls: walls * 1.0])
def test_from_walls_takes_what_walls_gives(table):
    maze = generate_maze("wilson", (7, 4), seed=1)
    assert Maze.from_walls(table(maze.walls)) == maze


def test_from_walls_keeps_the_ends_and_a_copy_of_the_masks():
    masks = np.array(MASKS, np.uint8)
    maze = Maze.from_walls(masks, start=[0, 1], goals=np.array([[2, 0]]))
    masks[:] = 15
    assert (maze.start, maze.goals, maze.shortest_moves) == ((0, 1), ((2, 0),), 3)


@pytest.mark.parametrize(
    ("masks", "ends", "message"),
    [
        ([[12, 11], [5]], {}, "differ in length"),
        ([15, 15], {}, r"shape \(2,\)"),
        ([[]], {}, "shape"),
        ([["f"]], {}, "type str"),
        ([[True]], {}, "type bool"),
        ([[15, 271]], {}, r"cell \(0, 1\) has 271"),
        ([[-1]], {}, "has -1"),
        ([[14.5]], {}, "has 14.5"),
        ([[15] * 4097], {}, "at most 4096"),
        ([[12, 11], [5, 13], [6, 1]], {}, r"gap to the east of \(2, 1\)"),
        ([[12, 11], [1, 13], [6, 3]], {}, r"gap to the south of \(1, 0\)"),
        ([[12, 9], [5, 13], [6, 3]], {}, r"only one of \(0, 1\) and \(1, 1\)"),
        (MASKS, {"start": (3, 0)}, "outside the 3 x 2 maze"),
        (MASKS, {"start": (0.5, 0)}, "the start must be a cell"),
        (MASKS, {"goals": (2, 0)}, "list of goals must be a cell"),
        (MASKS, {"goals": 2}, "list of cells"),
    ],
)
def test_from_walls_names_what_is_wrong(masks, ends, message):
    with pytest.raises(InputError, match=message):
        Maze.from_walls(masks, **ends)
