from itertools import product
from random import Random

import pytest

from blocksight.engine.blokus import (
    CLASSIC,
    DUO,
    PIECES,
    Move,
    Rule,
    audit,
    from_cells,
    piece_of,
    regions,
    to_cells,
    why_illegal,
)
from blocksight.engine.blokus.bitboard import singles, surroundings
from tests.engine.blokus.boards import draw, lay
from training.blokus.playout import playout, position_after, random_player


def accuses(position, doubtful):
    return any(each.certain for each in audit(position, doubtful))


def findings(picture):
    table = draw(picture)
    return [(each.rule, each.certain) for each in audit(table.position, table.doubtful)]


@pytest.mark.parametrize("variant", [CLASSIC, DUO])
def test_no_position_of_a_legal_game_is_accused_from_any_side(variant):
    for seed in range(8):
        moves = playout(Random(seed), variant, player=random_player)
        for played in range(len(moves) + 1):
            assert audit(position_after(moves[:played], variant).turned(seed)) == []


@pytest.mark.parametrize(
    ("picture", "rule", "cells"),
    [
        ("B... .BBB .BBB", Rule.EDGE_CONTACT, [(r, c) for r in (1, 2) for c in (1, 2, 3)]),
        ("BB.. ..B. ..B. ...B", Rule.DUPLICATE_PIECE, [(0, 0), (0, 1), (1, 2), (2, 2)]),
        ("B... ..BB", Rule.NO_CORNER_CONTACT, [(1, 2), (1, 3)]),
        ("RBB", Rule.NO_START_CORNER, [(0, 1), (0, 2)]),
    ],
)
def test_a_foul_names_its_rule_colour_and_cells(picture, rule, cells):
    (violation,) = audit(draw(picture).position)
    assert (violation.rule, violation.colour, list(violation.cells)) == (rule, "blue", cells)
    assert violation.certain
    assert "blue" in violation.message.lower()


def test_a_colour_may_reach_a_second_corner_but_not_start_twice():
    assert findings("BBBBB....BBB..B..BBB .....BBBB...BB.BB..B ................B...") == []
    assert findings("BBBBB..............B") == [(Rule.NO_CORNER_CONTACT, True)]


def test_the_two_ends_of_neighbouring_rows_do_not_touch():
    assert audit(lay(blue="t20 a19,b19"))[0].rule == Rule.NO_CORNER_CONTACT


def test_duo_starts_lie_on_either_diagonal_but_on_the_same_one():
    assert audit(lay(DUO, blue="e10", yellow="j5")) == []
    assert audit(lay(DUO, blue="e5", yellow="j10")) == []
    askew = audit(lay(DUO, blue="e10", yellow="j10"), names={"blue": "purple"})
    assert [(each.rule, each.certain) for each in askew] == [(Rule.NO_START_CORNER, True)] * 2
    assert "purple" in askew[0].message
    assert audit(lay(DUO, blue="a14"))[0].rule == Rule.NO_START_CORNER


@pytest.mark.parametrize(
    ("picture", "rule"),
    [
        ("B... .??. ...BB", Rule.NO_CORNER_CONTACT),  # paper is the link
        ("B... .rr. ...BB", Rule.NO_CORNER_CONTACT),  # and was read as another colour
        ("??.. ..BB", Rule.NO_START_CORNER),  # paper is the first piece
        ("B... ...b", Rule.NO_CORNER_CONTACT),  # a speck
        ("BBBbBB", Rule.EDGE_CONTACT),
        ("BB.. ..BB?", Rule.DUPLICATE_PIECE),  # glare hides a square
        ("BB.. ..Bb", Rule.DUPLICATE_PIECE),
    ],
)
def test_a_foul_that_hangs_on_doubtful_cells_is_not_certain(picture, rule):
    assert (rule, False) in findings(picture)
    assert not any(certain for _, certain in findings(picture))


@pytest.mark.parametrize(
    ("picture", "rule"),
    [
        ("B...... ..BB..?", Rule.NO_CORNER_CONTACT),
        ("B..... ...BB?", Rule.NO_CORNER_CONTACT),  # the doubt is near, and links nothing
        ("BBBBBBb", Rule.EDGE_CONTACT),
        ("BB... ..BB. ....?", Rule.DUPLICATE_PIECE),
        ("RBB?", Rule.NO_START_CORNER),
    ],
)
def test_a_foul_that_no_rereading_removes_stays_certain(picture, rule):
    assert findings(picture) == [(rule, True)]


@pytest.mark.parametrize("variant", [CLASSIC, DUO])
def test_paper_in_place_of_any_piece_draws_no_accusation(variant):
    for seed in range(3):
        moves = playout(Random(seed), variant)
        position = position_after(moves, variant)
        for lost, read_as in product(moves, [None, *variant.colours]):
            misread = position.painted(read_as, lost.mask)
            assert not accuses(misread, lost.mask)


def test_a_certain_foul_survives_every_rereading():
    rng, accused = Random(0), 0
    for seed in range(150):
        variant = rng.choice([CLASSIC, DUO])
        position = position_after(playout(Random(seed), variant)[: rng.randrange(2, 16)], variant)
        centre = rng.choice(list(singles(position.occupied)))
        *doubts, wrong = rng.sample(list(singles(surroundings(centre) & variant.board)), 4)
        for cell in [wrong, *doubts]:
            position = position.painted(rng.choice([None, *variant.colours]), cell)
        if accuses(position, sum(doubts)):
            accused += 1
            for colours in product([None, *variant.colours], repeat=len(doubts)):
                reread = position
                for colour, cell in zip(colours, doubts, strict=True):
                    reread = reread.painted(colour, cell)
                assert audit(reread)
    assert accused > 20


def test_any_illegal_move_that_the_grid_can_show_is_found_at_its_cells():
    rng, rules = Random(1), set()
    for seed in range(40):
        position = position_after(playout(Random(seed))[: rng.randrange(1, 40)])
        for _ in range(40):
            colour, shape = rng.choice(CLASSIC.colours), rng.choice(rng.choice(PIECES).orientations)
            top, left = rng.randrange(16), rng.randrange(16)
            mask = from_cells((top + row, left + column) for row, column in shape)
            foul = why_illegal(position, Move(colour, mask))
            if foul is None or foul.rule == Rule.OVERLAP:
                continue
            after = position.painted(colour, mask)
            region = next(each for each in regions(after.cells_of(colour)) if each & mask)
            if region != mask and piece_of(region):
                continue  # two small pieces that look like one
            (violation,) = [each for each in audit(after) if each.rule == foul.rule]
            assert set(to_cells(mask)) <= set(violation.cells)
            rules.add(foul.rule)
    assert len(rules) == 4
