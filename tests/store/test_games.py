from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta

import pytest

from blocksight.engine.errors import BlocksightError
from blocksight.games import Options
from blocksight.store import ConflictError, GameDocument, Picture, games, photos
from tests.web.material import grid

PICTURE = Picture(4, 3, b"jpeg", b"thumbnail")
# Blue has placed three squares and yellow one.
ROWS = grid("BBB................Y")


def document(**changes):
    return GameDocument.from_dict({"game": "blokus", "position": {"grid": ROWS}, **changes})


def stopped(blue, yellow):
    return document(players={"blue": blue, "yellow": yellow}, options={"stopped": True})


def totals(store):
    return [(p["name"], p["games"], p["wins"], p["average"]) for p in store.totals.leaders()]


def test_a_game_comes_back_as_it_was_saved(store):
    saved = store.games.add(document(title="Sunday", record={"moves": [], "x": 1}), [PICTURE])
    assert store.games.get(saved.id) == saved
    assert store.photos.get(saved.photos[0].id) == PICTURE


def test_of_simultaneous_changes_to_one_revision_only_one_is_saved(store):
    game = store.games.add(document())

    def retitle(title):
        try:
            return store.games.update(game.id, 1, document(title=title)).document.title
        except ConflictError:
            return None

    with ThreadPoolExecutor(8) as pool:
        accepted = list(filter(None, pool.map(retitle, "abcdefgh")))
    assert accepted == [store.games.get(game.id).document.title]


def test_totals_follow_changes_deletion_and_undo(store):
    store.games.add(stopped("Ann", "Bo"))
    second = store.games.add(stopped("bo", "ANN"))
    assert totals(store) == [("Ann", 2, 1, -87), ("Bo", 2, 1, -87)]
    store.games.update(second.id, 1, stopped("Ann", "Cy"))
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
    together = Options(sides=(("blue", "yellow"),), stopped=True)
    store.games.add(replace(stopped("Ann", "Ann"), options=together))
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
        store.totals.leaders()
        sql.set_progress_handler(None, 1)
        return len(steps)

    assert steps_after_adding(20) * 1.2 > steps_after_adding(1000) > 0


def test_a_deleted_game_is_hidden_then_erased_with_its_photo(store, monkeypatch):
    game, kept = store.games.add(document(), [PICTURE]), store.games.add(document(), [PICTURE])
    store.photos.add(PICTURE)
    store.games.delete(game.id)
    store.tidy()
    with pytest.raises(BlocksightError, match="no such photo"):
        store.photos.get(game.photos[0].id)
    assert store.games.is_taken(game.id)

    monkeypatch.setattr(games, "UNDO_DELETE_WITHIN", timedelta(days=-1))
    monkeypatch.setattr(photos, "KEEP_WITHOUT_GAME", timedelta(days=-1))
    store.tidy()
    assert not store.games.restore(game.id)
    with store.database.reading() as sql:
        assert [row["id"] for row in sql.execute("SELECT id FROM photos")] == [kept.photos[0].id]


@pytest.mark.parametrize(
    "changes",
    [
        {"version": 2},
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
        {"record": {"x": float("nan")}},
        {"record": {"x": [[[[[[[[[[[[[[]]]]]]]]]]]]]]}},
    ],
    ids=str,
)
def test_a_bad_document_is_refused(changes):
    with pytest.raises(BlocksightError):
        document(**changes)


def test_names_are_kept_as_one_line_of_text(store):
    game = store.games.add(stopped("  Ann\r\n\tLee\0\ud800", "Zoe\u0308"))
    assert game.document.players == {"blue": "Ann Lee", "yellow": "Zoë"}
