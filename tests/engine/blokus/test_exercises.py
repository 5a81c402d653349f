import re
from random import Random

import numpy as np
import pytest

from blocksight.engine.blokus import (
    DUO,
    PIECES,
    Colour,
    Move,
    Rule,
    from_cells,
    legal_moves,
    piece_of,
)
from blocksight.engine.blokus.exercises import all_ways, misfit, piece_to_place, same_pieces
from blocksight.engine.blokus.moves import placements
from blocksight.engine.blokus.record import Record
from blocksight.engine.levels import Grade
from training.blokus.playout import playout, position_after


def picture(shape):
    drawn = np.zeros(np.max(shape, axis=0) + 1, bool)
    drawn[tuple(np.transpose(shape))] = True
    return drawn


def as_told(shape, how):
    """The picture of a shape after the moves that the words name."""
    drawn = np.fliplr(picture(shape)) if how.startswith("reflection") else picture(shape)
    return (
        np.rot90(drawn, -int(degrees[1]) // 90) if (degrees := re.search(r"(\d+)°", how)) else drawn
    )


@pytest.mark.parametrize("grade", Grade)
def test_the_answers_of_the_sheets_are_true(grade):
    for seed in range(12):
        for first, *choices in same_pieces(grade, Random(seed)):
            assert len({first.shape, *(each.shape for each in choices)}) == 6
            assert {each.how is None for each in choices} == {True, False}
            for shape, how in choices:
                assert (piece_of(from_cells(shape)) is piece_of(from_cells(first.shape))) == bool(
                    how
                )
                assert not how or np.array_equal(as_told(first.shape, how), picture(shape))
                assert not (how and grade is Grade.EASY and "reflection" in how)
        for ways in all_ways(grade, Random(seed)):
            first = picture(ways[0].shape)
            every = {str(np.rot90(side, n)) for side in (first, first.T) for n in range(4)}
            assert sorted(str(picture(each.shape)) for each in ways) == sorted(every)
            assert all(np.array_equal(as_told(ways[0].shape, how), picture(s)) for s, how in ways)


def test_the_piece_to_place_is_worth_turning_and_has_more_places_at_a_higher_grade():
    places = dict.fromkeys(Grade, 0)
    for count, move in enumerate(moves := playout(Random(3), DUO)[:20]):
        options = legal_moves(position_after(moves[:count], DUO), move.colour)
        for grade in Grade:
            piece = piece_to_place(options, grade)
            assert len(piece.orientations) >= 4
            places[grade] += sum(each.piece is piece for each in options)
    assert places[Grade.EASY] < places[Grade.MEDIUM] < places[Grade.HARD]


@pytest.mark.parametrize("count", [0, 9])
def test_a_piece_fits_just_where_it_is_legal_and_else_the_rule_named_is_broken(count):
    position, blue = position_after(playout(Random(3), DUO)[:count], DUO), Colour.BLUE
    record = Record(position, starts=DUO.conventional_starts)
    legal, own = (
        legal_moves(position, blue, start=DUO.starts[0]),
        Move(blue, position.cells_of(blue)).cells,
    )
    for mask in Random(0).sample(placements(DUO.board, DUO.board, PIECES), 600):
        move = Move(blue, mask)
        gaps = {(abs(y - row), abs(x - column)) for y, x in move.cells for row, column in own}
        is_broken = {
            Rule.OVERLAP: mask & position.occupied,
            Rule.EDGE_CONTACT: gaps & {(0, 1), (1, 0)},
            Rule.DUPLICATE_PIECE: move.piece not in position.pieces_left(blue),
            Rule.NO_CORNER_CONTACT: own and (1, 1) not in gaps,
            Rule.NO_START_CORNER: not own and (4, 4) not in move.cells,
        }
        wrong = misfit(record, move)
        assert is_broken[wrong.rule] and move not in legal if wrong else move in legal
