from my_mouse import explore

import tremaux


def test_reaches_the_centre():
    assert tremaux.run(explore, tremaux.generate_maze("contest", seed=1)).outcome == "goal"
