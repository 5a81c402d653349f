from random import Random

from blocksight.engine.blokus import (
    DUO,
    Colour,
    largest_first,
    legal_moves,
    open_corners,
    playout,
    position_after,
)
from blocksight.engine.blokus.hint import suggest
from blocksight.engine.blokus.scoring import score
from tests.engine.boards import draw

BLUE, YELLOW, RED, GREEN = Colour
MID_GAME = position_after(playout(Random(2))[:24])


def test_a_hint_is_legal_and_always_the_same():
    hint = suggest(MID_GAME, BLUE)
    assert hint.move in legal_moves(MID_GAME, BLUE)
    assert hint == suggest(MID_GAME, BLUE)


def test_the_reasons_are_what_the_move_does():
    hint = suggest(MID_GAME, BLUE)
    after = MID_GAME.painted(BLUE, hint.move.mask)
    lost = 0
    for colour in (YELLOW, RED, GREEN):
        lost |= open_corners(MID_GAME, colour) & ~open_corners(after, colour)
    assert hint.corners_blocked == lost
    assert hint.corners_gained
    assert not hint.corners_gained & open_corners(MID_GAME, BLUE)
    assert f"gains {hint.corners_gained.bit_count()} corner" in hint.in_words(MID_GAME.variant)


def test_a_partners_corners_do_not_count_as_blocked():
    assert suggest(MID_GAME, BLUE, partners=[YELLOW, RED, GREEN]).corners_blocked == 0


def test_a_blocked_colour_gets_no_hint():
    assert suggest(draw("B. .Y").position, BLUE) is None


def test_hints_beat_a_player_who_moves_first_and_plays_the_largest_piece():
    def hinted(position, moves, rng):
        return suggest(position, YELLOW).move

    for seed in range(3):
        moves = playout(Random(seed), DUO, player={BLUE: largest_first, YELLOW: hinted})
        end = position_after(moves, DUO)
        assert score(end, YELLOW) > score(end, BLUE)
