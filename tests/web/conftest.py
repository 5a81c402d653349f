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
from blocksight.webui.app import create_app, open_services
from blocksight.webui.certificate import tls_context
from blocksight.webui.server import WebServer
from tests.web.material import samples_of

# Generous: a busy machine must not fail a test. Speed is measured in benchmarks/server.py.
PATIENCE_MS = 30_000


@pytest.fixture
def services(tmp_path):
    with closing(open_services(tmp_path / "data", [LAN_NAME])) as opened:
        yield opened


@pytest.fixture
def app(services):
    return create_app(services)


@pytest.fixture
def host(app):
    return app.test_client()


@pytest.fixture
def sample():
    """A rendered photo of a classic board, with its true answer."""
    return samples_of("blokus")[0]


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
        page = context.new_page()

        def note(message):
            if message.type == "error" and not any(word in message.text for word in expected):
                errors.append(f"{message.text} ({message.location['url']})")

        page.on("console", note)
        page.on("pageerror", lambda error: errors.append(error.stack))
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
