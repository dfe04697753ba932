"""The explorers that ship with Tremaux, one textbook method to a file."""

from collections.abc import Callable, Iterator

from tremaux.robot.explorers import fastest, flood, followers, prove, stack, tremaux
from tremaux.robot.mouse import Choice

BUILT_IN: dict[str, Callable[..., Iterator[Choice]]] = {
    "tremaux": tremaux.tremaux,
    "stack": stack.stack,
    "flood": flood.flood,
    "prove": prove.prove,
    "fastest": fastest.fastest,
    "left-hand": followers.left_hand,
    "right-hand": followers.right_hand,
}
