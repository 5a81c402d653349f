"""Points, and whether the single square can have earned its bonus."""

from blocksight.engine.blokus.bitboard import Bitboard, chains, regions
from blocksight.engine.blokus.pieces import SINGLE, SQUARES_PER_COLOUR, piece_of
from blocksight.engine.blokus.position import Position
from blocksight.engine.blokus.variant import Colour
from blocksight.engine.options import ADVANCED

ALL_PLACED_BONUS = 15
SINGLE_LAST_BONUS = 5


def squares_remaining(position: Position, colour: Colour) -> int:
    """Never below zero, though a misread or mistyped grid can hold more squares than a set."""
    return max(0, SQUARES_PER_COLOUR - position.cells_of(colour).bit_count())


def placed_all(position: Position, colour: Colour) -> bool:
    return not squares_remaining(position, colour) and not position.pieces_left(colour)


def single_could_be_last(position: Position, colour: Colour) -> bool:
    """All 21 are placed, and without the single square the rest still hang on their start."""
    if not placed_all(position, colour):
        return False
    own = position.cells_of(colour)
    single = next(region for region in regions(own) if piece_of(region) is SINGLE)
    rest = own ^ single
    was_first = single & (starts := _own_starts(position, colour)) and not rest & starts
    return not was_first and len(chains(rest)) <= len(chains(own))


def score(
    position: Position, colour: Colour, scoring: str = ADVANCED, single_last: bool = False
) -> int:
    points = -squares_remaining(position, colour)
    if scoring == ADVANCED and placed_all(position, colour):
        points += ALL_PLACED_BONUS
        if single_last and single_could_be_last(position, colour):
            points += SINGLE_LAST_BONUS
    return points


def _own_starts(position: Position, colour: Colour) -> Bitboard:
    """Where the colour may have begun: in Duo, opposite the other colour."""
    variant = position.variant
    if not variant.starts_opposite:
        return variant.any_start
    others = position.occupied ^ position.cells_of(colour)
    return sum(pair for pair in variant.diagonals if pair & others) or variant.any_start
