"""What commit 4a81e7f wrote, with two tables in mid-game, opens whole."""

import json
import sqlite3
from contextlib import closing
from zipfile import ZipFile

import pytest

from blocksight import Club, load
from blocksight.club.store.schema import MIGRATIONS
from blocksight.webui.app import create_app, open_services
from tests.engine.blokus.follow.tabletop import OPENING, THIRD_ROUND
from tests.material import RELEASES, form
from tests.releases.comparing import assert_is_whole, size_of
from tests.stills import SIDE_BY_SIDE, still

FILES = RELEASES / "format-2"
AS_IT_WAS = {
    game["title"]: game for game in json.loads((FILES / "history.json").read_text())["games"]
}
PAIRS = "two colours each"


@pytest.fixture(params=["upgraded", "restored", "unzipped"])
def host(request, tmp_path):
    ZipFile(FILES / "backup.zip").extractall(tmp_path / "old")
    folder = tmp_path / ("old" if request.param == "upgraded" else "new")
    with closing(open_services(folder)) as services:
        client = create_app(services).test_client()
        files = {"restored": FILES / "backup.zip", "unzipped": tmp_path / "old/blocksight.sqlite"}
        if file := files.get(request.param):
            answer = client.post("/api/v1/import", data=form(file.read_bytes(), "file")).json
            assert (len(answer["imported"]), answer["already_here"]) == (5, 0)
        yield client


def test_every_game_keeps_its_board_moves_answers_photos_and_revisions(host):
    for title, was in AS_IT_WAS.items():
        game = host.get(f"/api/v1/games/{was['id']}").json
        changed = ("sides", "winners") if title == PAIRS else ()
        assert_is_whole(
            game, was, {"scoring", "sides", "winners", "finished", "legal"} - {*changed}
        )
        assert len(game["photos"]) >= (title in (PAIRS, "followed", "followed lake"))
        for photo in game["photos"]:
            assert size_of(host, photo) == (photo["width"], photo["height"])
    first = host.post(f"/api/v1/games/{AS_IT_WAS[PAIRS]['id']}/revisions/1/restore").json
    assert (first["players"], first["revision"]) == ({}, 3)
    assert [game["title"] for game in host.get("/api/v1/deleted").json["games"]] == ["deleted"]
    assert host.get("/api/v1/settings").json["scoring"] == "basic"


def test_one_name_on_two_colours_gets_its_side_and_the_photo_is_still_known(host):
    rows = {row["name"]: row for row in host.get("/api/v1/players").json["players"]}
    # The colours had -9 and -39 for Ann, and -34 and -17 for Bo.
    assert [(rows[n]["wins"], rows[n]["average"]) for n in ("Ann", "Bo")] == [(1, -24), (0, -25.5)]
    assert (rows["Cy"]["wins"], rows["O\u2019Neil"]["average"]) == (1, 20)
    again = host.post("/api/v1/games", data=form((FILES / "photo.jpg").read_bytes())).json
    assert (again["id"], again["already_here"]) == (AS_IT_WAS[PAIRS]["id"], True)


def test_a_table_goes_on_with_its_foul_standing(host):
    tables = {
        each["game"]["title"]: each["id"] for each in host.get("/api/v1/tables").json["tables"]
    }
    photo = still(*OPENING, SIDE_BY_SIDE, *THIRD_ROUND[1:3])
    answer = host.post(f"/api/v1/tables/{tables['followed']}/photos", data=form(photo)).json
    assert [event["event"] for event in answer["events"]] == ["move"]
    assert (answer["play"]["alerts"], answer["play"]["game"]["answer"]["legal"]) == ([], False)


def test_the_exports_and_the_kit_open(tmp_path):
    with Club(tmp_path) as club:
        assert len(club.restore(FILES / "game.json").ids) == 1
        assert len(club.restore(FILES / "history.json").ids) == 4
        assert {g.title: g.answer.grid for g in club.games()} == {
            title: was["position"].get("grid") for title, was in AS_IT_WAS.items()
        }
        club.restore(FILES / "backup.zip")
        assert len(club.profiles.load("ours").sets["blockness"].sets["green"].pieces) == 10
    assert load(FILES / "followed.blksgf").grid == AS_IT_WAS["followed"]["position"]["grid"]


def test_erasing_reaches_the_copy_made_before_the_upgrade_and_one_that_a_kill_left(tmp_path):
    for folder in (tmp_path, tmp_path / "tmpab12cd34"):
        ZipFile(FILES / "backup.zip").extract("blocksight.sqlite", folder)

    def holders():
        files = (file for file in tmp_path.rglob("*") if file.is_file())
        return [file.name for file in files if PAIRS.encode() in file.read_bytes()]

    with Club(tmp_path) as club:
        assert len(holders()) == 3
        club.store.games.delete(AS_IT_WAS[PAIRS]["id"])
        club.erase(AS_IT_WAS[PAIRS]["id"])
    assert holders() == []
    with closing(sqlite3.connect(tmp_path / "blocksight.sqlite.format-2.bak")) as old:
        assert old.execute("SELECT count(*) FROM games").fetchone() == (5,)


def test_no_migration_calls_the_code_of_today():
    functions = [action for step in MIGRATIONS for action in step if callable(action)]
    used = [f.__globals__.get(name) for f in functions for name in f.__code__.co_names]
    assert {each.__name__ for each in used if each} == {"json", "zlib"}
