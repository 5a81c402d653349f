"""Whatever happens at a table, the games that are kept are the games that were played."""

import csv
import io
from contextlib import closing
from pathlib import Path
from random import Random
from tempfile import mkdtemp
from unittest.mock import patch

import pytest

from benchmarks.evenings import OUTLINE, Evening, Phone, run
from benchmarks.sets import SETS
from blocksight import load
from blocksight.engine import blokus
from blocksight.engine.blokus.moves import placements
from blocksight.games.protocol import FrameObservation
from blocksight.model.pending import looks_over
from blocksight.referee import Referee
from blocksight.webui.app import create_app, open_services
from tests.engine.blokus.follow.tabletop import OPENING, RED, piece
from tests.material import bare_table, form
from training.blokus import playout as blokus_playout

PHOTO = bare_table()
RESULT = ("sides", "places", "winners", "finished", "legal", "provisional")


class WebPhone:
    """The same camera and controls through the API, with the games in a store."""

    def __init__(self, folder):
        self.folder, self.services, self.ids = folder, None, []
        self.restart()
        self.table = f"/tables/{self.ask('POST', '/tables')['id']}"

    def ask(self, method, path, **body):
        response = self.client.open(f"/api/v1{path}", method=method, json=body or None)
        assert response.status_code < 300, response.json
        return response.json if response.is_json else response.data

    def games(self):
        return [self.services.club.store.games.get(each).game for each in self.ids]

    def see(self, frame):
        with patch.object(Referee, "_observe", return_value=frame):
            play = self.client.post(f"/api/v1{self.table}/photos", data=form(PHOTO)).json["play"]
        self.ids = list(dict.fromkeys([*self.ids, play["game"]["id"]]))

    def edit(self, **changes):
        path = f"/games/{self.ids[-1]}"
        self.ask("PATCH", path, revision=self.ask("GET", path)["revision"], **changes)

    def let_stand(self, place):
        self.ask("DELETE", f"{self.table}/alerts/{place}")

    def leave_game(self, is_left):
        self.ask("POST" if is_left else "DELETE", f"{self.table}/next")

    def restart(self):
        if self.services:
            self.services.close()
        self.services = open_services(self.folder)
        self.client = create_app(self.services).test_client()

    def close(self):
        with closing(self.services):
            for row in self.ask("GET", "/games")["games"]:
                self.check_reports(f"/games/{row['id']}", result_of(row["result"]))

    def check_reports(self, path, result):
        game = self.ask("GET", path)
        assert result_of(game["answer"]) == result
        for extension in ("json",) if game["game"] == "blockness" else ("json", "blksgf"):
            exported = load(self.client.get(f"/api/v1{path}/export.{extension}").data)
            assert result_of(exported.to_dict()) == result, extension
        table = csv.DictReader(io.StringIO(self.ask("GET", f"{path}/export.csv").decode()))
        assert [int(line["score"]) for line in table] == [side["score"] for side in result["sides"]]


def result_of(answer):
    return {key: answer[key] for key in RESULT}


def showing(phone, pieces, board):
    phone.see(FrameObservation(pieces.name, OUTLINE, pieces.look(board)))
    return phone.games()[-1]


def test_every_game_of_an_evening_is_kept_as_it_was_played():
    run(Evening, 30, number=0)


def test_so_it_is_through_the_api_and_every_report_agrees(tmp_path):
    class WebEvening(Evening):
        def new_phone(self):
            return WebPhone(Path(mkdtemp(dir=tmp_path)))

    run(WebEvening, 4, number=0)


def test_a_lake_that_is_packed_away_keeps_its_score_and_the_players_are_asked():
    lake, phone, moves, rng = SETS[1], Phone(), [], Random(1)
    while len(moves) < 10:
        moves.append(rng.choice(lake.legal_moves(moves, lake.colours[len(moves) % 2])))
        assert not looks_over(showing(phone, lake, moves))
    for left in range(8, -1, -2):
        game = showing(phone, lake, moves[:left])
        assert ([side.score for side in game.verdict.sides], looks_over(game)) == ([5, 5], True)


def test_a_larger_piece_over_the_place_of_one_taken_back_is_not_that_piece_again():
    phone, longer = Phone(), piece(RED, "q2 p2 o2 n2 m2")
    for board in (*(OPENING[:count] for count in range(9)), OPENING[:6], [*OPENING[:6], longer]):
        game = showing(phone, SETS[2], board)
    assert game.record.as_played()[1] == [*OPENING[:6], longer]


@pytest.mark.parametrize("is_let_stand", [False, True])
def test_a_foul_that_ends_the_game_can_be_put_right_until_it_is_let_stand(is_let_stand):
    duo, phone, (*earlier, last) = SETS[0], Phone(), blokus_playout.playout(Random(0), blokus.DUO)
    free = blokus.DUO.board & ~blokus_playout.position_after(earlier, blokus.DUO).occupied
    moves = (blokus.Move(last.colour, mask) for mask in placements(free, free, blokus.PIECES))
    legal = duo.legal_moves(earlier, last.colour)
    foul = next(move for move in moves if move not in legal and duo.shows_end([*earlier, move]))
    for count in range(len(earlier) + 1):
        showing(phone, duo, earlier[:count])
    assert not showing(phone, duo, [*earlier, foul]).is_final
    if is_let_stand:
        phone.edit(final=True)
    game = showing(phone, duo, [*earlier, last])
    assert (game.is_final, game.verdict.legal) == (True, not is_let_stand)
