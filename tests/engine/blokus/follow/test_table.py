"""What people really do at a table, and what a camera makes of it."""

import pytest

from blocksight.engine.blokus import Move
from blocksight.engine.blokus.record import Record
from blocksight.engine.errors import CoveredError, MismatchError
from tests.engine.blokus.follow.tabletop import (
    BLUE,
    GREEN,
    OPENING,
    RED,
    THIRD_ROUND,
    YELLOW,
    Tabletop,
    foul_call,
    move_call,
    piece,
    takeback_call,
)
from training.blokus.playout import position_after

BLUES, YELLOWS, REDS, GREENS = THIRD_ROUND
ALONGSIDE = piece(BLUE, "e18 f18")


def cells(names):
    return piece(BLUE, names).mask


@pytest.fixture
def table():
    return Tabletop(played=OPENING)


@pytest.mark.parametrize(
    ("move", "rule"),
    [
        (ALONGSIDE, "edge-contact"),
        (piece(BLUE, "h19"), "edge-contact"),  # the two together look like the unplayed I5
        (piece(BLUE, "j10 k10"), "no-corner-contact"),
        (piece(BLUE, "h18 h17 h16"), "duplicate-piece"),
        (YELLOWS, "out-of-turn"),
        (piece(GREEN, "h3 h4"), "out-of-turn"),
    ],
)
def test_a_foul_is_called_once_and_can_be_taken_back(table, move, rule):
    assert table.lay(move) == [foul_call(move, rule)]
    assert table.look() == []
    assert table.lift(move, then=[BLUES]) == [takeback_call(move), move_call(BLUES)]


def test_a_first_piece_must_cover_a_corner():
    move = piece(RED, "b2 c2")
    assert Tabletop().lay(move) == [foul_call(move, "no-start-corner")]


def test_play_goes_on_quietly_after_a_foul_that_stands(table):
    table.lay(piece(BLUE, "h19"))
    for move in [YELLOWS, REDS, GREENS, piece(BLUE, "i18 i17 i16 i15 i14")]:
        assert table.lay(move) == [move_call(move)]


def test_a_foul_is_mended_after_the_next_player_has_moved(table):
    table.lay(ALONGSIDE)
    table.lay(YELLOWS)
    assert table.lift(ALONGSIDE) == [takeback_call(ALONGSIDE)]
    assert table.lay(BLUES) == [move_call(BLUES)]
    assert table.lay(REDS) == [move_call(REDS)]
    assert table.record.as_played()[1] == [*OPENING, BLUES, YELLOWS, REDS]


@pytest.mark.parametrize("rest", [[BLUES, REDS, GREENS], [REDS, GREENS, BLUES]])
def test_a_move_out_of_turn_that_stands_raises_one_alarm(table, rest):
    table.lay(YELLOWS)
    for move in rest:
        assert table.lay(move) == [move_call(move)]


def test_a_colour_skipped_again_has_passed_and_is_then_left_in_peace(table):
    table.lay(YELLOWS)
    table.lay(REDS, GREENS)
    move = piece(YELLOW, "l13 l12")
    assert table.lay(move) == [("foul", BLUE, 0, "illegal-pass"), move_call(move)]
    assert table.events[0].keys["cells"]
    for move in [piece(RED, "l8 l9"), piece(GREEN, "i8 i9"), piece(YELLOW, "k11")]:
        assert table.lay(move) == [move_call(move)]


def test_the_order_is_the_one_played_even_against_the_seats():
    swapped = [OPENING[at] for at in (0, 2, 1, 3, 4, 6, 5, 7)]
    assert Tabletop(played=swapped).record.known_order == (BLUE, RED, YELLOW, GREEN)


def test_colours_left_in_the_box_are_not_waited_for():
    table = Tabletop(played=OPENING[::2])
    assert table.record.known_order == (BLUE, RED)
    assert table.record.to_move == BLUE


def test_someone_who_plays_alone_is_not_fouling_and_nor_is_one_who_then_joins_in():
    table = Tabletop(played=[*OPENING[::4], BLUES])
    assert table.record.to_move == BLUE
    assert table.lay(OPENING[1]) == [move_call(OPENING[1])]
    assert table.lay(OPENING[5]) == [foul_call(OPENING[5], "out-of-turn")]


def test_after_joining_the_turn_is_only_a_guess_but_twice_running_is_a_foul():
    table = Tabletop(OPENING[:6])
    assert (table.record.to_move, table.record.likely_to_move) == (None, RED)
    assert table.lay(BLUES) == [move_call(BLUES)]
    again = piece(BLUE, "i13")
    assert table.lay(again) == [foul_call(again, "out-of-turn")]


def test_several_moves_are_taken_back_latest_first(table):
    assert table.lift(*OPENING[-3:]) == [takeback_call(move) for move in OPENING[:-4:-1]]
    assert table.record.to_move == YELLOW


def test_a_piece_from_before_the_join_can_be_taken_back_unless_others_hang_on_it():
    assert Tabletop(OPENING).lift(OPENING[-1]) == [takeback_call(OPENING[-1])]
    assert Tabletop(OPENING).lift(OPENING[0]) == [foul_call(OPENING[0], "piece-moved")]


@pytest.mark.parametrize("after", ["h18 h17 h16 h15 i15", "h18 i18 j18 k18 l18", "h18 h17 h16 i16"])
def test_the_last_piece_may_be_slid_or_changed_until_the_next_player_moves(table, after):
    table.lay(BLUES)
    other = piece(BLUE, after)
    assert table.lift(BLUES, then=[other]) == [takeback_call(BLUES), move_call(other)]


def test_an_older_piece_moved_is_a_foul_until_it_is_put_back(table):
    old, new = OPENING[4], piece(BLUE, "e19 f19 g19 h19")
    both = Move(BLUE, old.mask | new.mask)
    assert table.lift(old, then=[new]) == [foul_call(both, "piece-moved")]
    assert table.lift(new, then=[old]) == [takeback_call(both)]
    assert table.record.now.fouls == 0


def test_a_removed_piece_put_back_after_play_went_on_is_not_a_move(table):
    table.lift(OPENING[5])
    table.lay(BLUES)
    assert table.lay(OPENING[5]) == [takeback_call(OPENING[5])]
    assert table.record.to_move == YELLOW


def test_two_take_backs_in_the_wrong_order_end_without_a_foul(table):
    table.lift(OPENING[-2])
    table.lift(OPENING[-1])
    assert (table.record.now.fouls, table.record.to_move) == (0, RED)


def test_a_swept_board_is_not_a_heap_of_fouls(table):
    with pytest.raises(MismatchError):
        table.lift(*OPENING[:5])


def test_glare_on_part_of_a_piece_changes_nothing_but_is_flagged(table):
    assert table.look(odds=[(piece(BLUE, "e19 f19"), -10)]) == []
    assert table.record.disputed == cells("e19 f19")
    table.look()
    assert table.record.disputed == 0


@pytest.mark.parametrize("speck", ["j10", "e18", "h18"])
def test_a_faint_speck_is_no_piece(table, speck):
    assert table.look(odds=[(piece(BLUE, speck), 2)]) == []


def test_the_rules_settle_a_doubtful_cell_and_flag_it(table):
    # Without it, the rest would be a second I4.
    assert table.lay(BLUES, odds=[(piece(BLUE, "h14"), -1.5)]) == [move_call(BLUES)]
    assert table.record.unsure == cells("h14")
    table.look()
    assert table.record.unsure == 0


def test_a_move_misread_in_glare_is_put_right_later_without_a_foul(table):
    true = piece(BLUE, "h18 h17 h16 i16 j16")
    table.lay(true, odds=[(piece(BLUE, "j16"), -2)])
    table.lay(YELLOWS, odds=[(piece(BLUE, "j16"), -2)])
    assert table.look() == [takeback_call(piece(BLUE, "h18 h17 h16 i16")), move_call(true)]
    assert table.record.as_played()[1] == [*OPENING, true, YELLOWS]


def test_a_piece_still_held_gets_no_verdict(table):
    with pytest.raises(CoveredError):
        table.lay(ALONGSIDE, hand=cells("e17 f17 e16 f16"))


def test_a_hand_resting_elsewhere_does_not_hold_up_the_game(table):
    hand = cells("a1 b1 c1 d2 d1 d3 c2 c3")
    assert table.look(hand=hand) == []
    assert table.lay(BLUES, hand=hand) == [move_call(BLUES)]


def test_nobody_is_accused_while_a_hand_could_hide_the_missing_move(table):
    with pytest.raises(CoveredError):
        table.lay(BLUES, YELLOWS, hand=BLUES.mask)
    assert table.look() == [move_call(BLUES), move_call(YELLOWS)]


def test_paper_in_the_shape_of_a_move_is_the_move_of_the_colour_that_is_due(table):
    assert table.look(paper=BLUES.mask) == [move_call(BLUES)]
    assert table.lay(YELLOWS, paper=BLUES.mask) == [move_call(YELLOWS)]


def test_paper_from_before_the_join_draws_no_accusation():
    table = Tabletop(OPENING[:4] + OPENING[5:])
    table.record = Record(table.position, paper=OPENING[4].mask, is_followed=True)
    for move in THIRD_ROUND:
        assert table.lay(move, paper=OPENING[4].mask) == [move_call(move)]


def test_a_correction_keeps_its_place_and_outlives_the_misreading(table):
    misread = piece(BLUE, "h18 h17 h16 h15")
    assert table.lay(misread) == [foul_call(misread, "duplicate-piece")]
    table.lay(YELLOWS)
    table.correct([*OPENING, BLUES, YELLOWS])
    assert table.look() == []
    assert table.lay(REDS) == [move_call(REDS)]
    assert table.record.as_played()[1] == [*OPENING, BLUES, YELLOWS, REDS]
    assert table.record.now.fouls == 0


def test_a_phantom_that_was_erased_stays_erased_but_the_cell_can_be_played(table):
    phantom = piece(BLUE, "h18")
    table.lay(phantom)
    assert table.correct(OPENING) == [takeback_call(phantom)]
    assert table.look() == []
    assert table.lift(phantom, then=[BLUES]) == [move_call(BLUES)]


def test_entering_a_missed_move_clears_the_accusation(table):
    table.lay(YELLOWS)
    table.correct([*OPENING, BLUES, YELLOWS])
    assert table.look() == []
    assert (table.record.now.fouls, table.record.to_move) == (0, RED)
    assert table.record.placed.position == position_after([*OPENING, BLUES, YELLOWS])


@pytest.mark.parametrize("is_seen_bare", [True, False])
def test_a_move_erased_as_misread_counts_when_it_is_really_played(table, is_seen_bare):
    table.lay(BLUES)
    table.correct(OPENING)
    if is_seen_bare:
        assert table.lift(BLUES) == []
        assert table.lay(BLUES) == [move_call(BLUES)]
    assert table.lay(YELLOWS)[-1] == move_call(YELLOWS)
    assert table.record.as_played()[1] == [*OPENING, BLUES, YELLOWS]
