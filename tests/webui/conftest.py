import threading
from contextlib import closing

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.serving import (
    DESKTOP,
    LAN_NAME,
    LOOPBACK,
    NO_CHROMIUM,
    PHONE,
    Served,
    find_chromium,
    launch_chromium,
)
from blocksight.club.pictures import picture_of
from blocksight.games.saved import game_from_dict
from blocksight.webui.certificate import tls_context
from blocksight.webui.server import WebServer
from tests.material import bare_table

# Generous: a busy machine must not fail a test. Speed is measured in benchmarks/server.py.
PATIENCE_MS = 30_000


@pytest.fixture(scope="session")
def tls(tmp_path_factory):
    return tls_context(tmp_path_factory.mktemp("tls") / "certificate.pem", [LAN_NAME, LOOPBACK])


@pytest.fixture
def server(app, tls):
    """The app on a real socket, on loopback only, in this process."""
    listener = WebServer(app, LOOPBACK, 0, tls)
    thread = threading.Thread(target=listener.serve, daemon=True)
    thread.start()
    yield Served(None, listener.port, "")
    listener.stop()
    thread.join(PATIENCE_MS / 1000)


@pytest.fixture(scope="package")
def playwright():
    if find_chromium() is None:
        pytest.skip(f"The browser tests did not run. {NO_CHROMIUM}")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as driver:
        yield driver


@pytest.fixture(scope="package")
def browser(playwright):
    with closing(launch_chromium(playwright)) as chromium:
        yield chromium


@pytest.fixture
def open_page(request):
    """Opens pages, each as its own device, and fails the test on any console error.

    The browser logs every failed request as one; `expected` lists words of those a test provokes.
    """
    contexts, errors = [], []

    def opener(url, device=PHONE, expected=(), browser=None, **options):
        context = (browser or request.getfixturevalue("browser")).new_context(**device, **options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(
            "addEventListener('click', (tap) => tap.isTrusted && (window.lastClick = tap), true)"
        )
        page = context.new_page()

        def note(message):
            if message.type == "error" and not any(word in message.text for word in expected):
                errors.append(f"{message.text} ({message.location['url']})")

        page.on("console", note)
        page.on("pageerror", lambda error: errors.append(error.stack or error.message))
        page.goto(url)
        return page

    yield opener
    seen = list(errors)
    for context in contexts:
        if context.browser.is_connected():
            context.close()
    assert seen == []


@pytest.fixture(params=[PHONE, DESKTOP], ids=["phone", "desktop"])
def device(request):
    return request.param


@pytest.fixture
def game_url(server, store):
    """Stores a game, with a photo if its position has corners, and gives its page's address."""

    def url_of(position, game="blokus", **more):
        position = position if isinstance(position, dict) else {"grid": position}
        pictures = [picture_of(bare_table())] if "corners" in position else []
        stored = store.games.add(
            game_from_dict({"game": game, "position": position, **more}), pictures
        )
        return f"{server.url}/games/{stored.id}"

    return url_of
