import json
from dataclasses import replace
from random import Random

import pytest

from blocksight.engine.blokus import CLASSIC, DUO, Colour, Position, to_cells
from blocksight.engine.blokus.answers import single_last_from
from blocksight.engine.blokus.checks import checks_of
from blocksight.engine.blokus.formats.textgrid import parse_grid
from blocksight.engine.blokus.judge import judge
from blocksight.engine.blokus.notation import parse_cells
from blocksight.engine.blokus.record import Record
from blocksight.engine.blokus.stand_ins import with_stand_ins_counted
from blocksight.engine.errors import BlocksightError
from blocksight.engine.options import Options
from blocksight.reading.loading import options_of
from tests.engine.blokus.boards import SINGLE_AS_A_LINK, SINGLE_AT_AN_END, draw, lay
from training.blokus.playout import playout, position_after

BLUE, YELLOW, RED, GREEN = Colour
FOUR_CORNERS = Record(lay(blue="a20", yellow="t20,t19", red="t1,t2,t3,t4,t5", green="a1,a2,a3"))


def agreed(scoring=None, **more):
    return options_of({"scoring": scoring, **more})


def scores(verdict):
    return {"+".join(side.colours): side.score for side in verdict.sides}


def test_each_colour_scores_alone_by_default():
    verdict = judge(FOUR_CORNERS, Options())
    assert scores(verdict) == {"blue": -88, "yellow": -87, "red": -84, "green": -86}
    assert verdict.winners == (RED,)
    assert verdict.finished is False


def test_teams_add_their_scores():
    verdict = judge(FOUR_CORNERS, agreed(sides="Blue+Red, yellow+green"))
    assert scores(verdict) == {"blue+red": -172, "yellow+green": -173}
    assert verdict.winners == (BLUE, RED)


def test_two_colours_are_not_summed_against_one_whose_partner_is_in_the_box():
    position = position_after(playout(Random(0), order=[BLUE, YELLOW, RED]))
    verdict = judge(Record(position), agreed(sides="blue+red,yellow+green"))
    assert [side.colours for side in verdict.sides] == [(BLUE,), (YELLOW,), (RED,)]


def test_the_shared_colour_is_shown_but_cannot_win():
    verdict = judge(FOUR_CORNERS, agreed(sides="blue,yellow,green"))
    assert RED in verdict.colours
    assert verdict.winners == (GREEN,)


def test_a_tie_is_shared():
    assert judge(Record(lay(blue="a20", red="t1")), Options()).winners == (BLUE, RED)


def test_colours_in_the_box_neither_lose_nor_keep_the_game_open():
    position = position_after(playout(Random(0), order=[RED, GREEN]))
    verdict = judge(Record(position), Options())
    assert list(verdict.colours) == [RED, GREEN]
    assert verdict.finished is True


def test_duo_always_has_both_colours_in_play():
    verdict = judge(Record(lay(DUO, blue="e10")), agreed(sides="purple,orange"))
    assert scores(verdict) == {"blue": -88, "yellow": -89}


def test_an_empty_board_has_no_winner():
    for options in (Options(), agreed(sides="blue,red")):
        verdict = judge(Record(Position.empty()), options)
        assert (verdict.winners, verdict.finished) == ((), False)


def test_players_may_stop_early():
    assert judge(FOUR_CORNERS, Options(stopped=True)).finished is True


@pytest.mark.parametrize(
    ("picture", "options", "score", "asked"),
    [
        (SINGLE_AT_AN_END, {}, 15, True),
        (SINGLE_AT_AN_END, {"single_last": "blue"}, 20, False),
        (SINGLE_AT_AN_END, {"single_last": "none"}, 15, False),
        (SINGLE_AT_AN_END, {"single_last": {"red": True}}, 15, True),
        (SINGLE_AT_AN_END, {"scoring": "basic", "single_last": "blue"}, 0, False),
        (SINGLE_AT_AN_END, {"scoring": "basic"}, 0, False),
        (SINGLE_AT_AN_END, {"sides": "red,green"}, 15, False),
        (SINGLE_AS_A_LINK, {}, 15, False),
        (SINGLE_AS_A_LINK, {"single_last": "blue"}, 15, False),
    ],
    ids=range(9),
)
def test_the_single_square_is_asked_about_only_when_it_matters(picture, options, score, asked):
    table = draw(picture).start
    for colour, corner in ((RED, "t1"), (GREEN, "a1")):
        table = table.painted(colour, parse_cells(corner, CLASSIC))
    verdict = judge(Record(table), agreed(**options), single_last_from(options.get("single_last")))
    assert verdict.colours[BLUE].score == score
    assert [question.kind for question in verdict.questions] == ["single-last"] * asked


def test_touching_pieces_are_counted_but_not_named():
    standing = judge(draw("BBBBBB"), Options()).colours[BLUE]
    assert (standing.squares, standing.score) == (6, -83)
    assert (standing.pieces_left, standing.can_move) == (None, True)


def test_more_squares_than_a_set_has_earn_nothing():
    standing = judge(draw(" ".join(["B" * 20] * 5)), Options()).colours[BLUE]
    assert (standing.squares, standing.remaining, standing.score) == (100, 0, 0)


def test_a_move_that_needs_a_piece_which_may_be_hidden_is_not_known():
    only_room_for_the_single = draw("BBBBBB.R .......R .....RRR")
    assert judge(only_room_for_the_single, Options()).colours[BLUE].can_move is None


def test_a_way_out_through_a_doubtful_cell_is_not_known():
    verdict = judge(draw("B.R .?R RR."), Options())
    assert verdict.colours[BLUE].can_move is False  # only the single square would fit
    verdict = judge(draw("BB.R ..?R RRRR"), Options())
    assert verdict.colours[BLUE].can_move is None
    assert [question.cells for question in verdict.questions] == [((1, 2),)]


def test_a_stand_in_takes_up_room():
    table = draw("BB.R ..?R RRRR")
    verdict = judge(replace(table, paper=table.doubtful), Options())
    assert verdict.colours[BLUE].can_move is False


def test_doubt_far_from_a_colour_leaves_its_facts_known():
    verdict = judge(draw("B........? .Y"), Options())
    assert verdict.colours[BLUE].can_move is False


@pytest.mark.parametrize("sides", ["blue+blue", "blue,b", "blue+", "pink", "blue,,red"])
def test_impossible_sides_are_refused(sides):
    with pytest.raises(BlocksightError) as refusal:
        judge(FOUR_CORNERS, agreed(sides=sides))
    assert refusal.value.code in {"bad-option", "bad-colour"}


def test_no_real_board_is_accused(shared):
    labels = json.loads((shared / "labels.json").read_text())
    grids = [label["grid"] for label in labels.values() if "grid" in label]
    assert grids
    for grid in grids:
        assert judge(parse_grid("\n".join(grid)), Options()).legal is not False


@pytest.mark.parametrize(
    ("picture", "owner"),
    [
        ("B...Y .??.. ....", BLUE),
        ("BB..Y ..?..", BLUE),
        ("B...Y .?...", None),  # blue's single square is on the board
        ("B...Y ..??. ..?..", YELLOW),
        ("B...Y .???.", None),  # it would do for both
        ("B...Y ..... ..??.", None),  # it hangs on neither
    ],
)
def test_a_stand_in_counts_if_exactly_one_colour_could_have_played_it(picture, owner):
    drawn = draw(picture)
    record = with_stand_ins_counted(Record(drawn.start, paper=drawn.doubtful))
    assert record.position.colour_at(to_cells(drawn.doubtful)[0]) == owner
    assert judge(record, Options()).provisional == (owner is None)
    assert record.paper == drawn.doubtful


def test_doubts_are_checked_by_patch_and_the_likeliest_error_comes_first():
    record = draw("Bbb..?? ....... .....r.")
    suspects = (parse_cells("f18", CLASSIC), parse_cells("g20", CLASSIC))
    checks = checks_of(replace(record, suspects=suspects))
    assert [(check.read_as, check.mask.bit_count()) for check in checks] == [
        (RED, 1),
        (None, 2),
        (BLUE, 2),
    ]
