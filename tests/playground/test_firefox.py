import tremaux
from tests.command import wait_until
from tests.playground.tab import PATIENCE_MS


def test_from_opening_to_a_solved_maze_with_the_moves_of_the_command(firefox, server, cli):
    firefox.visit(server.url)
    wait_until(lambda: "def explore" in firefox.text(".cm-content"), PATIENCE_MS / 1000)
    firefox.click("#run")
    wait_until(lambda: not firefox.evaluate("Boolean(playground.task)"), PATIENCE_MS / 1000)
    tremaux.save_maze(tremaux.generate_maze("contest", 8, seed=1), "maze.txt")
    program = firefox.download("#download")
    command = cli("run", "--explorer", program, "--maze", "maze.txt", "--json").json
    assert firefox.text("#message") == command["message"] and command["outcome"] == "goal"
    assert firefox.evaluate("playground.answer.result.path") == command["path"]
    assert server.sent_bytes < 15e6

    driver = firefox.driver
    driver.switch_to_frame(driver.find_element("css selector", "#replay iframe"))
    try:
        firefox.wait_for_text(".verdict", "Reached the goal")
    finally:
        driver.switch_to_frame()
