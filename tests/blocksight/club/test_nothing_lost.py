import csv
import io
import json
import shutil
import subprocess
import sys
import time
from collections import namedtuple
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from blocksight import BlocksightError, Club
from tests.material import bare_table, failure_of, form, grid, new_game

KILLED_IN_A_RESTORE = """
import os, sys, blocksight, blocksight.club.backup as backup
backup.merge = lambda *_, **__: os._exit(1)
blocksight.Club(sys.argv[1]).restore(sys.argv[2])
"""
Usage = namedtuple("Usage", "free")


def history(count):
    game = {"game": "duo", "position": {"grid": grid(size=14)}}
    games = [{**game, "title": f"Game {number}"} for number in range(count)]
    return json.dumps({"schema": 1, "games": games}).encode()


def test_saving_an_export_over_itself_keeps_its_photos(host, club, sample, run, tmp_path):
    file = tmp_path / "export.json"
    file.write_bytes(host.get(f"/api/v1/games/{club.add(sample.path).id}/export.json").data)
    (photo,) = json.loads(file.read_text())["saved"]["photos"]
    assert run("check", file, "--scoring", "basic", "--save", file)[0] == 0
    saved = json.loads(file.read_text())["saved"]
    assert (saved["photos"], saved["options"]["scoring"]) == ([photo], "basic")


@pytest.mark.parametrize("name", ["game.sgf", "file/game.json", "folder.json"])
@pytest.mark.parametrize("command", ["read", "check", "watch"])
def test_an_output_that_cannot_be_written_is_refused_before_any_input_is_opened(
    run, tmp_path, command, name
):
    (tmp_path / "file").write_text("mine")
    (tmp_path / "folder.json").mkdir()
    status, _, err = run(command, tmp_path / "missing", "--save", tmp_path / name)
    assert (status, name.split("/")[-1] in err, "missing" in err) == (2, True, False)


def test_an_import_that_does_not_fit_changes_nothing(club):
    with club.store.database.reading() as sql:
        sql.execute("PRAGMA max_page_count = 150")
    assert len(club.restore(io.BytesIO(history(20))).ids) == 20
    with pytest.raises(BlocksightError, match=r"disk .* is full"):
        club.restore(io.BytesIO(history(500)))
    assert len(club.games()) == 20


def test_a_club_at_its_limit_says_so(tmp_path):
    with Club(tmp_path, max_bytes=300_000) as club, pytest.raises(BlocksightError) as refusal:
        club.restore(io.BytesIO(history(500)))
    assert refusal.value.code == "club-full"


def test_a_backup_needs_no_room_in_the_data_folder_and_an_upload_blames_the_disk(
    host, club, monkeypatch
):
    new_game(host, grid("B"))
    monkeypatch.setattr(shutil, "disk_usage", lambda p: Usage(2e6 if p == club.folder else 1e12))
    assert (
        "blocksight.sqlite" in ZipFile(io.BytesIO(host.get("/api/v1/backup.zip").data)).namelist()
    )
    refusal = host.post("/api/v1/import", data=form(bytes(3_000_000), "file"))
    assert failure_of(refusal) == (507, "disk-full")


def test_a_killed_restore_leaves_no_copy_for_long(tmp_path, host, club):
    game = new_game(host, grid("B"), title="Aunt Agatha")
    club.backup(tmp_path / "club.zip")
    subprocess.run([sys.executable, "-c", KILLED_IN_A_RESTORE, club.folder, tmp_path / "club.zip"])

    def holders():
        return [f for f in club.folder.rglob("*") if f.is_file() and b"Agatha" in f.read_bytes()]

    assert len(holders()) == 2
    host.delete(f"/api/v1/games/{game['id']}")
    host.delete(f"/api/v1/deleted/{game['id']}")
    assert holders() == []


def test_a_backup_replaces_only_a_backup(tmp_path, club):
    for _ in range(2):
        club.backup(tmp_path / "club.zip")
    (tmp_path / "photo.jpg").write_bytes(bare_table())
    with pytest.raises(BlocksightError, match="no backup"):
        club.backup(tmp_path / "photo.jpg")
    assert (tmp_path / "photo.jpg").read_bytes() == bare_table()


def test_restoring_what_is_here_writes_nothing(tmp_path, club):
    club.restore(io.BytesIO(history(30)))
    club.backup(tmp_path / "club.zip")
    before = (club.folder / "blocksight.sqlite").read_bytes()
    assert club.restore(tmp_path / "club.zip").already_here == 30
    assert (club.folder / "blocksight.sqlite").read_bytes() == before


def test_a_zip_of_zeros_is_refused_from_its_first_bytes(host, monkeypatch):
    with ZipFile(file := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.writestr("blocksight.sqlite", bytes(10_000_000))
    monkeypatch.setattr("blocksight.club.backup.shutil", None)  # nothing is copied out
    refusal = host.post("/api/v1/import", data=form(file.getvalue(), "file"))
    assert failure_of(refusal) == (400, "bad-backup")


@pytest.mark.parametrize(
    "start", [b'{"schema": 1, "games": [[', b'{"schema": 1, "games": [{"a": [', b'{"saved": [']
)
def test_one_endless_game_is_refused_as_too_large(host, start):
    refusal = host.post("/api/v1/import", data=form(start + b"[]," * 1_000_000, "file"))
    assert failure_of(refusal) == (413, "too-large")


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the time zone cannot be changed here")
def test_a_spreadsheet_has_the_day_on_the_tables_own_calendar(host, monkeypatch):
    new_game(host, grid("B"), played_at="2026-03-14T20:00:00-08:00")
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "PST8")
        time.tzset()
        text = host.get("/api/v1/export.csv").data.decode("utf-8-sig")
    time.tzset()
    assert next(csv.DictReader(io.StringIO(text)))["played_at"] == "2026-03-14T20:00:00-08:00"


def test_a_file_name_cannot_steer_the_terminal_from_a_table(run, sample, tmp_path):
    (file := tmp_path / "\x1b[2J.jpg").write_bytes(sample.data)
    out = run("read", file, "--csv")[1]
    assert ("\x1b" in out, "[2J.jpg" in out) == (False, True)
