import os
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from blocksight.club.standings import League
from blocksight.club.store import Cause, ConflictError, Picture, photos
from blocksight.engine.errors import BlocksightError
from tests.material import game_of, grid

PICTURE = Picture(4, 3, b"jpeg", b"thumbnail")
# Blue has placed three squares and yellow one.
ROWS = grid("BBB................Y")


def document(**changes):
    return game_of(ROWS, **changes)


def stopped(blue, yellow, **more):
    return document(players={"blue": blue, "yellow": yellow}, options={"stopped": True}, **more)


def totals(store):
    return [
        (p["name"], p["games"], p["wins"], p["average"])
        for p in League(store.database).standings().to_dict()["players"]
    ]


def test_a_game_comes_back_as_it_was_saved(store):
    saved = store.games.add(document(title="Sunday", hints=False), [PICTURE])
    assert store.games.get(saved.id) == saved
    assert store.photos.get(saved.photos[0].id) == PICTURE


def test_of_simultaneous_changes_to_one_revision_only_one_is_saved(store):
    game = store.games.add(document())

    def retitle(title):
        try:
            return store.games.update(game, document(title=title).dated(), Cause.EDIT).game.title
        except ConflictError:
            return None

    with ThreadPoolExecutor(8) as pool:
        accepted = list(filter(None, pool.map(retitle, "abcdefgh")))
    assert accepted == [store.games.get(game.id).game.title]


def test_standings_follow_changes_deletion_and_undo(store):
    store.games.add(stopped("Ann", "Bo"))
    second = store.games.add(stopped("bo", "ANN", played_at="2999-01-01"))
    assert totals(store) == [("ANN", 2, 1, -87), ("bo", 2, 1, -87)]
    store.games.update(second, stopped("Ann", "Cy").dated(), Cause.EDIT)
    both = [("Ann", 2, 2, -86), ("Bo", 1, 0, -88), ("Cy", 1, 0, -88)]
    assert totals(store) == both
    store.games.delete(second.id)
    assert totals(store) == [("Ann", 1, 1, -86), ("Bo", 1, 0, -88)]
    store.games.restore(second.id)
    store.games.restore(second.id)
    assert totals(store) == both


def test_a_game_still_in_play_does_not_count(store):
    store.games.add(document(players={"blue": "Ann"}))
    assert totals(store) == []


def test_a_player_of_two_colours_counts_once_with_their_mean(store):
    together = {"sides": "blue+yellow", "stopped": True}
    store.games.add(document(players={"blue": "Ann", "yellow": "Ann"}, options=together))
    assert totals(store) == [("Ann", 1, 1, -87)]


def test_pages_hold_every_game_once_newest_first(store):
    days = [3, 1, 2, 2, 2, 5, 4]
    for day in days:
        store.games.add(document(played_at=f"2025-01-0{day}T12:00:00Z"))
    seen, before = store.games.page(2)
    while before:
        page, before = store.games.page(2, before)
        seen += page
    assert len({game["id"] for game in seen}) == len(days)
    assert [int(game["played_at"][9]) for game in seen] == sorted(days, reverse=True)
    assert [game["id"] for game in store.games.everything()] == [game["id"] for game in seen]


def test_opening_the_history_takes_as_many_steps_with_many_games_as_with_few(store):
    def steps_after_adding(count):
        game, steps = stopped("Ann", "Bo"), []
        with store.database.writing() as sql:
            for _ in range(count):
                store.games.add(game, [PICTURE])
        sql.set_progress_handler(lambda: steps.append(1), 1)
        store.games.page(10)
        sql.set_progress_handler(None, 1)
        return len(steps)

    assert steps_after_adding(20) * 1.2 > steps_after_adding(400) > 0


def test_no_clock_erases_a_deleted_game_but_a_photo_without_a_game_goes(store, monkeypatch):
    game, stray = store.games.add(document(), [PICTURE]), store.photos.add(PICTURE)
    store.games.delete(game.id)
    with store.database.writing() as sql:
        sql.execute("UPDATE games SET deleted_at = '2001-01-01T00:00:00.000Z'")
    monkeypatch.setattr(photos, "KEEP_WITHOUT_GAME", timedelta(days=-1))
    store.tidy()
    for photo in (stray, game.photos[0]):
        with pytest.raises(BlocksightError, match="no such photo"):
            store.photos.get(photo.id)
    assert store.games.restore(game.id)
    assert store.photos.get(game.photos[0].id) == PICTURE


def test_erasing_leaves_no_trace_in_any_file(store):
    secret = os.urandom(64)
    game = store.games.add(document(title="Aunt Agatha"), [Picture(1, 1, secret * 500, secret)])
    store.games.update(game, document(title="Aunt Agatha's").dated(), Cause.EDIT)

    def traces():
        return [
            mark in file.read_bytes()
            for file in store.folder.iterdir()
            for mark in (secret, b"Agatha")
        ]

    assert any(traces())
    store.games.delete(game.id)
    store.games.erase(game.id)
    assert not any(traces())


@pytest.mark.parametrize(
    "changes",
    [
        {"version": 4},
        {"game": ["blokus"]},
        {"position": None},
        {"position": {"grid": ["B"]}},
        {"options": {"sides": [["mauve"]]}},
        {"options": []},
        {"players": {"blue": 5}},
        {"players": {"blue": "x" * 81}},
        {"players": {"<b>": "x"}},
        {"title": None},
        {"played_at": "yesterday"},
        {"played_at": "0001-01-01T00:00:00+10:00"},
        {"record": {"moves": [{"colour": "blue", "cells": [[float("nan"), 0]]}]}},
    ],
    ids=str,
)
def test_a_bad_document_is_refused(changes):
    with pytest.raises(BlocksightError):
        document(**changes)


def test_names_are_kept_as_one_line_of_text(store):
    game = store.games.add(stopped("  Ann\r\n\tLee\0\ud800", "Zoe\u0308"))
    assert game.game.players == {"blue": "Ann Lee", "yellow": "Zoë"}
