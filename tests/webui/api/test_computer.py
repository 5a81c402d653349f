"""The computer's seat, through the API."""

from random import Random

import pytest

from blocksight.engine.blockness import default_kit
from blocksight.engine.blockness.position import Position as Lake
from blocksight.engine.blockness.record import Record as LakeRecord
from blocksight.engine.blokus import CLASSIC, DUO, legal_moves
from blocksight.engine.blokus.game import GameState
from blocksight.games import display_of, game_named
from blocksight.model.game import Game
from tests.engine.blokus.follow.tabletop import BLUE, GREEN, OPENING, RED, YELLOW, piece
from tests.stills import SIDE_BY_SIDE
from tests.webui.tabletop import SeenTable, move_of
from training.blokus.playout import position_after

ASTRAY = piece(YELLOW, "k10")


@pytest.fixture
def ask(host):
    return lambda table, method="POST": host.open(f"{table.path}/computer", method=method).json[
        "offer"
    ]


@pytest.mark.parametrize(
    ("variant", "order", "computer"),
    [
        (DUO, (BLUE, YELLOW), {"blue": 1}),
        (CLASSIC, (BLUE, RED), {"red": 2}),
        (CLASSIC, (BLUE, YELLOW, RED, GREEN), {"yellow": 1, "green": 1}),
    ],
)
def test_it_moves_on_its_turns_and_on_no_others(store, host, ask, variant, order, computer):
    players = {str(colour): f"Ann {colour}" for colour in order if colour not in computer}
    table, rng = SeenTable(store, variant, computer=computer, players=players), Random(1)
    state = GameState.new(variant, order)
    while (due := state.to_move) and len(table.pieces) < (50 if variant is DUO else 9):
        offer = ask(table)
        assert (offer and offer["colour"]) == (due if due in computer else None)
        move = move_of(offer) if offer else rng.choice(state.legal_moves(due))
        assert state.why_illegal(move) is None
        state = state.after(move)
        table.lay(move)
    if not due:
        assert ask(table) is None
        assert host.get("/api/v1/players").json["left_out"]["games"][0]["why"] == "computer"


def test_a_piece_laid_elsewhere_is_asked_about_and_moved_or_kept(store, ask):
    table = SeenTable(store, computer={"blue": 2, "yellow": 2})
    table.lay(*OPENING)
    meant = ask(table)
    other = next(m for m in legal_moves(position_after(OPENING), BLUE) if m != move_of(meant))

    table.show(*OPENING, SIDE_BY_SIDE)
    assert ask(table) == meant
    table.show(*OPENING, other)
    assert ask(table) == {**meant, "laid": [list(cell) for cell in other.cells]}
    table.show(*OPENING, other, ASTRAY)
    assert ask(table) is None
    table.show(*OPENING, other)
    table.show(*OPENING, move_of(meant))
    assert ask(table)["colour"] == "yellow"

    table.show(*OPENING)
    assert ask(table) == meant
    table.show(*OPENING, other)
    assert ask(table)["laid"]
    assert ask(table, "DELETE")["colour"] == ask(table)["colour"] == "yellow"


def test_it_opens_its_games_in_different_ways(store, ask):
    assert len({ask(SeenTable(store, computer={"blue": 3}))["move"] for _ in range(8)}) > 1


def test_it_plays_block_ness_only_with_a_kit(store, host, ask):
    colour = display_of("blockness").page_facts("blockness")["colours"][0]

    def answer(kit):
        game = Game(game_named("blockness"), LakeRecord(Lake(), kit=kit), computer={colour: 1})
        table = store.tables.add()
        store.tables.seat(table.id, store.games.add(game).id)
        return host.post(f"/api/v1/tables/{table.id}/computer").json

    assert answer(None)["error"]["code"] == "no-kit"
    assert answer(default_kit())["offer"]["colour"] == colour
