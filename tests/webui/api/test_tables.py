"""The live referee through the API."""

from contextlib import closing

import pytest

from blocksight import load
from blocksight.club.store.database import disk_full
from blocksight.webui.app import create_app, open_services
from tests.engine.blokus.follow.tabletop import BLUE, OPENING, THIRD_ROUND, piece
from tests.material import bare_table, failure_of, form, grid, new_game
from tests.stills import SIDE_BY_SIDE, cells_of, still
from training.blokus.playout import position_after


class Table:
    def __init__(self, client, path=None):
        self.client = client
        self.path = path or client.post("/api/v1/tables").location

    def send(self, *pieces):
        return self.client.post(f"{self.path}/photos", data=form(still(*pieces)))

    def show(self, *pieces):
        return [event["event"] for event in self.send(*pieces).json["events"]]

    @property
    def play(self):
        return self.client.get(self.path).json["play"]

    @property
    def moves(self):
        return [move["cells"] for move in self.play["game"]["record"]["moves"]]

    def change(self, **changes):
        game = self.play["game"]
        body = {"revision": game["revision"], **changes}
        assert self.client.patch(f"/api/v1/games/{game['id']}", json=body).status_code == 200

    def ask(self, what):
        return self.client.get(f"/api/v1/games/{self.play['game']['id']}/{what}")


@pytest.fixture
def table(host):
    """Two rounds into a game."""
    table = Table(host)
    for count in range(len(OPENING) + 1):
        assert table.show(*OPENING[:count]) == ["move" if count else "start"]
    return table


@pytest.mark.parametrize(("is_as_shown", "why"), [(True, "computer"), (False, None)])
def test_a_game_counts_only_if_the_unseated_computer_played_nothing(table, store, is_as_shown, why):
    table.change(computer={"blue": 1}, players={"yellow": "Ann"})
    shown = {"colour": "blue", "cells": cells_of(THIRD_ROUND[0] if is_as_shown else SIDE_BY_SIDE)}
    store.tables.keep_offer(table.path.rpartition("/")[2], {"occasion": "", "move": shown})
    table.show(*OPENING, THIRD_ROUND[0])
    table.change(computer={}, final=True)
    assert table.play["game"]["unsettled"] == why


def test_the_game_is_in_the_history_with_its_moves_and_latest_photo(table, host):
    assert table.moves == [cells_of(move) for move in OPENING]
    assert table.play["turn"]["to_move"] == "blue"
    assert len(table.play["game"]["photos"]) == 1
    assert len(host.get("/api/v1/games").json["games"]) == 1
    assert table.ask("export.blksgf").text.count(";1[") == 2
    assert table.path.endswith(host.get("/api/v1/tables").json["tables"][0]["id"])


def test_a_restart_resumes_the_game_and_its_open_alert(table, services):
    assert table.show(*OPENING, SIDE_BY_SIDE) == ["foul"]
    before = table.play
    services.close()
    with closing(open_services(services.club.store.folder)) as restarted:
        resumed = Table(create_app(restarted).test_client(), table.path)
        assert resumed.play == before
        assert before["alerts"] == [8]
        assert resumed.show(*OPENING, THIRD_ROUND[0]) == ["takeback", "move"]
        assert resumed.play["alerts"] == []


def test_a_foul_that_is_let_stand_stays_in_the_record(table, host):
    table.show(*OPENING, SIDE_BY_SIDE)
    play = host.delete(f"{table.path}/alerts/8").json["play"]
    assert (play["alerts"], play["log"][8]["rule"]) == ([], "edge-contact")
    assert table.show(*OPENING, SIDE_BY_SIDE, THIRD_ROUND[1]) == ["move"]


@pytest.mark.parametrize("tap", ["game over", "let it stand", "a name"])
def test_no_tap_makes_a_half_packed_board_the_result(table, host, tap):
    played = table.play["game"]
    assert table.show(*OPENING[1:4], *OPENING[5:]) == ["foul", "foul"]
    play = table.play
    assert (play["looks_over"], play["pending"]["lifts"], play["alerts"]) == (True, True, [8, 9])
    for place in play["alerts"] if tap == "let it stand" else ():
        assert place not in host.delete(f"{table.path}/alerts/{place}").json["play"]["alerts"]
    table.change(**({"final": True} if tap == "game over" else {"players": {"blue": "Ann"}}))
    kept = table.play["game"]
    assert (kept["record"], kept["photos"]) == (played["record"], played["photos"])
    assert (kept["answer"]["sides"], kept["answer"]["legal"]) == (played["answer"]["sides"], True)


def test_a_foul_that_is_first_seen_with_the_move_before_it_is_still_pending(host):
    table = Table(host)
    for count in range(len(OPENING)):
        table.show(*OPENING[:count])
    assert table.show(*OPENING, SIDE_BY_SIDE) == ["move", "foul"]
    assert (len(table.moves), table.play["alerts"]) == (8, [8])
    assert (table.show(*OPENING), table.play["pending"]) == (["takeback"], None)


def test_a_take_back_counts_once_a_person_confirms_it(table):
    assert table.show(*OPENING[:-1]) == ["takeback"]
    play = table.play
    assert (len(table.moves), len(play["log"]), play["turn"]["to_move"]) == (8, 7, "green")
    table.change(position=play["pending"]["position"])
    assert (len(table.moves), table.play["pending"]) == (7, None)


@pytest.mark.parametrize("played_on", [[], THIRD_ROUND[1:2]])
def test_while_a_foul_is_open_its_player_is_shown_where_its_piece_can_go(table, played_on):
    table.show(*OPENING, SIDE_BY_SIDE)
    table.show(*OPENING, SIDE_BY_SIDE, *played_on)
    turn, moves = table.play["turn"], table.ask("moves").json["moves"]
    assert (turn["to_move"], "I2" in turn["pieces_left"]["blue"]) == ("blue", True)
    assert {(move["colour"], move["piece"] == "I2") for move in moves} == {
        ("blue", True),
        ("blue", False),
    }


def test_a_foul_that_stood_does_not_come_back_over_the_cleared_board(table, host):
    table.show(*OPENING, SIDE_BY_SIDE)
    host.delete(f"{table.path}/alerts/8")
    assert (table.show(*OPENING), table.show()) == (["takeback"], [])
    assert (table.play["alerts"], len(table.moves)) == ([], 9)


def test_a_correction_clears_the_alert_and_survives_the_next_picture(table):
    table.show(*OPENING, SIDE_BY_SIDE)
    meant = piece(BLUE, "h18 h17")
    table.change(position={"grid": position_after([*OPENING, meant]).rows()})
    assert (table.play["alerts"], table.moves[-1]) == ([], cells_of(meant))
    assert table.show(*OPENING, SIDE_BY_SIDE) == []
    assert table.moves[-1] == cells_of(meant)


def test_names_and_choices_outlive_later_moves(table):
    table.change(players={"blue": "Ann"}, hints=False, options={"scoring": "basic"})
    table.show(*OPENING, THIRD_ROUND[0])
    game = table.play["game"]
    assert (game["players"], game["options"]["scoring"]) == ({"blue": "Ann"}, "basic")
    assert failure_of(table.ask("hint?colour=yellow")) == (403, "hints-off")


def test_clearing_the_board_keeps_the_game_and_the_next_move_starts_another(table, host):
    table.change(players={"blue": "Ann"})
    first = table.play["game"]
    assert table.send().json["outlook"] == "mismatch"
    assert table.show(OPENING[1]) == ["start", "move"]
    assert table.play["game"]["players"] == {"blue": "Ann"}
    kept = host.get(f"/api/v1/games/{first['id']}").json
    assert (kept["record"], kept["table"]) == (first["record"], None)


def test_a_move_that_met_a_full_disk_is_saved_later(table, services, monkeypatch):
    def refuse(*_):
        raise disk_full()

    with monkeypatch.context() as full:
        full.setattr(type(services.club.store.tables), "seat", refuse)
        assert failure_of(table.send(*OPENING, THIRD_ROUND[0])) == (507, "disk-full")
    assert table.show(*OPENING, THIRD_ROUND[0]) == ["move"]


def test_a_deleted_game_frees_its_table(table, host):
    host.delete(f"/api/v1/games/{table.play['game']['id']}")
    assert table.play is None
    assert table.show(*OPENING) == ["start"]


def test_a_picture_without_the_board_loses_nothing(table, host):
    answer = host.post(f"{table.path}/photos", data=form(bare_table())).json
    assert (answer["outlook"], len(answer["play"]["log"])) == ("lost", 8)
    assert "play" not in host.get(f"{table.path}?edition={answer['edition']}").json
    assert failure_of(host.post(f"{table.path}/photos", data=form(b"x"))) == (400, "not-an-image")


def test_one_camera_at_a_time_and_its_silence_is_told(host, monkeypatch):
    monkeypatch.setattr("blocksight.club.live.SILENCE_SECONDS", 1000)
    table = Table(host)

    def frame_from(camera):
        return host.post(f"{table.path}/frames?camera={camera}", data=form(still()))

    assert frame_from("one").json["camera"] == "live"
    assert failure_of(frame_from("two")) == (409, "camera-taken")
    monkeypatch.setattr("blocksight.club.live.SILENCE_SECONDS", 0)
    assert host.get(table.path).json["camera"] == "stopped"
    assert frame_from("two").status_code == 200


def test_a_camera_may_rest_once_its_picture_has_been_read(host, monkeypatch):
    monkeypatch.setattr("blocksight.club.live.SILENCE_SECONDS", 1000)
    monkeypatch.setattr("blocksight.referee.referee.CONFIRM_STILL_SECONDS", 0)
    path = Table(host).path
    answers = [host.post(f"{path}/frames?camera=one", data=form(still())).json for _ in range(3)]
    assert [each["wants_frames"] for each in answers] == [True, False, False]
    assert host.post(f"{path}/still?camera=one").json["outlook"] == "watching"
    assert failure_of(host.post(f"{path}/still?camera=two")) == (409, "camera-taken")


def test_a_slow_frame_keeps_the_camera_live(host, table, monkeypatch):
    heard = []

    def ask_meanwhile(*_):
        heard.append(host.get(table.path).json["camera"])
        return []

    monkeypatch.setattr("blocksight.club.live.SILENCE_SECONDS", 0)
    monkeypatch.setattr("blocksight.referee.referee.Referee.see_frame", ask_meanwhile)
    host.post(f"{table.path}/frames?camera=one", data=form(still()))
    assert heard == ["live"]


def test_the_hint_is_a_legal_move_and_the_replay_has_every_step(table):
    moves = [each["cells"] for each in table.ask("moves?colour=blue").json["moves"]]
    assert cells_of(THIRD_ROUND[0]) in moves
    assert cells_of(SIDE_BY_SIDE) not in moves
    assert table.ask("hint?colour=blue").json["hint"]["cells"] in moves
    steps = table.ask("replay").json["steps"]
    assert [step["series"]["Squares"]["blue"] for step in steps] == [0, 3, 3, 3, 3, 7, 7, 7, 7]


def test_what_cannot_be_asked_is_refused(host):
    path = f"/api/v1/games/{new_game(host, grid('B'))['id']}"
    assert failure_of(host.get(f"{path}/replay")) == (400, "no-record")
    assert failure_of(host.get(f"{path}/moves")) == (400, "bad-colour")
    assert failure_of(host.get(f"{path}/hint?colour=mauve")) == (400, "bad-colour")
    assert failure_of(host.get("/api/v1/tables/nothing")) == (404, "not-found")


def test_a_final_game_never_changes_by_camera_and_the_next_begins_with_its_first_move(table, host):
    table.change(players={"blue": "Ann"}, final=True)
    final = table.play["game"]
    for pieces in (OPENING[:-1], [*OPENING, THIRD_ROUND[0]], OPENING[:3]):
        answer = table.send(*pieces).json
        assert (answer["events"], answer["outlook"], answer["play"]["game"]) == (
            [],
            "waiting",
            final,
        )
    assert table.show() == []
    assert table.show(OPENING[2]) == ["start", "move"]
    assert host.get(f"/api/v1/games/{final['id']}").json == final | {"table": None}
    assert table.play["game"]["players"] == {"blue": "Ann"}


def test_the_next_game_needs_no_picture_of_the_empty_board(host):
    table = Table(host)
    table.show(*OPENING[::2])
    table.change(final=True)
    assert table.show(OPENING[1]) == ["start", "move"]


def test_a_game_that_opens_like_the_last_begins_with_its_second_move(table):
    table.change(final=True)
    assert table.show(*OPENING[:3]) == table.show(OPENING[0]) == []
    assert table.show(*OPENING[:2]) == ["start", "move", "move"]


def test_a_person_can_reopen_a_game_or_start_a_new_one(table, host):
    table.change(final=True)
    table.change(final=False)
    assert host.get(table.path).json["outlook"] == "watching"
    assert table.show(*OPENING, THIRD_ROUND[0]) == ["move"]
    left = table.play["game"]
    assert host.post(f"{table.path}/next").json["waiting"]
    assert (table.show(*OPENING), table.show(), table.show(OPENING[0])) == (
        [],
        [],
        ["start", "move"],
    )
    assert host.get(f"/api/v1/games/{left['id']}").json["record"] == left["record"]


def test_an_out_of_turn_foul_that_stands_is_a_foul_everywhere(table, host):
    table.show(*OPENING, THIRD_ROUND[1])
    host.delete(f"{table.path}/alerts/8")
    assert host.get("/api/v1/games").json["games"][0]["result"]["legal"] is False
    assert [load(table.ask(f"export.{kind}").data).legal for kind in ("json", "blksgf")] == [
        False
    ] * 2
    assert ',"no","no","no",' in table.ask("export.csv").text


def test_the_hint_is_for_the_colour_that_is_due(table):
    table.show(*OPENING, THIRD_ROUND[0])
    assert table.ask("hint").json["hint"]["colour"] == "yellow"


def test_deleting_and_undoing_leaves_the_game_at_its_table(table, host):
    path = f"/api/v1/games/{table.play['game']['id']}"
    host.delete(path)
    assert table.play is None
    host.post(f"{path}/restore")
    assert table.show(*OPENING, THIRD_ROUND[0]) == ["move"]
    assert len(host.get("/api/v1/games").json["games"]) == 1


def test_revisions_keep_few_photos(table, store):
    with store.database.reading() as sql:
        revisions, size = sql.execute(
            "SELECT count(*), sum(length(document) + length(summary)) FROM revisions"
        ).fetchone()
        ((photo_size,),) = sql.execute("SELECT length(jpeg) FROM photos")
    assert (revisions, size < photo_size) == (9, True)
