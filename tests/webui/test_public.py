"""Clubs on a public server: founding, joining, sharing, erasing, and the limits."""

import html
import re
import sqlite3
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from blocksight.engine.blokus import CLASSIC, Position
from blocksight.engine.blokus.record import Record
from blocksight.engine.options import Options
from blocksight.export.formats import content_of
from blocksight.games import game_named
from blocksight.model.game import Game
from blocksight.webui import access, rates
from blocksight.webui.services import EXTENSION
from tests.material import (
    AWKWARD_NAMES,
    TIE,
    bare_table,
    failure_of,
    finished_grid,
    finished_moves,
    form,
    grid,
    new_game,
)
from tests.webui.public import NAME, SITE, founder, guest_of, phone, public_app, titles


@pytest.fixture
def app(tmp_path):
    with public_app(tmp_path) as opened:
        yield opened


def club_folders(folder):
    return list(folder.glob("clubs/[0-9a-f]*"))


def test_a_strangers_first_photo_founds_a_club_that_its_link_opens_after_a_restart(
    tmp_path, sample
):
    with public_app(tmp_path) as app:
        stranger = phone(app)
        assert titles(stranger) == club_folders(tmp_path) == []
        saved = stranger.post("/api/v1/games", data=form(sample.data, title="first"))
        assert saved.json["answer"]["grid"] == sample.truth["grid"]
        assert all(word in saved.headers["Set-Cookie"] for word in ("Secure", "HttpOnly", "Lax"))
        link = stranger.get("/api/v1/club").json["host_url"]
        assert link.startswith(f"{SITE}/host/") and titles(phone(app)) == []
    with public_app(tmp_path) as app:
        tablet = phone(app)
        assert (tablet.get(link).location, titles(tablet)) == ("/", ["first"])


def test_on_a_public_server_loopback_is_nobody_and_without_clubs_nobody_founds(tmp_path):
    with public_app(tmp_path, most_clubs=0) as app:
        client = app.test_client()
        for host in ("127.0.0.1:8421", "localhost", NAME):
            for method, path in (("GET", "/backup.zip"), ("GET", "/games"), ("POST", "/tables")):
                response = client.open(f"/api/v1{path}", method=method, headers={"Host": host})
                assert failure_of(response) == (401, "not-joined")
        assert 'name="code"' in client.get("/").text
        assert client.get("/", headers={"Host": "other.test"}).status_code == 403
        assert client.post("/leave", headers={"Origin": f"http://{NAME}"}).status_code == 403
        assert client.post("/leave", headers={"Origin": SITE}).status_code == 302


def test_only_a_club_with_a_game_keeps_its_place_on_a_full_server(tmp_path):
    with public_app(tmp_path, most_clubs=1) as app:
        clumsy = phone(app)
        assert clumsy.post("/api/v1/games", data=form(b"")).status_code == 400
        assert club_folders(tmp_path) == []
        held = clumsy.post("/api/v1/games", data=form(bare_table())).json["photo"]
        assert clumsy.get(f"/api/v1/photos/{held['id']}.jpg").status_code == 200
        host = phone(app)
        assert host.post("/api/v1/tables").status_code == 201
        assert clumsy.get("/api/v1/games").status_code == 401
        new_game(host, grid("B"), title="ours")
        assert failure_of(phone(app).post("/api/v1/tables")) == (507, "server-full")
        assert (titles(host), len(club_folders(tmp_path))) == (["ours"], 1)


def test_a_guest_joins_by_the_typed_code_and_goes_on_to_the_page_they_wanted(app):
    host, earlier = founder(app, title="earlier")
    code, guest = host.get("/api/v1/invitation").json["code"], phone(app)
    game = new_game(host, grid("B"), title="tonight")
    door = guest.get(f"/games/{game['id']}")
    typed = {"code": f" {code.lower()}", "then": re.search(r'"then" value="(.*?)"', door.text)[1]}
    assert guest.get("/join", query_string=typed).location == f"/games/{game['id']}"
    assert "since the host made the code" in guest.get(f"/games/{earlier['id']}").text
    assert titles(guest) == ["tonight"]
    for elsewhere in ("//other.test", "/\\other.test", "https://other.test"):
        joined = guest.get("/join", query_string={"code": code, "then": elsewhere})
        assert joined.location == "/"


def test_guessing_codes_is_limited_for_each_network_but_the_qr_code_still_works(app):
    invitation = founder(app)[0].get("/api/v1/invitation").json
    right = {"code": invitation["code"]}
    for _ in range(35):
        assert phone(app, "2001:db8::1").get("/join", query_string=right).status_code == 302
    guesses = [phone(app, f"2001:db8::{n}").get("/join/BBBBBBBB").status_code for n in range(31)]
    assert guesses == [401] * 30 + [429]
    refused = phone(app, "192.0.2.9, 2001:db8::99").get("/join", query_string=right)
    assert (refused.status_code, int(refused.headers["Retry-After"]) > 60) == (429, True)
    assert phone(app, "2001:db8::1").get(invitation["url"]).status_code == 302
    assert phone(app).get("/join", query_string=right).status_code == 302


def test_a_host_who_visits_another_club_keeps_their_own(app):
    (host, _), (friend, _) = founder(app, title="mine"), founder(app, title="theirs")
    host.get(host.get("/api/v1/invitation").json["url"])
    assert titles(host) == ["mine"]
    host.get(friend.get("/api/v1/invitation").json["url"])
    new_game(host, grid("B"), title="together")
    assert (titles(host), titles(friend)) == (["together"], ["together", "theirs"])
    host.post("/leave")
    own, theirs = (each.get("/api/v1/club").json["host_url"] for each in (host, friend))
    assert own in host.get(theirs).text and titles(host) == ["mine"]
    host.post(theirs)
    assert "theirs" in titles(host)


def test_a_guest_whose_code_was_replaced_is_told_so_and_founds_nothing(app, tmp_path):
    guest = guest_of(host := founder(app)[0])
    host.post("/api/v1/invitation")
    refused = guest.post("/api/v1/games", json={"game": "duo"})
    assert "has ended" in refused.json["error"]["message"] and len(club_folders(tmp_path)) == 1
    guest.post("/leave")
    assert guest.post("/api/v1/games", json={"game": "duo"}).status_code == 201


def test_a_new_hosts_link_shuts_out_the_other_devices(app):
    host, tablet = founder(app, title="mine")[0], phone(app)
    old = host.get("/api/v1/club").json["host_url"]
    tablet.get("/join", query_string={"code": f"Our club: {old}."}, follow_redirects=True)
    assert titles(tablet) == ["mine"]
    assert host.post("/api/v1/club/link").json["host_url"] != old
    assert tablet.get("/").status_code == tablet.get(old).status_code == 401
    assert titles(host) == ["mine"]


def test_a_share_link_shows_one_result_and_the_photo_only_if_asked(app, sample):
    host, reader = founder(app, title="private")[0], phone(app)
    game = host.post("/api/v1/games", data=form(sample.data)).json
    path = f"/api/v1/games/{game['id']}"
    host.patch(path, json={"revision": 1, "players": AWKWARD_NAMES})
    url = host.post(f"{path}/share").json["url"]
    page = reader.get(url)
    assert "Set-Cookie" not in page.headers and "<b>x" not in page.text
    shown = re.findall(r"<strong>(-?\d+)</strong>", page.text)
    truth = sorted((each["score"] for each in sample.truth["colours"].values()), reverse=True)
    assert [*map(int, shown)] == truth and "&lt;b&gt;x" in page.text
    picture = reader.get(re.search(r'og:image" content="(https[^"]+)', page.text)[1])
    assert picture.data == host.get(f"{path}/export.png").data
    assert reader.get(f"{url}/photo.jpg").status_code == 404
    assert host.post(f"{path}/share", json={"photo": True}).json["url"] == url
    assert reader.get(f"{url}/photo.jpg").mimetype == "image/jpeg"
    for end, undo in ((path, f"{path}/restore"), (f"{path}/share", f"{path}/share")):
        assert reader.get(url).status_code == 200
        host.delete(end)
        for part in ("", "/board.png", "/photo.jpg"):
            assert reader.get(url + part).status_code == 404
        assert host.post(undo).status_code == 200
    assert reader.get(url).status_code == 404


def test_a_share_page_says_when_the_score_is_not_that_of_the_board_drawn(app):
    host = phone(app)
    lake = {"game": "blockness", "position": TIE, "options": {"left_over": {"green": 1}}}
    game = host.post("/api/v1/games", json=lake).json
    [advice] = [each for each in game["answer"]["advice"] if each["code"] == "not-as-drawn"]
    url = host.post(f"/api/v1/games/{game['id']}/share").json["url"]
    assert advice["message"] in html.unescape(phone(app).get(url).text)


def test_a_backup_holds_no_key_and_founds_the_club_again_once_it_is_erased(app, tmp_path):
    host, game = founder(app, title="Our-only-game")
    guest = guest_of(host)
    links = [
        host.get("/api/v1/club").json["host_url"],
        host.get("/api/v1/invitation").json["url"],
        host.post(f"/api/v1/games/{game['id']}/share").json["url"],
    ]
    backup = host.get("/api/v1/backup.zip").data
    assert not any(link[-32:].encode() in backup for link in links)
    host.get(links[1])
    assert host.delete("/api/v1/club").status_code == 204
    assert [phone(app).get(link).status_code for link in links] == [401, 401, 404]
    assert guest.get("/").status_code == 401
    files = [file for file in tmp_path.rglob("*") if file.is_file()]
    assert not any(b"Our-only-game" in file.read_bytes() for file in files)
    assert host.post("/api/v1/import", data=form(backup, "file")).status_code == 200
    assert titles(host) == ["Our-only-game"]


def test_the_data_folders_own_club_is_not_erased_over_the_web(app):
    host = phone(app)
    host.get(f"/host/{app.extensions[EXTENSION].clubs.keys('').host_key()}")
    assert failure_of(host.delete("/api/v1/club")) == (400, "own-club")


def test_a_full_club_is_told_so_and_others_go_on(tmp_path, sample):
    with public_app(tmp_path, club_bytes=150_000) as app:
        host, _ = founder(app, title="kept")
        assert failure_of(host.post("/api/v1/games", data=form(sample.data))) == (507, "club-full")
        huge = host.post("/api/v1/import", data=form(bytes(2_000_000), "file"))
        assert failure_of(huge) == (507, "club-full")
        room = host.get("/api/v1/club").json
        assert 0 < room["bytes"] <= room["max_bytes"] == 150_000 and titles(host) == ["kept"]
        founder(app)


def test_a_club_that_is_full_to_the_last_page_can_still_make_room(tmp_path):
    record = Record(Position.empty(CLASSIC)).with_moves(finished_moves())
    long_game = content_of(Game(game_named("blokus"), record, Options()), "json")
    with public_app(tmp_path) as app:
        host = phone(app)
        [game_id] = host.post("/api/v1/import", data=form(long_game, "file")).json["imported"]
        with closing(sqlite3.connect(club_folders(tmp_path)[0] / "blocksight.sqlite")) as sql:
            sql.execute("VACUUM")
        link, used = (host.get("/api/v1/club").json[key] for key in ("host_url", "bytes"))
    with public_app(tmp_path, club_bytes=used) as app:
        host = phone(app)
        host.get(link)
        assert host.delete(f"/api/v1/games/{game_id}").status_code == 204
        assert host.delete(f"/api/v1/deleted/{game_id}").status_code == 204
        new_game(host, grid("B"))


@pytest.mark.skipif(sys.platform != "linux", reason="counts the open files in /proc")
def test_a_class_behind_one_address_founds_its_clubs_and_few_stay_open(tmp_path, monkeypatch):
    monkeypatch.setattr("blocksight.webui.clubs.MOST_OPEN", 4)
    with public_app(tmp_path, most_clubs=30) as app:
        hosts = [founder(app, title=str(number))[0] for number in range(30)]
        assert [titles(host) for host in hosts] == [[str(number)] for number in range(30)]
        assert all(host.get("/api/v1/players").status_code == 200 for host in hosts)
        files = [link.resolve() for link in Path("/proc/self/fd").iterdir()]
        assert sum(tmp_path / "clubs" in file.parents for file in files) == 4


@pytest.mark.parametrize("name", ["NEW_CLUBS", "UPLOADS"])
def test_an_address_past_its_rate_is_told_when_to_come_back(app, monkeypatch, name):
    monkeypatch.setattr(access, name, getattr(rates, name)._replace(most="2 per hour"))
    game = {"game": "blokus", "position": {"grid": finished_grid()}}
    replies = [phone(app).post("/api/v1/games", json=game) for _ in range(3)]
    assert [reply.status_code for reply in replies] == [201, 201, 429]
    assert "in 60 minutes" in replies[2].json["error"]["message"]
    assert phone(app, "192.0.2.8").post("/api/v1/games", json=game).status_code == 201


def test_an_address_has_only_so_many_uploads_under_way(app):
    with ExitStack() as stalled:
        for _ in range(rates.UPLOADS_AT_ONCE):
            stalled.enter_context(app.extensions[EXTENSION].rates.under_way("192.0.2.7"))
        assert failure_of(phone(app).post("/api/v1/read", data=form(b""))) == (429, "rate-limited")
        assert phone(app, "192.0.2.8").post("/api/v1/read", data=form(b"")).status_code == 400
    assert phone(app).post("/api/v1/read", data=form(b"")).status_code == 400


def test_live_tables_are_limited_for_a_club_and_for_the_server(app, monkeypatch):
    monkeypatch.setattr(rates, "LIVE_TABLES_OF_A_CLUB", 1)
    monkeypatch.setattr(rates, "LIVE_TABLES", 2)
    first, second, third = (phone(app) for _ in range(3))
    tables = [
        (host, host.post("/api/v1/tables").location) for host in (first, first, second, third)
    ]

    def frames(tables):
        return [h.post(f"{path}/frames", data=form(bare_table())).status_code for h, path in tables]

    assert frames(tables) == frames(tables) == [200, 429, 200, 429]
    later = time.monotonic() + rates.LIVE_SECONDS
    monkeypatch.setattr(rates, "monotonic", lambda: later)
    assert frames(tables[::-1]) == [200, 200, 429, 429]


def test_a_failure_is_logged_without_the_key_in_its_path(app, monkeypatch, caplog):
    link = founder(app)[0].get("/api/v1/club").json["host_url"]
    monkeypatch.setattr("blocksight.webui.joining.set_key", None)
    assert phone(app).get(link).status_code == 500
    assert "/host/<key>" in caplog.text and link[-32:] not in caplog.text
