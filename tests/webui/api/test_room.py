"""Named tables, and the games that are filed under them."""

from urllib.parse import urlsplit

import pytest

from tests.engine.blokus.follow.tabletop import OPENING
from tests.material import form
from tests.stills import still


def name(host, *names):
    tables = host.put("/api/v1/room", json={"names": names}).json["tables"]
    return {table["name"]: table["id"] for table in tables}


def games_by_table(client):
    return {
        t["name"]: t["game"] and t["game"]["id"] for t in client.get("/api/v1/room").json["tables"]
    }


def test_a_table_keeps_its_card_for_as_long_as_it_keeps_its_name(host):
    first, then = name(host, "Oak", "Elm"), name(host, "Ash", "oak")
    assert then["oak"] == first["Oak"]
    assert host.get(f"/at/{first['Oak']}").status_code == 302
    assert host.get(f"/at/{first['Elm']}").status_code == 404


@pytest.mark.parametrize(
    "names", [["Oak", "oak "], [" "], [3], "Oak", [f"T{n}" for n in range(25)]]
)
def test_bad_names_change_nothing(host, names):
    name(host, "Elm")
    assert host.put("/api/v1/room", json={"names": names}).status_code == 400
    assert [*games_by_table(host)] == ["Elm"]


def test_a_phone_files_photos_and_followed_games_under_the_card_it_scanned(host):
    tables = name(host, "Oak", "Elm")
    host.get(f"/at/{tables['Elm']}")
    photo = host.post("/api/v1/games", data=form(still(*OPENING))).json
    assert (photo["place"], games_by_table(host)) == ("Elm", {"Oak": None, "Elm": photo["id"]})
    followed = host.post(f"/api/v1/tables/{tables['Elm']}/photos", data=form(still())).json["play"][
        "game"
    ]
    assert (followed["place"], games_by_table(host)["Elm"]) == ("Elm", followed["id"])
    host.post("/leave-table")
    assert host.post("/api/v1/games", data=form(still(*OPENING[:4]))).json["place"] == ""


def test_a_guest_finds_the_table_free_of_an_earlier_evenings_game(app, host):
    table = name(host, "Oak")["Oak"]
    earlier = host.post(f"/api/v1/tables/{table}/photos", data=form(still(*OPENING))).json["play"][
        "game"
    ]
    link = urlsplit(host.post("/api/v1/invitation").json["url"])
    guest, base_url = app.test_client(), f"http://{link.netloc}"
    for path in (link.path, f"/at/{table}"):
        guest.get(path, base_url=base_url)
    assert guest.get(f"/api/v1/tables/{table}", base_url=base_url).json["play"] is None
    assert guest.get("/api/v1/room", base_url=base_url).json["tables"][0]["game"] is None
    assert host.get(f"/api/v1/games/{earlier['id']}").status_code == 200
