from random import Random

from benchmarks.review import final_lead, middling
from blocksight.engine.blokus import (
    DUO,
    Colour,
    Position,
    largest_first,
    legal_moves,
    open_corners,
    playout,
    position_after,
)
from blocksight.engine.blokus.hint import options_of, suggest
from blocksight.engine.blokus.record import Record
from blocksight.engine.blokus.review import turning_points
from blocksight.engine.options import Options
from tests.engine.blokus.boards import draw, move

BLUE, YELLOW, RED, GREEN = Colour
MID_GAME = position_after(playout(Random(2))[:24])


def hint_for(position, colour, **options):
    return suggest(Record(position), colour, Options(**options))


def test_a_hint_is_legal_and_always_the_same_and_its_reasons_are_what_the_move_does():
    hint = hint_for(MID_GAME, BLUE)
    assert hint.move in legal_moves(MID_GAME, BLUE)
    assert hint == hint_for(MID_GAME, BLUE)
    after, lost = MID_GAME.painted(BLUE, hint.move.mask), 0
    for colour in (YELLOW, RED, GREEN):
        lost |= open_corners(MID_GAME, colour) & ~open_corners(after, colour)
    assert hint.corners_blocked == lost
    assert hint.corners_gained
    assert not hint.corners_gained & open_corners(MID_GAME, BLUE)
    assert f"gains {hint.corners_gained.bit_count()} corner" in hint.in_words(MID_GAME.variant)


def test_a_partners_corners_do_not_count_as_blocked():
    assert hint_for(MID_GAME, BLUE, sides=(tuple(Colour),)).corners_blocked == 0


def test_a_blocked_colour_gets_no_hint():
    assert hint_for(draw("B. .Y").position, BLUE) is None


def test_pieces_that_touch_after_a_foul_are_not_offered_again():
    moves = [move(BLUE, "a20,b20,c20,d20"), move(RED, "t1"), move(BLUE, "a19,b19")]
    offered = {
        each.piece.name for each in options_of(Record(Position.empty()).with_moves(moves), BLUE)
    }
    assert len(offered) == 19
    assert not offered & {"I2", "I4"}


def test_hints_beat_a_player_who_moves_first_and_plays_the_largest_piece():
    def hinted(position, moves, rng):
        return hint_for(position, YELLOW).move

    end = position_after(playout(Random(0), DUO, player={BLUE: largest_first, YELLOW: hinted}), DUO)
    assert end.cells_of(YELLOW).bit_count() > end.cells_of(BLUE).bit_count()


def test_a_review_finds_small_pieces_wasted_early_and_its_move_really_does_better():
    def wasteful(position, moves, rng):
        return moves[0] if position.cells_of(BLUE) else largest_first(position, moves, rng)

    moves = playout(Random(1), DUO, player={BLUE: wasteful, YELLOW: middling})
    record = Record(Position.empty(DUO)).with_moves(moves)
    worst = max(turning_points(record, Options()), key=lambda each: each.gain)
    assert worst.played == moves[worst.number - 1]
    assert worst.better in legal_moves(
        position_after(moves[: worst.number - 1], DUO), worst.played.colour
    )
    better, played = (
        sum(final_lead(moves[: worst.number - 1], each, record, Random(seed)) for seed in range(12))
        for each in (worst.better, worst.played)
    )
    assert better > played


def test_a_review_says_nothing_of_moves_that_hardly_matter():
    moves = playout(Random(1), DUO)
    ending = Record(position_after(moves[:-1], DUO)).with_moves(moves[-1:])
    assert turning_points(ending, Options()) == []
