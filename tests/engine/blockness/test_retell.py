"""How a followed game is told again after each look, here with perfect sight."""

import json
from dataclasses import replace
from random import Random

import pytest

from benchmarks.blockness_live import script_for
from blocksight.engine.blockness import Position, Rules, default_kit
from blocksight.engine.blockness.corrections import corrected
from blocksight.engine.blockness.playout import play_out
from blocksight.engine.blockness.record import Memory, Record
from blocksight.engine.blockness.retell import retold, with_ends_seen
from blocksight.engine.blockness.turns import turn_of
from blocksight.engine.errors import MismatchError
from blocksight.games import game_named
from blocksight.games.blockness.coach import replay
from blocksight.games.saved import game_from_dict
from blocksight.model.game import Game
from blocksight.model.saved import game_to_dict
from blocksight.referee.events import changes
from training.blockness.kits import random_game
from training.blockness.playout import position_after

KIT = default_kit()
_, MOVES = random_game(Random(2), KIT, players=3)


def seeing(record, position, misread=(), are_ends_plain=True):
    since = {arch.holes: len(record.moves) for arch in position.arches}
    record = retold(record, position, since, misread)
    for colour in record.position.colours if are_ends_plain else ():
        record = with_ends_seen(record, colour, position, is_sure=True)
    return record


def followed(counts, kit=KIT):
    record = Record(kit=kit, memory=Memory())
    for count in counts:
        record = seeing(record, position_after(MOVES[:count]))
    return record


def twice_as_long(move):
    further = tuple(2 * to - near for to, near in zip(move.to, move.near_foot, strict=True))
    return replace(move, arch=replace(move.arch, holes=(move.near_foot, further)), to=further)


@pytest.mark.parametrize("number", [0, 2, 4, 6, 1, 3, 5, 7])
def test_a_game_is_recorded_and_its_fouls_are_called(number):
    script, called = script_for(number), []
    record = Record(kit=script.kit if script.has_kit else None, memory=Memory())
    for position, _ in script.scenes():
        before, record = record, seeing(record, position)
        called += [
            e.keys["rule"]
            for e in changes(before.now.entries, record.now.entries)
            if e.name == "foul"
        ]
    assert called == [rule for _, rule in script.scenes() if rule]
    assert (list(record.moves), record.now.fouls) == (script.moves, 0)


def test_it_catches_up_with_several_moves_in_their_order():
    assert followed([1, 2, 3, 4, 7, 12]).moves == tuple(MOVES[:12])


def test_the_latest_moves_can_be_taken_back():
    assert followed([*range(1, 9), 6]).moves == tuple(MOVES[:6])


def test_it_learns_whose_turn_it_is():
    assert turn_of(followed([1, 2])).to_move is None
    assert turn_of(followed(range(1, 6))).to_move == MOVES[5].colour


def test_without_a_kit_a_skipped_colour_is_not_waited_for_again():
    stuck = MOVES[0].colour
    others = [move for move in MOVES[3:9] if move.colour != stuck]
    turn = turn_of(Record(changes=(*MOVES[:3], *others)))
    assert (turn.skipped, turn.to_move, turn.likely) == ((stuck,), None, others[0].colour)


@pytest.mark.parametrize("kit", [KIT, None])
def test_someone_who_plays_alone_is_not_fouling(kit):
    moves = play_out(Rules(KIT, 2), KIT.colours[:1], Random(1))
    record = Record(kit=kit, memory=Memory())
    for count in range(len(moves)):
        record = seeing(record, position_after(moves[: count + 1]))
    assert record.now.fouls == Record(changes=tuple(moves), kit=kit).now.fouls == 0


@pytest.mark.parametrize("joined_at", [2, 3])
def test_the_order_of_start_segments_that_were_seen_together_is_learnt(joined_at):
    since = {move.arch.holes: at * (at >= joined_at) for at, move in enumerate(MOVES)}
    record = Record(changes=tuple(reversed(MOVES[:joined_at])), kit=KIT, memory=Memory())
    for count in range(joined_at + 1, 8):
        record = retold(record, position_after(MOVES[:count]), since, ())
        assert record.now.fouls == 0
    assert record.moves == tuple(MOVES[:7])


def test_a_head_mistaken_for_the_tail_is_put_right_without_a_foul():
    first = position_after(MOVES[:1])
    record = seeing(followed([]), Position(first.arches, first.tails, first.heads))
    for count in range(2, 8):
        record = seeing(record, position_after(MOVES[:count]))
    assert (record.moves, record.now.fouls) == (tuple(MOVES[:7]), 0)


def test_a_colour_or_height_that_is_read_anew_keeps_its_place_in_the_game():
    def misread(move):
        is_first = move.colour == MOVES[0].colour
        return replace(move, arch=replace(move.arch, colour="pink", height=9)) if is_first else move

    record = followed([], kit=None)
    for count in range(1, 4):
        record = seeing(record, position_after(map(misread, MOVES[:count])))
    assert seeing(record, position_after(MOVES[:4])).moves == tuple(MOVES[:4])


def test_a_cleared_lake_is_another_game():
    with pytest.raises(MismatchError):
        seeing(followed(range(1, 16)), Position())


def test_a_foul_that_is_put_right_after_the_next_move_keeps_its_turn():
    record, wrong = followed(range(1, 7)), [*MOVES[:6], twice_as_long(MOVES[6])]
    for moves in (wrong, [*wrong, MOVES[7]]):
        record = seeing(record, position_after(moves))
        assert record.now.fouls
    since = {MOVES[6].arch.holes: 6}
    record = retold(record, position_after(MOVES[:8]), since, ())
    assert (record.moves, record.now.fouls) == (tuple(MOVES[:8]), 0)


def test_a_correction_keeps_the_moves():
    record = seeing(followed(range(1, 7)), position_after([*MOVES[:6], twice_as_long(MOVES[6])]))
    record = corrected(record, Record(position_after(MOVES[:7]), kit=KIT))
    assert (record.moves, record.now.fouls) == (tuple(MOVES[:7]), 0)


@pytest.mark.parametrize("kit", [KIT, None])
def test_a_saved_game_resumes_and_replays(kit):
    game = Game(game_named("blockness"), followed(range(1, 12), kit))
    again = game_from_dict(json.loads(json.dumps(game_to_dict(game))))
    assert (again.record.changes, again.verdict) == (game.record.changes, game.verdict)
    assert len(replay(again.record)) == 12
