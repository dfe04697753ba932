import shutil
from contextlib import ExitStack

import pytest

from tests.view.samples import MAZE
from tremaux.view.editor import Editor
from tremaux.view.page import replay_page
from tremaux.view.timeline import Timeline

_PATIENCE_MS = 90_000


@pytest.fixture(scope="package")
def browser():
    """It lasts only for this package, as Playwright keeps an event loop running."""
    api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    api.expect.set_options(timeout=_PATIENCE_MS)
    with api.sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        yield launched
        launched.close()


@pytest.fixture(scope="package")
def firefox_process(tmp_path_factory):
    pytest.importorskip("marionette_driver", reason="marionette-driver is not installed")
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("firefox-esr is not on PATH")
    from tests.view.firefox import launch

    with launch(program, tmp_path_factory.mktemp("firefox")) as launched:
        yield launched


@pytest.fixture
def firefox(firefox_process):
    """See firefox.py. A script error after the page has loaded fails the test."""
    yield firefox_process
    errors = firefox_process.evaluate("window.errors")
    firefox_process.visit("about:blank")
    assert not errors


@pytest.fixture
def expect(browser):
    from playwright.sync_api import expect

    return expect


@pytest.fixture
def visit(browser):
    """Opens an address. A script error or injected markup on any page fails the test."""
    pages, errors = [], []

    def open_page(url, **options):
        page = browser.new_page(**{"viewport": {"width": 1100, "height": 720}, **options})
        page.set_default_timeout(_PATIENCE_MS)
        page.on("pageerror", lambda error: errors.append(error.stack))
        pages.append(page)
        page.goto(url)
        return page

    yield open_page
    for page in pages:
        for frame in [] if page.is_closed() else page.frames:
            if frame.evaluate("window.injected || !!document.querySelector('img:not([alt])')"):
                errors.append("markup was injected")
        page.context.close()
    assert not errors


@pytest.fixture
def replay(visit, tmp_path):
    """Opens the replay of some logs from a file, with the network off."""

    def open_replay(*logs, **options):
        path = tmp_path / "replay.html"
        path.write_text(replay_page([Timeline.of(log) for log in logs]), "utf-8")
        page = visit(path.as_uri(), offline=True, **options)
        page.wait_for_selector(".figures dd")
        return page

    return open_replay


@pytest.fixture
def serve_editor(tmp_path):
    with ExitStack() as stack:
        yield (
            lambda maze=MAZE, name="maze.txt", explorers=(): (
                stack.enter_context(Editor(maze, tmp_path / name, list(explorers)).server()).url
            )
        )


@pytest.fixture
def edit(serve_editor, visit):
    def open_editor(*arguments):
        page = visit(serve_editor(*arguments))
        page.wait_for_selector("#figures dd")
        return page

    return open_editor
