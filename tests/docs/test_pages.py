"""The manual's examples run and print what the manual shows, and its links lead somewhere.

A page's blocks run in order. A guide begins in an empty folder, and any other page in one made by
`tremaux init`. In a `console` block, each line under a command must be in that command's output.
A comment on the line above a block changes what is done with it:

- `not run`: its commands and flags are only checked to exist. So are those that need hands, a real
  board or another program.
- `fails`: its commands exit with 1.
- `save as FILE`, `add to FILE`: it is written there.

A `robot virtual` command is left serving, and stands in for the real robot from there on.
"""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from tremaux.cli import build
from tremaux.config import SECTIONS, load_config, read_sections
from tremaux.testing import check_explorer

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]
GUIDES = sorted((DOCS / "guides").glob("*.md"))
BLOCK = re.compile(r"(?:<!-- (.*) -->\n)?^```(\w+)\n((?s:.*?))^```", re.M)
NEEDS_MORE = re.compile(r"--live|--scheduler|robot (flash|calibrate|record)|maze edit|mms[ :]")
PORT = "/dev/ttyUSB0"
EXTRAS = {"learning.md": "gymnasium"}
EXTRAS |= dict.fromkeys(("contest.md", "my-robot.md", "my-sketch.md", "line-maze.md"), "ziglang")


def each(pages):
    return pytest.mark.parametrize(
        "page", pages, ids=lambda page: f"{page.parent.name}/{page.name}"
    )


def blocks(page, language):
    found = BLOCK.findall(page.read_text("utf-8"))
    return [(code, mark != "not run") for mark, kind, code in found if kind == language]


def commands(kind, code):
    """Each command's words, and the lines that it is shown to print."""
    code = code.replace("\\\n", " ")
    for entry in re.split(r"(?m)^\$ ", code)[1:] if kind == "console" else code.splitlines():
        line, *shown = entry.splitlines() or [""]
        yield shlex.split(line, comments=True), [each for each in shown if each != "..."]


class Reader:
    """Does what a page says."""

    def __init__(self, cli, spawn, monkeypatch):
        self.cli, self.spawn, self.monkeypatch, self.port = cli, spawn, monkeypatch, None
        monkeypatch.setattr("webbrowser.open", lambda *_, **__: True)

    def follow(self, page):
        program = ""
        for mark, kind, code in BLOCK.findall(page.read_text("utf-8")):
            if mark.startswith(("save as ", "add to ")):
                with Path(mark.split()[-1]).open("w" if "save" in mark else "a") as file:
                    file.write(code)
            elif mark == "not run":
                continue
            elif kind in ("sh", "console"):
                for words, shown in commands(kind, code):
                    self.type(words, shown, exit_code=int(mark == "fails"))
            elif kind == "yaml" and set(re.findall(r"^(\w+):", code, re.M)) & set(SECTIONS):
                Path("example.yaml").write_text(code, "utf-8")
                assert load_config(read_sections("example.yaml")).explorer
            elif kind == "python":
                program += code
        if program:
            Path("example.py").write_text(program, "utf-8")
            self.type(["python", "example.py"], [], exit_code=0)

    def type(self, words, shown, exit_code):
        line = shlex.join(words)
        match words:
            case ["cd", folder]:
                return self.monkeypatch.chdir(folder)
            case ["tremaux", "robot", "virtual", *_]:
                self.port = self.spawn(*words[1:], cwd=Path.cwd()).stdout.readline().strip()
                return None
            case _ if NEEDS_MORE.search(line) or (PORT in words and not self.port):
                return None
            case ["tremaux", *arguments]:
                code, *printed = self.cli(*[self.port if w == PORT else w for w in arguments])
            case ["pytest"] | ["python", _]:
                arguments = words[1:] or ["-m", "pytest"]
                ran = subprocess.run([sys.executable, *arguments], capture_output=True, text=True)
                code, *printed = ran.returncode, ran.stdout, ran.stderr
            case _:
                return None
        assert code == exit_code, "\n".join([line, *printed])
        for expected in shown:
            assert " ".join(expected.split()) in " ".join("".join(printed).split()), printed[0]


@pytest.mark.slow
@each(PAGES)
def test_a_reader_can_follow_it(page, cli, spawn, monkeypatch):
    if page.name in EXTRAS:
        pytest.importorskip(EXTRAS[page.name])
    if page not in GUIDES:
        assert cli("init").code == 0
    Reader(cli, spawn, monkeypatch).follow(page)


def test_every_command_and_flag_exists():
    root = get_command(build())
    for page in PAGES:
        typed = [
            commands(kind, code) for kind in ("sh", "console") for code, _ in blocks(page, kind)
        ]
        for words in (words for block in typed for words, _ in block if words[:1] == ["tremaux"]):
            command, words = root, words[1:]
            while hasattr(command, "commands"):
                command, words = command.commands[words[0]], words[1:]
            known = {flag for each in command.params for flag in each.opts + each.secondary_opts}
            own = words[: words.index("--")] if "--" in words else words
            assert {word for word in own if word.startswith("--")} <= known, page


@each([*PAGES, ROOT / "CHANGELOG.md"])
def test_links_lead_somewhere(page):
    text = BLOCK.sub("", page.read_text("utf-8"))
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_code_names_only_pages_that_exist():
    folders = [ROOT / name for name in ("robot", "sim", "firmware_bridge", "tremaux", "configs")]
    files = [
        f for folder in folders for f in folder.rglob("*") if f.suffix in (".py", ".h", ".yaml")
    ]
    named = {page for f in files for page in re.findall(r"docs/[\w/-]+\.md", f.read_text("utf-8"))}
    assert named and [page for page in named if not (ROOT / page).exists()] == []


def test_the_manual_stays_short():
    words = {page: len(page.read_text("utf-8").split()) for page in PAGES}
    assert sum(words.values()) <= 38_000
    assert [guide.name for guide in GUIDES if words[guide] >= 800] == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page for page in PAGES[1:] if page.relative_to(ROOT).as_posix() not in readme] == []


def test_the_first_explorer_that_a_newcomer_sees_passes_the_plain_check():
    names = {}
    exec(blocks(ROOT / "README.md", "python")[0][0], names)
    assert check_explorer(names["explore"]) is None
