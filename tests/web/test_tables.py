"""The live referee through the API."""

from contextlib import closing

import pytest

from blocksight.engine.blokus import position_after
from blocksight.store.database import disk_full
from blocksight.webui.app import create_app, open_services
from tests.referee.stills import SIDE_BY_SIDE, cells_of, still
from tests.referee.tabletop import BLUE, OPENING, THIRD_ROUND, piece
from tests.web.material import bare_table, failure_of, form, grid, new_game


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
    with closing(open_services(services.data_dir)) as restarted:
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
    def refuse(_):
        raise disk_full()

    with monkeypatch.context() as full:
        full.setattr(services.store.tables, "update", refuse)
        assert failure_of(table.send(*OPENING, THIRD_ROUND[0])) == (507, "disk-full")
    assert table.moves[-1] == cells_of(THIRD_ROUND[0])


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
    monkeypatch.setattr("blocksight.referee.live.SILENCE_SECONDS", 1000)
    table = Table(host)

    def frame_from(camera):
        return host.post(f"{table.path}/frames?camera={camera}", data=form(still()))

    assert frame_from("one").json["camera"] == "live"
    assert failure_of(frame_from("two")) == (409, "camera-taken")
    monkeypatch.setattr("blocksight.referee.live.SILENCE_SECONDS", 0)
    assert host.get(table.path).json["camera"] == "stopped"
    assert frame_from("two").status_code == 200


def test_a_slow_frame_keeps_the_camera_live_and_other_work_does_not(host, table, monkeypatch):
    heard = []

    def ask_meanwhile(*_):
        heard.append(host.get(table.path).json["camera"])
        return []

    monkeypatch.setattr("blocksight.referee.live.SILENCE_SECONDS", 0)
    monkeypatch.setattr("blocksight.referee.referee.Referee.see_frame", ask_meanwhile)
    monkeypatch.setattr("blocksight.referee.scorebook.Scorebook.let_stand", ask_meanwhile)
    host.post(f"{table.path}/frames?camera=one", data=form(still()))
    host.delete(f"{table.path}/alerts/0")
    assert heard == ["live", "stopped"]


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
