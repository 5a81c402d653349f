"""Whole seeded games, seen perfectly."""

import json
from random import Random

import pytest

from blocksight.engine.blokus import CLASSIC, DUO, PIECE_BY_NAME
from blocksight.engine.blokus.game import GameState
from blocksight.engine.blokus.moves import Move, legal_moves, placements
from blocksight.engine.errors import MismatchError
from blocksight.games import game_named
from blocksight.games.saved import game_from_dict
from blocksight.model.game import Game
from blocksight.model.saved import game_to_dict
from tests.engine.blokus.follow.tabletop import Tabletop, move_call
from training.blokus.playout import playout, position_after, random_player
from training.blokus.video_script import MISHAPS, script

SEATINGS = [(CLASSIC, 4), (CLASSIC, 4), (CLASSIC, 3), (CLASSIC, 2), (DUO, 2)]


def seeded_game(seed):
    rng, (variant, players) = Random(seed), SEATINGS[seed % len(SEATINGS)]
    order = rng.sample(variant.colours, players)
    player = {"player": random_player} if seed % 2 else {}
    return rng, variant, order, playout(rng, variant, order=order, **player)


@pytest.mark.parametrize("seed", range(15))
def test_every_move_and_mishap_is_called_and_nothing_else(seed):
    rng, variant, order, moves = seeded_game(seed)
    table = Tabletop(variant=variant)
    for beat in script(rng, variant, moves, MISHAPS):
        table.pieces = list(beat.pieces)
        assert table.look() == list(beat.calls)
    assert table.record.as_played()[1] == moves
    assert table.record.known_order == tuple(order)
    assert table.is_finished


@pytest.mark.parametrize("seed", range(5))
def test_the_turn_agrees_with_the_rules_once_the_order_is_known(seed):
    _, variant, order, moves = seeded_game(seed)
    table, state, passes = Tabletop(variant=variant), GameState.new(variant, order), []
    for number, move in enumerate(moves, 1):
        table.lay(move)
        state = state.after(move)
        passes += [event.keys["colour"] for event in table.events if event.name == "pass"]
        if number > len(order):
            assert table.record.to_move == state.to_move
            assert table.is_finished == state.finished
        assert not any(state.can_move(colour) for colour in passes)
    assert sorted(passes) == sorted(order)


@pytest.mark.parametrize("seed", range(20))
def test_joining_late_and_missing_frames_raises_no_alarm(seed):
    rng, variant, _, moves = seeded_game(seed)
    at = rng.choice([0, 1, 3, rng.randrange(len(moves))])
    table = Tabletop(moves[:at], variant=variant)
    while at < len(moves):
        batch = moves[at : at + rng.choice([1, 1, 2, 3, 6, 9])]
        assert sorted(table.lay(*batch)) == sorted(map(move_call, batch))
        at += len(batch)
    assert table.is_finished


@pytest.mark.parametrize("seed", range(5))
def test_up_to_a_round_between_frames_is_put_in_its_true_order(seed):
    rng, variant, order, moves = seeded_game(seed)
    table, at = Tabletop(played=moves[:1], variant=variant), 1
    while at < 7 * len(order):
        batch = moves[at : at + rng.randint(1, len(order))]
        assert table.lay(*rng.sample(batch, len(batch))) == list(map(move_call, batch))
        at += len(batch)


@pytest.mark.parametrize("seed", range(5))
def test_a_saved_game_resumes_the_same(seed):
    rng, variant, _, moves = seeded_game(seed)
    table = Tabletop(variant=variant)
    for beat in script(rng, variant, moves[:20], MISHAPS):
        table.pieces = list(beat.pieces)
        table.look()
        resumed = game_from_dict(
            json.loads(json.dumps(game_to_dict(Game(game_named(variant.name), table.record))))
        ).record
        assert (resumed, resumed.now) == (table.record, table.record.now)


@pytest.mark.parametrize("seed", range(30))
def test_whatever_is_done_to_the_board_the_record_shows_the_board(seed):
    rng, variant, _, moves = seeded_game(seed)
    table, lifted = Tabletop(moves[: rng.choice([0, 9])], variant=variant), []
    for _ in range(30):
        for _ in range(rng.choice([1, 1, 1, 2])):
            colour, position, deed = rng.choice(variant.colours), table.position, rng.random()
            free = variant.board & ~position.occupied
            if deed < 0.2 and table.pieces:
                lifted.append(table.pieces.pop(rng.choice([-1, rng.randrange(len(table.pieces))])))
            elif deed < 0.35 and lifted and not lifted[-1].mask & ~free:
                table.pieces.append(lifted.pop())
            elif deed < 0.45:
                anywhere = placements(free, free, [PIECE_BY_NAME[rng.choice(["I1", "V3", "P"])]])
                table.pieces.append(Move(colour, rng.choice(anywhere)))
            elif legal := legal_moves(position, colour):
                table.pieces.append(rng.choice(legal))
        try:
            table.correct(table.pieces) if rng.random() < 0.15 else table.look()
        except MismatchError:
            table.correct(table.pieces)
        record = table.record
        start, played = record.as_played()
        for move in played:
            start = start.painted(*move)
        assert start == record.placed.position == position_after(record.placed.pieces, variant)
        flagged = record.disputed | sum(record.overruled)
        assert start.painted(None, flagged) == table.position.painted(None, flagged)


@pytest.fixture(scope="module")
def all_placed():
    """One colour alone lays all 21, the single square last."""
    for seed in range(100):
        moves = playout(Random(seed), order=CLASSIC.colours[:1])
        if len(moves) == 21 and moves[-1].piece.name == "I1":
            return moves
    raise AssertionError("no such game")


def test_it_knows_that_the_single_square_went_last(all_placed):
    assert Tabletop(all_placed[:19], all_placed[19:]).record.single_last == {"blue": True}


def test_it_knows_that_the_single_square_did_not_go_last(all_placed):
    *rest, other, single = all_placed
    assert Tabletop([*rest, single], [other]).record.single_last == {"blue": False}


def test_the_last_piece_is_not_guessed_when_two_appeared_together(all_placed):
    table = Tabletop(all_placed[:19])
    table.lay(*all_placed[19:])
    assert table.is_finished
    assert table.record.single_last == {}
