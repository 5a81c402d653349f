"""What commit 690a41b wrote, with two tables in mid-game, opens whole."""

import json
import shutil
from contextlib import closing

import pytest

from blocksight import load
from blocksight.webui.app import create_app, open_services
from tests.engine.blokus.follow.tabletop import OPENING, THIRD_ROUND
from tests.material import RELEASES, form
from tests.releases.comparing import assert_is_whole, size_of
from tests.stills import SIDE_BY_SIDE, still

FILES = RELEASES / "format-1"
AS_IT_WAS = {
    game["title"]: game for game in json.loads((FILES / "history.json").read_text())["games"]
}


@pytest.fixture
def services(tmp_path):
    shutil.copy(FILES / "blocksight.sqlite", tmp_path)
    with closing(open_services(tmp_path)) as opened:
        yield opened


@pytest.mark.parametrize("title", AS_IT_WAS)
def test_a_stored_game_keeps_its_board_moves_result_and_photo(host, title):
    game = host.get(f"/api/v1/games/{AS_IT_WAS[title]['id']}").json
    assert_is_whole(game, AS_IT_WAS[title])
    assert len(game["photos"]) == (title != "imported")
    for photo in game["photos"]:
        assert size_of(host, photo) == (photo["width"], photo["height"])


def test_settings_standings_and_a_deleted_game_are_still_there(host):
    assert host.get("/api/v1/settings").json["scoring"] == "basic"
    assert {player["name"] for player in host.get("/api/v1/players").json["players"]} == {
        "Ann",
        "Cy",
        "Zoë",
        "Bo",
    }
    assert [game["title"] for game in host.get("/api/v1/deleted").json["games"]] == ["deleted"]


def test_a_table_goes_on_with_its_foul_standing(host):
    tables = {
        table["game"]["title"]: table["id"] for table in host.get("/api/v1/tables").json["tables"]
    }
    photo = still(*OPENING, SIDE_BY_SIDE, *THIRD_ROUND[1:3])
    answer = host.post(f"/api/v1/tables/{tables['followed']}/photos", data=form(photo)).json
    assert [event["event"] for event in answer["events"]] == ["move"]
    assert (answer["play"]["alerts"], answer["play"]["game"]["answer"]["legal"]) == ([], False)

    lake = host.get(f"/api/v1/games/{AS_IT_WAS['followed lake']['id']}").json
    same_photo = host.get(f"/api/v1/photos/{lake['photos'][0]['id']}.jpg").data
    answer = host.post(
        f"/api/v1/tables/{tables['followed lake']}/photos", data=form(same_photo)
    ).json
    assert (answer["events"], len(answer["play"]["log"])) == ([], 4)


@pytest.mark.parametrize("name", ["history.json", "stopped.json", "followed-lake.json"])
def test_a_json_export_imports(tmp_path, name):
    with closing(open_services(tmp_path / "new")) as services:
        client = create_app(services).test_client()
        ids = client.post("/api/v1/import", data=form((FILES / name).read_bytes(), "file")).json[
            "imported"
        ]
        assert len(ids) == (4 if name == "history.json" else 1)
        for game in (client.get(f"/api/v1/games/{each}").json for each in ids):
            assert_is_whole(game, AS_IT_WAS[game["title"]])
            assert len(game["photos"]) == (name != "history.json")


@pytest.mark.parametrize("title", ["followed", "imported"])
def test_a_record_opens(title):
    game = load(FILES / f"{title}.blksgf").played
    assert (game.record.position.rows(), game.players) == (
        AS_IT_WAS[title]["position"]["grid"],
        AS_IT_WAS[title]["players"],
    )
