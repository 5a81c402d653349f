import csv
import io
import json
from contextlib import closing
from zipfile import ZipFile

import pytest

from blocksight import load
from blocksight.calibration.profile import Profile
from blocksight.cli import main
from blocksight.club.pictures import picture_of
from blocksight.engine.blockness import default_kit
from blocksight.engine.blokus import DUO, Position
from blocksight.engine.blokus.record import Record
from blocksight.export.formats import content_of
from blocksight.games import game_named
from blocksight.model.game import Game
from blocksight.webui.app import create_app, open_services
from tests.material import (
    AWKWARD_NAMES,
    bare_table,
    failure_of,
    finished_grid,
    finished_moves,
    form,
    game_of,
    grid,
    new_game,
)
from tests.stills import still

KEPT = ("id", "game", "title", "played_at", "players", "options", "position", "record", "answer")


@pytest.fixture
def elsewhere(tmp_path):
    with closing(open_services(tmp_path / "elsewhere")) as services:
        yield create_app(services).test_client()


def exported(client, game_id, extension):
    return client.get(f"/api/v1/games/{game_id}/export.{extension}").data


def send(client, data):
    return client.post("/api/v1/import", data=form(data, "file"))


def imported(client, data):
    return [client.get(f"/api/v1/games/{id_}").json for id_ in send(client, data).json["imported"]]


def test_a_game_moves_to_another_computer_with_its_photo(host, services, elsewhere):
    saved = services.club.store.games.add(
        game_of(finished_grid(), players=AWKWARD_NAMES), [picture_of(bare_table())]
    )
    original = host.get(f"/api/v1/games/{saved.id}").json
    (copy,) = imported(elsewhere, exported(host, saved.id, "json"))
    assert [copy[key] for key in KEPT] == [original[key] for key in KEPT]
    assert [(photo["width"], photo["height"]) for photo in copy["photos"]] == [(800, 600)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_history_is_imported_once_however_often_it_is_sent(host, elsewhere, encoding):
    new_game(
        host, finished_grid(), players=AWKWARD_NAMES, options={"sides": "blue+red,yellow+green"}
    )
    new_game(host, finished_grid(2, DUO), "duo", title="Travel")
    history = host.get("/api/v1/export.json").text.replace("\n", "\r\n").encode(encoding)
    assert len(imported(elsewhere, history)) == 2
    assert send(elsewhere, history).json == {"schema": 1, "imported": [], "already_here": 2}
    for path in ("/api/v1/games", "/api/v1/players"):
        assert elsewhere.get(path).json == host.get(path).json


def test_check_reads_an_exported_game(host, tmp_path, capsys):
    game = new_game(host, finished_grid(), options={"sides": "blue+red,yellow+green"})
    (tmp_path / "game.json").write_bytes(exported(host, game["id"], "json"))
    assert main(["check", str(tmp_path / "game.json"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["sides"] == game["answer"]["sides"]


def test_saved_answers_import_one_game_a_line(host, elsewhere):
    answers = [new_game(host, finished_grid(seed))["answer"] for seed in (1, 2)]
    games = imported(elsewhere, "\n".join(map(json.dumps, answers)).encode())
    assert [game["answer"] for game in games] == answers


def test_names_stay_text_in_csv(host):
    game = new_game(host, finished_grid(), players=AWKWARD_NAMES, title="@home")
    for data in (exported(host, game["id"], "csv"), host.get("/api/v1/export.csv").data):
        rows = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))
        assert [row["players"] for row in rows] == ["<b>x</b>", "'=1+1", "a]b\\", 'Zoë; "李"']
        assert {row["title"] for row in rows} == {"'@home"}
        assert [int(row["score"]) for row in rows] == [s["score"] for s in game["answer"]["sides"]]


def test_names_stay_text_in_blksgf(host, elsewhere):
    game = new_game(host, finished_grid(), players=AWKWARD_NAMES)
    (copy,) = imported(elsewhere, exported(host, game["id"], "blksgf"))
    assert (copy["players"], copy["position"]["grid"]) == (AWKWARD_NAMES, finished_grid())


def test_a_correction_keeps_the_moves_and_a_blank_board_keeps_no_foul(host):
    first, second, third, *rest = finished_moves()
    record = Record(Position.empty()).with_moves([first, second, third, *rest[:9], rest[10]])
    (game,) = imported(host, content_of(Game(game_named("blokus"), record), "blksgf"))
    path = f"/api/v1/games/{game['id']}"
    assert game["answer"]["legal"] is False
    rows = record.position.painted(None, rest[8].mask & -rest[8].mask).rows()
    host.patch(path, json={"revision": 1, "position": game["position"] | {"grid": rows}})
    again = load(exported(host, game["id"], "blksgf"))
    assert (again.grid, again.played.move_count >= 13) == (rows, True)
    assert host.patch(
        path, json={"revision": 2, "position": game["position"] | {"grid": grid()}}
    ).json["answer"]["legal"]


def test_a_games_own_files_do_not_count_twice_and_its_json_undoes_a_wipe(host, services):
    saved = services.club.store.games.add(game_of(finished_grid()), [picture_of(bare_table())])
    path, files = (
        f"/api/v1/games/{saved.id}",
        [exported(host, saved.id, kind) for kind in ("json", "blksgf")],
    )
    assert [send(host, file).json["already_here"] for file in files] == [1, 1]
    host.patch(path, json={"revision": 1, "position": {"grid": grid()}})
    host.delete(f"{path}/photos/{saved.photos[0].id}?revision=2")
    (back,) = imported(host, files[0])
    assert (back["id"], back["position"]["grid"], len(back["photos"])) == (
        saved.id,
        finished_grid(),
        1,
    )


def test_check_reads_the_whole_history(host, run, tmp_path):
    for seed in (1, 2):
        new_game(host, finished_grid(seed))
    (tmp_path / "all.json").write_bytes(host.get("/api/v1/export.json").data)
    assert len(run("check", tmp_path / "all.json", "--json")[1].splitlines()) == 2


def test_a_backup_restores_everything_once(host, services, elsewhere):
    kept = services.club.store.games.add(
        game_of(finished_grid(), players=AWKWARD_NAMES), [picture_of(bare_table())]
    )
    host.patch(f"/api/v1/games/{kept.id}", json={"revision": 1, "title": "Cup"})
    host.delete(f"/api/v1/games/{new_game(host, grid('B'))['id']}")
    table = host.post("/api/v1/tables").location
    host.post(f"{table}/photos", data=form(still()))
    services.club.profiles.save(Profile("ours", sets={"blockness": default_kit()}))
    host.patch("/api/v1/settings", json={"profile": "ours", "scoring": "basic"})
    key, backup = services.invitation()[0], host.get("/api/v1/backup.zip").data
    assert len(send(elsewhere, backup).json["imported"]) == 2
    assert send(elsewhere, backup).json["imported"] == []
    for path in (
        "games",
        f"games/{kept.id}",
        f"games/{kept.id}/revisions",
        f"photos/{kept.photos[0].id}.jpg",
        "deleted",
        "tables",
        "players",
        "settings",
        "profiles/ours",
    ):
        assert elsewhere.get(f"/api/v1/{path}").data == host.get(f"/api/v1/{path}").data, path
    assert key.encode() not in ZipFile(io.BytesIO(backup)).read("blocksight.sqlite")
    assert failure_of(send(elsewhere, backup[:-200])) == (400, "bad-backup")


def test_pentobis_own_files_import(host, shared):
    files = list((shared / "pentobi").rglob("book_*.blksgf"))
    assert files
    for file in files:
        assert send(host, file.read_bytes()).status_code == 200, file.name


GOOD = {"game": "duo", "position": {"grid": grid(size=14)}}


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"\xff\xfe\x00",
        b"hello",
        bare_table(),
        b"(;GM[Blokus];1[z99])",
        b'{"schema": 1, "games": [{"game": "duo"',
        b'{"games":' + b"[" * 100_000,
        {"schema": 2, "games": []},
        {"schema": 1, "games": 5},
        {"schema": 1, "games": [GOOD, {"game": "duo"}]},
        {"schema": 1, "saved": {**GOOD, "photos": ["?"]}},
        {"schema": 1, "saved": {**GOOD, "photos": ["AAAA"]}},
        {"schema": 1, "saved": {**GOOD, "photos": 7}},
    ],
    ids=lambda content: repr(content)[:30],
)
def test_a_bad_file_is_refused_whole(host, content):
    data = content if isinstance(content, bytes) else json.dumps(content).encode()
    assert send(host, data).status_code == 400
    assert host.get("/api/v1/games").json["games"] == []


def test_json_that_would_fill_the_memory_is_refused(host):
    data = b'{"schema": 1, "games": [' + b"[]," * 5_000_000
    assert failure_of(send(host, data)) == (400, "bad-json")
