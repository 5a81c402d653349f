"""The files in deploy/, with real proxies on loopback and a browser that trusts the site."""

import base64
import hashlib
import re
import ssl
from contextlib import closing
from http.client import HTTPSConnection

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from playwright.sync_api import expect

from benchmarks.proxies import PROXIES, deployed, find_proxy, free_port, proxying
from benchmarks.serving import LOOPBACK, launch_chromium
from tests.engine.blokus.follow.tabletop import OPENING, THIRD_ROUND
from tests.stills import cells_of, still
from tests.webui.pages.browsing import (
    as_file,
    button,
    choose,
    fits_the_width,
    press,
    score_of,
    serious_findings,
    shown,
)

CAMERA_RATE = 30
# Chromium on Linux has no share sheet, so this stands in for it.
SPIES = """
  navigator.share = async (data) => { window.sent = data.url; };
  const request = WakeLock.prototype.request;
  WakeLock.prototype.request = async function (kind) {
    return (window.lock = await request.call(this, kind));
  };
"""


def needing(name):
    return pytest.param(
        name, marks=pytest.mark.skipif(not find_proxy(name), reason=f"needs {name} installed")
    )


def trusting(site):
    key = x509.load_pem_x509_certificate(site.certificate.read_bytes()).public_key()
    digest = hashlib.sha256(key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo))
    return f"--ignore-certificate-errors-spki-list={base64.b64encode(digest.digest()).decode()}"


def fetch(site, path, **headers):
    trust = ssl.create_default_context(cafile=site.certificate)
    with closing(HTTPSConnection(LOOPBACK, site.port, timeout=30, context=trust)) as link:
        link.request("GET", path, headers={"Host": site.url.removeprefix("https://"), **headers})
        response = link.getresponse()
        return response.status, response.read().decode()


def score_a_photo(page, sample):
    choose(page, as_file(sample.data))
    blue = sample.truth["colours"]["blue"]["score"]
    expect(score_of(page, "blue")).to_have_text(shown(blue))


@pytest.mark.parametrize("proxy", [*map(needing, PROXIES)])
def test_a_stranger_scores_a_photo_and_follows_a_move(
    proxy, open_page, playwright, sample, tmp_path
):
    # The fake camera loops, so a slow machine that misses the opening meets it again.
    film, scenes = tmp_path / "game.mjpeg", [(OPENING, 4), ((*OPENING, THIRD_ROUND[0]), 10)]
    film.write_bytes(b"".join(still(*laid) * seconds * CAMERA_RATE for laid, seconds in scenes))
    camera = ("--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream")
    camera += (f"--use-file-for-fake-video-capture={film}",)
    with (
        deployed(proxy, tmp_path) as (site, server),
        closing(launch_chromium(playwright, [*camera, trusting(site)])) as browser,
    ):
        page = open_page(site.url, browser=browser)
        page.add_init_script(SPIES)
        score_a_photo(page, sample)
        expect(page.locator("#game")).to_contain_text("Kept in your private club")
        page.goto(f"{site.url}/live")
        press(page, "Watch with this camera")
        expect(page.locator("h1")).to_contain_text("Blue to move")
        expect(page.locator("h1")).to_contain_text("Yellow to move")
        assert page.evaluate("window.lock?.released") is False
        table = page.evaluate("async () => (await fetch('/api/v1/tables')).json()")["tables"][0]
        game = page.evaluate(
            f"async () => (await fetch('/api/v1/games/{table['game']['id']}')).json()"
        )
        assert game["record"]["moves"][-1]["cells"] == cells_of(THIRD_ROUND[0])
        page.close()

        # The proxy says who sent a request, whatever the request itself claims.
        guesses = (
            fetch(site, "/join/BBBBBBBB", **{"X-Forwarded-For": f"192.0.2.{n}"})[0]
            for n in range(31)
        )
        assert list(guesses) == [401] * 30 + [429]
        path = re.search(r"/host/\w+", server.welcome)[0]
        assert fetch(site, path)[0] == 302
        server.process.kill()
        server.process.wait()
        assert fetch(site, path)[0] == 502
    assert path not in site.log.read_text()


@pytest.mark.parametrize("proxy", [needing("nginx")])
def test_a_host_invites_shares_moves_to_another_device_and_erases(
    proxy, open_page, playwright, sample, tmp_path
):
    with (
        deployed(proxy, tmp_path) as (site, _),
        closing(launch_chromium(playwright, [trusting(site)])) as browser,
    ):
        host = open_page(site.url, browser=browser)
        host.add_init_script(SPIES)
        score_a_photo(host, sample)
        report = host.context.new_cdp_session(host).send("Page.getInstallabilityErrors")
        assert {each["errorId"] for each in report["installabilityErrors"]} <= {"in-incognito"}
        press(host, "Share", "Make a link", "Send the link")
        reader = open_page(host.evaluate("window.sent"), browser=browser, expected=["401", "404"])
        expect(reader.locator("h1")).to_contain_text("Winner")
        assert reader.get_by_alt_text("The board").evaluate("board => board.naturalWidth") > 0
        assert serious_findings(reader) == []
        press(host, "End the link")
        expect(button(host, "Make a link")).to_be_visible()
        assert reader.reload().status == 404

        press(host, "Close")
        host.get_by_role("link", name="Save its link").click()
        code = host.locator(".code").inner_text()
        press(host, "Show the link")
        link = host.get_by_role("textbox", name="Your host's link").input_value()
        assert fits_the_width(host) and serious_findings(host) == []
        for typed, seen in ((code, "You are a guest"), (link, "Invite the table")):
            reader.goto(f"{site.url}/join")
            reader.get_by_label("Code").fill(typed)
            press(reader, "Join")
            expect(reader.locator("main")).to_contain_text(seen)

        press(host, "Close", "Erase this club", "Erase everything")
        expect(host.locator("main")).to_contain_text("Your club is erased")
        assert reader.reload().status == 401


BARE_NGINX = {f"{line} ": "# " for line in ("proxy_http_version", "proxy_set_header")}


@pytest.mark.parametrize("proxy", [*map(needing, PROXIES)])
def test_a_proxy_in_front_of_a_laptops_server_gets_nothing_but_the_remedy(proxy, server, tmp_path):
    changes = BARE_NGINX if proxy == "nginx" else {}
    with proxying(proxy, tmp_path, free_port(), server.port, changes) as site:
        for path in ("/", "/api/v1/backup.zip"):
            status, text = fetch(site, path)
            assert (status, "--public" in text) == (403, True)
