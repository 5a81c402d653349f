import os
import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from blocksight.club.standings import League
from blocksight.club.store import FILE_NAME, Picture, Store, StoreError
from blocksight.club.store.database import Database
from blocksight.club.store.schema import MIGRATIONS
from tests.material import game_of, grid

PHOTO_BYTES = 3_000_000
SAVE_FOR_EVER = f"""
import sys
from pathlib import Path
from blocksight import load
from blocksight.club.store import Picture, Store

store = Store.in_folder(Path(sys.argv[1]))
game = load(b"(;GM[Blokus]P1[Ann];1[a20])", final=True).played
while True:
    print(store.games.add(game, [Picture(1, 1, b"x" * {PHOTO_BYTES}, b"")]).id, flush=True)
"""


@pytest.fixture
def store(tmp_path):
    with closing(Store.in_folder(tmp_path)) as opened:
        yield opened


def is_sound(store):
    with store.database.reading() as sql:
        return sql.execute("PRAGMA integrity_check").fetchone()[0] == "ok"


def test_killed_in_mid_save_it_keeps_every_confirmed_game_whole(tmp_path):
    confirmed, caught_saving, rng = [], 0, random.Random(1)
    journal = tmp_path / f"{FILE_NAME}-journal"
    for _ in range(30):
        command = [sys.executable, "-c", SAVE_FOR_EVER, tmp_path]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as saver:
            confirmed.append(saver.stdout.readline().strip())
            time.sleep(rng.uniform(0, 0.03))
            saver.kill()
            confirmed += saver.stdout.read().split()
        caught_saving += journal.exists()
        if caught_saving == 3:
            break
    assert caught_saving == 3

    with closing(Store.in_folder(tmp_path)) as store:
        present = [game["id"] for game in store.games.everything()]
        assert set(confirmed) <= set(present)
        for game_id in present:
            (photo,) = store.games.get(game_id).photos
            assert len(store.photos.get(photo.id).jpeg) == PHOTO_BYTES
        assert League(store.database).standings().to_dict()["players"][0]["games"] == len(present)
        assert is_sound(store)


def test_a_save_that_does_not_fit_leaves_nothing_behind(store):
    game = game_of(grid("B"))
    first = store.games.add(game)
    with store.database.reading() as sql:
        sql.execute("PRAGMA max_page_count = 50")
    with pytest.raises(StoreError) as refusal:
        store.games.add(game, [Picture(1, 1, os.urandom(PHOTO_BYTES), b"")])
    assert refusal.value.code == "disk-full"
    assert [game["id"] for game in store.games.everything()] == [first.id]
    assert store.games.add(game).revision == 1
    assert is_sound(store)


def test_an_upgrade_keeps_the_games_and_a_copy_of_the_old_file(store, tmp_path):
    game = store.games.add(game_of(grid("B")))
    store.close()
    step = ("ALTER TABLE games ADD COLUMN venue TEXT DEFAULT 'home'",)
    with closing(Database(tmp_path / FILE_NAME, (*MIGRATIONS, step))) as db, db.reading() as sql:
        assert tuple(sql.execute("SELECT id, venue FROM games").fetchone()) == (game.id, "home")
    (copy,) = tmp_path.glob("*.bak")
    with closing(Database(copy)) as db, db.reading() as sql:
        assert sql.execute("SELECT id FROM games").fetchone()[0] == game.id
    with pytest.raises(StoreError, match="newer blocksight"):
        Store.in_folder(tmp_path)


def test_an_upgrade_that_fails_half_way_changes_nothing(store, tmp_path):
    game = store.games.add(game_of(grid("B")))
    store.close()
    with pytest.raises(sqlite3.OperationalError):
        Database(tmp_path / FILE_NAME, (*MIGRATIONS, ("DELETE FROM games", "NOT SQL")))
    with closing(Store.in_folder(tmp_path)) as reopened:
        assert reopened.games.get(game.id).id == game.id


@pytest.mark.parametrize("is_database", [True, False])
def test_another_programs_file_is_refused_and_left_alone(tmp_path, is_database):
    path = tmp_path / FILE_NAME
    if is_database:
        with closing(sqlite3.connect(path)) as sql:
            sql.execute("CREATE TABLE recipes (name)")
    else:
        path.write_text("shopping list\n" * 100)
    before = path.read_bytes()
    with pytest.raises(StoreError, match="not a blocksight history"):
        Store.in_folder(tmp_path)
    assert path.read_bytes() == before
