"""Flask's whole URL map, walked in every role against one club's games, photos and tables."""

import io
import zipfile
from dataclasses import dataclass

import pytest

from blocksight.calibration.profile import Profile
from blocksight.club.pictures import picture_of
from blocksight.webui.access import GUEST_COOKIE, HOST_COOKIE
from blocksight.webui.services import EXTENSION
from tests.material import bare_table, finished_grid, form, game_of
from tests.webui.public import founder, public_app

# A route that is in neither set must refuse a stranger.
OPEN_TO_ANYONE = {
    *("static", "assets.file", "shared.result", "shared.board", "shared.photo"),
    *("joining.join_by_code", "joining.join", "joining.host"),
    "joining.leave",
}
OPEN_TO_STRANGERS = {
    *("pages.home", "pages.sample", "pages.lobby", "pages.standings", "pages.names"),
    *("pages.history", "pages.settings", "rules.rules", "reading.read", "games.preview_new"),
    *("history.games", "players.standings", "players.standings_csv", "tables.latest"),
    *("settings.fetch", "games.create", "tables.create", "transfer.import_file"),
    *("transfer.export_json", "transfer.export_csv"),
}
# All that a guest may do, beyond looking, without naming a game or table of their own evening.
GUESTS_MAY_SEND = {
    *("games.create", "games.preview_new", "tables.create", "reading.read", "room_pages.get_up"),
    *("blockness.read_lake", "blockness.read_segments", "blockness.sort_into_levels"),
}
TITLE, PLAYER, PROFILE = "Title-of-ours", "Player-of-ours", "Profile-of-ours"
OF_A_CLUB = {"game_id", "photo_id", "table_id"}


@dataclass
class Target:
    """A club with one of everything."""

    club: object
    keys: object
    values: dict
    private: list
    """What its guests must not see either."""

    def contents(self):
        with self.club.store.database.reading() as sql:
            rows = list(sql.iterdump())
        return rows, {file: file.read_bytes() for file in self.club.folder.rglob("*.json")}


def new_keys(app):
    key = founder(app)[0].get_cookie(HOST_COOKIE, domain=app.config["SERVER_NAME"]).value
    return app.extensions[EXTENSION].clubs.keys_for(key)


@pytest.fixture
def app(tmp_path):
    with public_app(tmp_path, most_clubs=50) as opened:
        yield opened


@pytest.fixture
def target(app):
    keys = new_keys(app)
    club, picture = app.extensions[EXTENSION].clubs.get(keys.club_id), picture_of(bare_table())
    players = {"blue": PLAYER, "yellow": "B", "red": "C", "green": "D"}
    stored = club.store.games.add(game_of(finished_grid(), title=TITLE, players=players), [picture])
    table = club.store.tables.add()
    club.store.tables.seat(table.id, stored.id)
    club.save_profile(Profile(PROFILE))
    values = {
        "game_id": stored.id,
        "photo_id": stored.photos[0].id,
        "table_id": table.id,
        "name": PROFILE,
    }
    values |= {
        "number": 1,
        "place": 0,
        "extension": "json",
        "part": "lens",
        "key": f"{keys.club_id}{0:032}",
    }
    values |= {"edition": "1", "path": "logo.svg", "filename": "logo.svg"}
    private = [TITLE.encode(), keys.host_key().encode(), picture.jpeg, picture.thumbnail]
    return Target(club, keys, values, private)


def walk(app, target, cookie):
    """Each route's rule, method, response and content. `cookie` is asked before every request."""
    client, values = app.test_client(use_cookies=False), target.values
    for rule in sorted(app.url_map.iter_rules(), key=lambda rule: rule.endpoint == "club.erase"):
        path = rule.build({name: values[name] for name in rule.arguments})[1]
        for method in sorted(rule.methods - {"HEAD", "OPTIONS"}):
            body = {
                "games.create": {"json": {"game": "blokus", "photo": values["photo_id"]}},
                "games.change": {"json": {"revision": 1, "title": "changed"}},
                "views.reread": {"json": {"revision": 1}},
                "views.add_photo": {"data": form(bare_table(), revision="1")},
                "tables.add_frame": {"data": form(bare_table())},
                "tables.add_photo": {"data": form(bare_table())},
                "blokus.corrections": {"json": {"game": values["game_id"]}},
                "players.rename_player": {"json": {"from": PLAYER, "to": "changed"}},
                "settings.change": {"json": {"scoring": "basic"}},
            }.get(rule.endpoint, {})
            headers = {"Cookie": cookie()}
            response = client.open(f"{path}?revision=1", method=method, headers=headers, **body)
            assert response.status_code < 500, (method, path)
            content = response.data
            if response.mimetype == "application/zip":
                archive = zipfile.ZipFile(io.BytesIO(content))
                content += b"".join(map(archive.read, archive.namelist()))
            yield rule, method, response, content


def as_host(keys):
    return lambda: f"{HOST_COOKIE}={keys.host_key()}"


def as_guest(keys):
    return lambda: f"{GUEST_COOKIE}={keys.invitation().key}"


def test_every_route_says_who_may_use_it(app):
    assert [name for name, view in app.view_functions.items() if "audience" not in vars(view)] == []


def test_a_route_that_does_not_say_is_the_hosts_alone(tmp_path):
    with public_app(tmp_path) as app:
        app.add_url_rule("/forgotten", "forgotten", lambda: "")
        keys, client = new_keys(app), app.test_client(use_cookies=False)
        cookies = (as_host(keys)(), as_guest(keys)(), "")
        found = [client.get("/forgotten", headers={"Cookie": c}).status_code for c in cookies]
        assert found == [200, 403, 401]


def test_the_walk_finds_everything_for_the_clubs_own_host(app, target):
    """Or the other walks would prove nothing."""
    client, seen = app.test_client(use_cookies=False), b""
    for rule in app.url_map.iter_rules():
        if "GET" in rule.methods and not rule.endpoint.startswith("study."):
            path = rule.build({name: target.values[name] for name in rule.arguments})[1]
            seen += client.get(path, headers={"Cookie": as_host(target.keys)()}).data
    assert all(each in seen for each in [*target.private, PLAYER.encode(), PROFILE.encode()])


@pytest.mark.parametrize(
    "role", ["stranger", "reader", "ended guest", "other host", "other guest", "server's host"]
)
def test_nothing_crosses_from_one_club_to_anyone_outside_it(app, target, role):
    ended = as_guest(target.keys)()
    target.keys.invitation(renew=True)
    share = app.test_client(use_cookies=False).post(
        f"/api/v1/games/{target.values['game_id']}/share",
        headers={"Cookie": as_host(target.keys)()},
    )
    share_key, other = share.json["url"].rpartition("/")[2], new_keys(app)
    cookie = {
        "stranger": lambda: "",
        "reader": lambda: f"{HOST_COOKIE}={share_key}; {GUEST_COOKIE}={share_key}",
        "ended guest": lambda: ended,
        "other host": as_host(other),
        "other guest": as_guest(other),
        "server's host": as_host(app.extensions[EXTENSION].clubs.keys("")),
    }[role]
    before, let_in = target.contents(), set()
    secrets = [*target.private, target.keys.invitation().key.encode(), share_key.encode()]
    for rule, method, response, content in walk(app, target, cookie):
        assert not any(each in content for each in secrets), (method, rule)
        # A refusal may repeat a name that the request gave.
        if response.status_code < 400:
            assert PLAYER.encode() not in content and PROFILE.encode() not in content, rule
            assert not OF_A_CLUB & rule.arguments, (method, rule)
        if response.status_code != 401:
            let_in.add(rule.endpoint)
    assert target.contents() == before
    if role == "stranger":
        assert let_in - OPEN_TO_ANYONE == OPEN_TO_STRANGERS
    elif role in ("reader", "ended guest"):
        assert let_in <= OPEN_TO_ANYONE
    else:
        assert let_in | OPEN_TO_ANYONE == set(app.view_functions)


def test_a_guest_neither_sees_nor_changes_what_came_before_the_code(app, target):
    target.keys.invitation()
    rows, files = target.contents()
    for rule, method, response, content in walk(app, target, as_guest(target.keys)):
        assert not any(each in content for each in target.private), (method, rule)
        if OF_A_CLUB & rule.arguments:
            assert response.status_code in (403, 404), (method, rule)
        elif method != "GET" and rule.endpoint not in GUESTS_MAY_SEND | OPEN_TO_ANYONE:
            assert response.status_code == 403, (method, rule)
    rows_after, files_after = target.contents()
    assert set(rows) <= set(rows_after) and files == files_after
