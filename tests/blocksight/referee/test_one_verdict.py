"""Whatever happens at a table, everything that reports on a game gives one verdict.

The camera is perfect here, so that hundreds of steps take seconds.
"""

import csv
import io
import os
from contextlib import closing
from dataclasses import dataclass
from random import Random

import pytest

from blocksight import load
from blocksight.engine import blockness, blokus
from blocksight.engine.blockness.record import Memory
from blocksight.engine.blockness.record import Record as LakeRecord
from blocksight.engine.blockness.retell import retold
from blocksight.engine.blokus.follow.cell_odds import CellOdds
from blocksight.engine.blokus.follow.explain import explain
from blocksight.engine.blokus.moves import placements
from blocksight.engine.blokus.record import Record
from blocksight.engine.blokus.search import HINT_WORK, best_move
from blocksight.games import files_of, game_named, watcher_of
from blocksight.games.protocol import FrameObservation
from blocksight.webui.app import create_app, open_services
from tests.material import bare_table, form

STEPS = 70
RESULT = ("sides", "places", "winners", "finished", "legal", "provisional")
PHOTO = bare_table()


@dataclass
class Board:
    moves: list
    colours = blokus.DUO.colours
    name = "duo"

    @property
    def position(self):
        return blokus.position_after(self.moves, blokus.DUO)

    def as_record(self):
        return Record(self.position, is_followed=True)

    def explain(self, record):
        return explain(record, CellOdds.of(self.position))

    def legal_moves(self, colour):
        return blokus.legal_moves(
            self.position, colour, start=blokus.DUO.conventional_starts[colour]
        )

    def wild_moves(self, colour):
        free = blokus.DUO.board & ~self.position.occupied
        return [blokus.Move(colour, mask) for mask in placements(free, free, blokus.PIECES[1:4])]


@dataclass
class Lake:
    moves: list
    colours = ("green", "orange")
    name = "blockness"
    rules = blockness.Rules(blockness.default_kit(), 2)

    @property
    def position(self):
        return blockness.position_after(self.moves)

    def as_record(self):
        return LakeRecord(self.position, kit=self.rules.kit, memory=Memory())

    def explain(self, record):
        since = {arch.holes: len(record.moves) for arch in self.position.arches}
        return retold(record, self.position, since, (), self.position.colours)

    def legal_moves(self, colour):
        return blockness.legal_moves(self.position, colour, self.rules)

    def wild_moves(self, colour):
        anywhere = blockness.legal_moves(blockness.Position(), colour, self.rules)
        return [
            move
            for move in anywhere
            if self.position.skyline.keys().isdisjoint(move.arch.footprint)
        ]


class Evening:
    def __init__(self, folder, board, rng):
        self.folder, self.board, self.rng = folder, board, rng
        self.services, self.finals = None, {}
        self.restart()
        self.ask("PATCH", "/settings", game=board.name)
        self.table = f"/tables/{self.ask('POST', '/tables')['id']}"
        self.look()

    def ask(self, method, path, **body):
        response = self.client.open(f"/api/v1{path}", method=method, json=body or None)
        assert response.status_code < 300, response.json
        return response.json if response.is_json else response.data

    def game(self):
        play = self.ask("GET", self.table)["play"]
        return play and play["game"]

    def look(self):
        assert self.client.post(f"/api/v1{self.table}/photos", data=form(PHOTO)).status_code == 200

    def change(self, **changes):
        if game := self.game():
            self.finals.pop(game["id"], None)
            self.ask("PATCH", f"/games/{game['id']}", revision=game["revision"], **changes)

    def lay(self, choose, skip=0):
        colours = self.board.colours
        last = colours.index(self.board.moves[-1].colour) if self.board.moves else -1
        for step in (1, 2):
            if moves := choose(colours[(last + step + skip) % 2]):
                self.board.moves.append(self.rng.choice(moves))
                return self.look()
        return None

    def move(self):
        for _ in range(self.rng.choice([1, 1, 2, 6])):
            self.lay(self.board.legal_moves)

    def foul(self):
        self.lay(*self.rng.choice([(self.board.wild_moves, 0), (self.board.legal_moves, 1)]))
        play = self.ask("GET", self.table)["play"]
        for place in play["alerts"] if play and self.rng.random() < 0.5 else ():
            self.ask("DELETE", f"{self.table}/alerts/{place}")

    def take_back(self):
        del self.board.moves[-1:]
        self.look()

    def pack_up(self):
        while self.board.moves:
            del self.board.moves[-self.rng.randint(1, 5) :]
            self.look()

    def correct(self):
        earlier = type(self.board)(self.board.moves[:-1]).as_record()
        self.change(position=game_named(self.board.name).rules.position_keys(earlier))

    def name(self):
        self.change(
            players=dict(
                zip(self.board.colours, self.rng.sample(["Ann", "Bo", "Cy"], 2), strict=True)
            )
        )

    def stop(self):
        self.name()
        self.change(final=True)

    def reopen(self):
        self.change(final=False)

    def delete_and_undo(self):
        if game := self.game():
            self.ask("DELETE", f"/games/{game['id']}")
            assert self.game() is None
            assert self.ask("POST", f"/games/{game['id']}/restore") == game == self.game()

    def restore(self):
        if game := self.game():
            self.finals.pop(game["id"], None)
            old = self.rng.choice(self.ask("GET", f"/games/{game['id']}/revisions")["revisions"])
            back = self.ask("POST", f"/games/{game['id']}/revisions/{old['revision']}/restore")
            assert result_of(back["answer"]) == result_of(old["result"])

    def restart(self):
        self.close()
        self.services = open_services(self.folder)
        self.client = create_app(self.services).test_client()

    def close(self):
        if self.services:
            self.services.close()

    def check(self):
        rows = {row["id"]: row for row in self.ask("GET", "/games?limit=200")["games"]}
        for game_id, result in self.finals.items():
            assert result_of(rows[game_id]["result"]) == result, "a final result has changed"
        wins = [
            name
            for row in rows.values()
            if row["result"]["finished"]
            for c in row["result"]["winners"]
            if (name := row["players"].get(c))
        ]
        listed = self.ask("GET", "/players")["players"]
        assert sorted(wins) == sorted(p["name"] for p in listed for _ in range(p["wins"]))
        if game := self.game():
            self.check_game(game, rows[game["id"]])
            if game["final"]:
                self.finals[game["id"]] = result_of(game["answer"])

    def check_game(self, game, row):
        path, answer = f"/games/{game['id']}", game["answer"]
        assert self.ask("GET", path) == game
        assert result_of(row["result"]) == result_of(answer)
        assert game["turn"]["finished"] == bool(answer["finished"])
        # A record of no moves still names its colours, as an empty board does not.
        for extension in ("json", *(files_of(game["game"]).FORMATS if answer["sides"] else ())):
            exported = load(self.client.get(f"/api/v1{path}/export.{extension}").data)
            assert result_of(exported.to_dict()) == result_of(answer), extension
            assert exported.played.move_count == len(game["record"]["moves"])
        table = csv.DictReader(
            io.StringIO(self.ask("GET", f"{path}/export.csv").decode("utf-8-sig"))
        )
        assert [(int(line["score"]), line["winner"] == "yes") for line in table] == [
            (side["score"], bool(answer["finished"]) and side["colours"][0] in answer["winners"])
            for side in answer["sides"]
        ]
        for colour, facts in answer["colours"].items():
            if facts["can_move"] is not None:
                moves = self.ask("GET", f"{path}/moves?colour={colour}")["moves"]
                assert bool(moves) == facts["can_move"]
                if len(moves) < 40:
                    hint = self.ask("GET", f"{path}/hint?colour={colour}")["hint"]
                    assert (
                        hint["move"] in [move["move"] for move in moves] if moves else hint is None
                    )


def result_of(answer):
    return {key: answer[key] for key in RESULT}


DEEDS = {
    Evening.move: 10, Evening.foul: 2, Evening.take_back: 2, Evening.correct: 1, Evening.name: 1,
    Evening.stop: 1, Evening.reopen: 1, Evening.pack_up: 1, Evening.delete_and_undo: 1,
    Evening.restore: 1, Evening.restart: 1,
}  # fmt: skip


@pytest.mark.parametrize("seed", range(int(os.environ.get("EVENINGS", "3"))))
@pytest.mark.parametrize("kind", [Board, Lake])
def test_every_report_agrees_and_no_final_result_changes_but_by_a_person(
    kind, seed, tmp_path, monkeypatch
):
    board, rng = kind([]), Random(seed)
    frame = FrameObservation(board.name, [(0, 0), (9, 0), (9, 9), (0, 9)], board)
    monkeypatch.setattr(watcher_of(board.name), "observe", lambda *_: frame)
    monkeypatch.setattr(best_move, "__defaults__", (HINT_WORK // 100,))
    with closing(Evening(tmp_path / "evening", board, rng)) as evening:
        for deed in rng.choices([*DEEDS], [*DEEDS.values()], k=STEPS):
            print(deed.__name__)
            deed(evening)
            evening.check()
        assert evening.ask("GET", "/games")["games"]


@pytest.mark.parametrize("is_let_stand", [False, True])
def test_a_foul_that_ends_the_game_can_be_put_right_until_it_is_let_stand(
    is_let_stand, tmp_path, monkeypatch
):
    board, (*earlier, last) = Board([]), blokus.playout(Random(0), blokus.DUO)
    frame = FrameObservation(board.name, [(0, 0), (9, 0), (9, 9), (0, 9)], board)
    monkeypatch.setattr(watcher_of(board.name), "observe", lambda *_: frame)
    free = blokus.DUO.board & ~Board(earlier).position.occupied
    foul = next(
        move
        for move in (
            blokus.Move(last.colour, mask) for mask in placements(free, free, blokus.PIECES)
        )
        if move not in Board(earlier).legal_moves(last.colour)
        and not any(map(Board([*earlier, move]).legal_moves, board.colours))
    )
    with closing(Evening(tmp_path, board, Random(0))) as evening:
        for move in (*earlier, foul):
            board.moves.append(move)
            evening.look()
        assert (evening.game()["answer"]["finished"], evening.game()["final"]) == (True, False)
        if is_let_stand:
            evening.change(final=True)
        board.moves[-1] = last
        evening.look()
        game = evening.game()
    assert (game["final"], game["answer"]["legal"]) == (True, not is_let_stand)
