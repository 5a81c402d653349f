import io
import time
from contextlib import closing

import pytest

from benchmarks.serving import LAN_NAME
from blocksight.vision.photo import MAX_FILE_BYTES
from blocksight.webui.app import create_app, open_services
from tests.material import failure_of, grid, new_game

# Only ever written into a test client's WSGI environment.
PHONE_ADDRESS = {"REMOTE_ADDR": "192.0.2.7"}


def phone_of(app):
    app.config["SERVER_NAME"] = LAN_NAME
    phone = app.test_client()
    phone.environ_base.update(PHONE_ADDRESS)
    return phone


@pytest.fixture
def guest(app, services):
    phone = phone_of(app)
    assert phone.get(f"/join/{services.invitation()[0]}").location == "/"
    return phone


@pytest.mark.parametrize("name", ["localhost:8421", "127.0.0.1:8421", "LOCALHOST", "[::1]:8421"])
def test_the_host_gets_in_by_any_loopback_name(host, name):
    assert host.get("/api/v1/games", headers={"Host": name}).status_code == 200


@pytest.mark.parametrize("name", ["other.test", "localhost.other.test", "127.0.0.1.other.test:80"])
def test_a_foreign_host_name_is_refused(host, name):
    assert failure_of(host.get("/api/v1/games", headers={"Host": name})) == (403, "foreign-host")
    assert host.get("/", headers={"Host": name}).status_code == 403


@pytest.mark.parametrize("origin", ["http://other.test", "null", "http://localhost:81"])
def test_a_foreign_origin_is_refused(host, origin):
    response = host.post("/api/v1/games", json={"game": "duo"}, headers={"Origin": origin})
    assert failure_of(response) == (403, "foreign-origin")
    assert host.get("/api/v1/games").json["games"] == []


@pytest.mark.parametrize(
    "sign",
    [
        {"SERVER_PROTOCOL": "HTTP/1.0"},
        {"HTTP_X_FORWARDED_FOR": "127.0.0.1"},
        {"HTTP_X_FORWARDED_PROTO": "https", "HTTP_HOST": "games.test"},
        {"HTTP_FORWARDED": "for=192.0.2.7"},
        {"HTTP_X_REAL_IP": "192.0.2.7"},
        {"HTTP_VIA": "1.1 Caddy"},
    ],
)
def test_without_public_any_sign_of_a_proxy_is_refused_with_the_remedy(host, sign):
    for path in ("/", "/api/v1/backup.zip"):
        response = host.get(path, environ_overrides=sign)
        assert (response.status_code, "--public" in response.text) == (403, True)


def test_without_lan_nobody_else_gets_in(tmp_path):
    with closing(open_services(tmp_path)) as services:
        client, key = create_app(services).test_client(), services.invitation()[0]
        assert client.get("/", headers={"Host": LAN_NAME}).status_code == 403
        assert client.get(f"/join/{key}", environ_base=PHONE_ADDRESS).status_code == 401
        assert failure_of(client.get("/api/v1/invitation")) == (404, "not-found")


def test_a_phone_that_has_not_scanned_the_code_is_shut_out_of_everything(app):
    phone = phone_of(app)
    assert phone.get("/join/wrong").status_code == phone.get("/join/é").status_code == 401
    for rule in app.url_map.iter_rules():
        if rule.endpoint.split(".")[0] not in ("joining", "shared", "assets", "static"):
            path = rule.build(dict.fromkeys(rule.arguments, 1))[1]
            for method in rule.methods:
                assert phone.open(path, method=method).status_code == 401, (method, path)


def test_naming_localhost_does_not_make_a_phone_the_host(app):
    response = phone_of(app).get("/api/v1/games", headers={"Host": "localhost"})
    assert failure_of(response) == (401, "not-joined")


def test_a_guest_scores_and_corrects_but_does_not_delete_or_configure(guest):
    path = f"/api/v1/games/{new_game(guest, grid('B'))['id']}"
    assert guest.patch(path, json={"revision": 1, "title": "ours"}).status_code == 200
    for response in (
        guest.delete(path),
        guest.post(f"{path}/restore"),
        guest.patch("/api/v1/settings", json={"scoring": "basic"}),
        guest.post("/api/v1/import"),
        guest.get("/api/v1/backup.zip"),
        guest.get("/api/v1/deleted"),
        guest.delete("/api/v1/deleted/1"),
        guest.post("/api/v1/players/rename"),
        guest.get("/api/v1/invitation"),
        guest.get("/api/v1/invitation.svg"),
        guest.post("/api/v1/invitation"),
    ):
        assert failure_of(response) == (403, "host-only")
    assert guest.get(path).json["title"] == "ours"


def test_a_guest_turns_hints_off_but_not_on_and_revisions_say_who_it_was(guest, host):
    at_the_computer = {"headers": {"Host": "localhost"}}
    path = f"/api/v1/games/{new_game(guest, grid('B'))['id']}"
    assert guest.patch(path, json={"revision": 1, "hints": False}).status_code == 200
    assert failure_of(guest.patch(path, json={"revision": 2, "hints": True})) == (403, "host-only")
    assert guest.post(f"{path}/revisions/1/restore").json["hints"] is False
    assert host.patch(path, json={"revision": 3, "hints": True}, **at_the_computer).json["hints"]
    revisions = guest.get(f"{path}/revisions").json["revisions"]
    assert [each["by"] for each in revisions] == ["host", "guest", "guest", "guest"]


def test_a_new_code_shuts_out_earlier_guests(guest, host):
    assert guest.get("/").status_code == 200
    url = host.post("/api/v1/invitation", headers={"Host": "localhost"}).json["url"]
    assert guest.get("/").status_code == 401
    assert guest.get(url, follow_redirects=True).status_code == 200


def test_a_code_and_the_phones_that_it_let_in_last_a_day(guest, services, monkeypatch):
    key, now = services.invitation()[0], time.time()
    for hours, status in ((23, 200), (25, 401)):
        monkeypatch.setattr(
            "blocksight.webui.keys.time.time", lambda later=hours * 3600: now + later
        )
        assert guest.get("/").status_code == status
    assert guest.get(f"/join/{key}").status_code == 401


class Untouchable(io.RawIOBase):
    def readinto(self, buffer):
        pytest.fail("the body was read")


@pytest.mark.parametrize(
    ("method", "path", "length"),
    [
        ("POST", "/read", MAX_FILE_BYTES + 100_000),
        ("POST", "/games", MAX_FILE_BYTES + 100_000),
        ("POST", "/import", 1 << 49),
        ("PATCH", "/settings", 2_000_000),
    ],
)
def test_an_oversized_request_is_refused_unread(host, method, path, length):
    environ = {"CONTENT_LENGTH": str(length), "wsgi.input": Untouchable()}
    response = host.open(f"/api/v1{path}", method=method, environ_overrides=environ)
    assert failure_of(response) == ((507, "disk-full") if path == "/import" else (413, "too-large"))
