import json
import shutil
from contextlib import ExitStack, contextmanager
from functools import cache

import pytest

from tests.view.samples import MAZE
from tremaux.view.editor import Editor
from tremaux.view.page import replay_page
from tremaux.view.timeline import Timeline

_PATIENCE_MS = 90_000
_VIEWPORT = {"width": 1100, "height": 720}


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


@contextmanager
def _checked(page):
    """A script error or injected markup fails the test."""
    errors = []

    def note(error):
        errors.append(error.stack)

    page.set_default_timeout(_PATIENCE_MS)
    page.on("pageerror", note)
    yield page
    page.remove_listener("pageerror", note)
    for frame in [] if page.is_closed() else page.frames:
        assert not frame.evaluate("window.injected || !!document.querySelector('img:not([alt])')")
    assert not errors


@pytest.fixture
def visit(browser):
    """Opens an address in a new page."""
    with ExitStack() as stack:

        def open_page(url, **options):
            page = browser.new_page(**{"viewport": _VIEWPORT, **options})
            stack.callback(page.context.close)
            stack.enter_context(_checked(page)).goto(url)
            return page

        yield open_page


@pytest.fixture(scope="package")
def shared_pages(browser):
    """One page for each set of options, since a new page costs more than most tests."""
    return cache(lambda options: browser.new_page(**json.loads(options)))


@pytest.fixture
def revisit(shared_pages):
    """Opens an address in a page that other tests use too. Use `visit` to leave a page changed."""
    with ExitStack() as stack:

        def open_page(url, viewport=_VIEWPORT, **options):
            page = stack.enter_context(_checked(shared_pages(json.dumps(options))))
            # Left open, an editor would go on calling a port that may soon be another test's.
            stack.callback(page.evaluate, "void (window.fetch = () => new Promise(() => {}))")
            page.set_viewport_size(viewport)
            page.mouse.move(0, 0)
            page.goto(url)
            return page

        yield open_page


@pytest.fixture
def replay(revisit, tmp_path):
    """Opens the replay of some logs from a file, with the network off."""

    def open_replay(*logs, **options):
        path = tmp_path / "replay.html"
        path.write_text(replay_page([Timeline.of(log) for log in logs]), "utf-8")
        page = revisit(path.as_uri(), offline=True, **options)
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
def edit(serve_editor, revisit):
    def open_editor(*arguments, **options):
        page = revisit(serve_editor(*arguments), **options)
        page.wait_for_selector("#legal.good, #legal.bad")
        return page

    return open_editor
