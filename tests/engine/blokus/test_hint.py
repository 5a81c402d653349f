from random import Random

import pytest

from benchmarks.hints import at_level, blokus_lead
from blocksight.engine.blokus import CLASSIC, DUO, Colour, Position, legal_moves, open_corners
from blocksight.engine.blokus.choices import options_of
from blocksight.engine.blokus.hint import search_for, suggest
from blocksight.engine.blokus.judge import judge
from blocksight.engine.blokus.record import Record
from blocksight.engine.errors import BlocksightError
from blocksight.engine.options import Options
from tests.engine.blokus.boards import draw, move
from training.blokus.playout import playout, position_after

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


@pytest.mark.parametrize("variant", [DUO, CLASSIC])
def test_the_search_keeps_the_same_board_and_score_as_the_rules(variant):
    """Through a whole game, in which one colour places every piece."""
    record, options = (
        Record(Position.empty(variant), starts=variant.conventional_starts),
        Options(sides=tuple((c,) for c in variant.colours)),
    )
    search, moves = search_for(record, BLUE, options), []
    position, outlook, able = search.start, search.outlook, list(enumerate(variant.colours))
    while able:
        for seat, colour in tuple(able):
            listed = outlook.moves(position, seat)
            legal = options_of(record.with_moves(moves), colour)
            assert [outlook.masks[each] for each in listed] == [each.mask for each in legal]
            if not legal:
                able.remove((seat, colour))
                continue
            after = outlook.after(position, seat, listed)
            # The others play as badly as they can.
            at = (outlook.final_points(after, seat)[:, seat] * (-1 if seat else 1)).argmax()
            position, moves = after.taken([at]), [*moves, legal[at]]
    scores = [each.score for each in judge(record.with_moves(moves), options).colours.values()]
    assert scores[0] >= 15
    assert position.points[:, 0].tolist() == [89 + score for score in scores]


@pytest.mark.parametrize(("level", "below", "games"), [(2, 1, 10), (3, 2, 10), (4, 2, 1)])
def test_a_level_ends_ahead_of_a_lower_one(level, below, games):
    players = [at_level(below, []), at_level(level, [])]
    assert sum(blokus_lead("duo", players, Random(seed)) for seed in range(games)) < 0


@pytest.mark.parametrize("level", [1, 3, 4])
def test_a_seated_player_varies_with_its_seed_alone(level):
    record = Record(Position.empty(DUO))
    chosen = [suggest(record, BLUE, Options(), level, seed).move for seed in (0, 0, 1, 2, 3)]
    assert chosen[0] == chosen[1]
    assert len(set(chosen)) > 1


@pytest.mark.parametrize("level", [0, 6, "3", True, 2.0])
def test_a_level_that_there_is_not_is_refused(level):
    with pytest.raises(BlocksightError, match="from 1 to 5"):
        suggest(Record(MID_GAME), BLUE, Options(), level)
