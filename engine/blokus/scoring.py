"""Points, and whether the single square can have earned its bonus."""

from blocksight.engine.blokus.bitboard import Bitboard, chains, regions
from blocksight.engine.blokus.pieces import SINGLE, SQUARES_PER_COLOUR, piece_of
from blocksight.engine.blokus.position import Position
from blocksight.engine.blokus.variant import Colour
from blocksight.engine.options import ADVANCED

ALL_PLACED_BONUS = 15
SINGLE_LAST_BONUS = 5


def placed_all(position: Position, colour: Colour) -> bool:
    has_every_square = position.cells_of(colour).bit_count() >= SQUARES_PER_COLOUR
    return has_every_square and not position.pieces_left(colour)


def single_could_be_last(position: Position, colour: Colour) -> bool:
    """All 21 are placed, and without the single square the rest still hang on their start."""
    if not placed_all(position, colour):
        return False
    own = position.cells_of(colour)
    single = next(region for region in regions(own) if piece_of(region) is SINGLE)
    rest = own ^ single
    was_first = single & (starts := _own_starts(position, colour)) and not rest & starts
    return not was_first and len(chains(rest)) <= len(chains(own))


def score(remaining: int, has_pieces: bool, scoring: str, single_last: bool) -> int:
    """A colour's points, with so many squares not on the board."""
    if remaining or has_pieces or scoring != ADVANCED:
        return -remaining
    return ALL_PLACED_BONUS + SINGLE_LAST_BONUS * single_last


def _own_starts(position: Position, colour: Colour) -> Bitboard:
    """Where the colour may have begun: in Duo, opposite the other colour."""
    variant = position.variant
    if not variant.starts_opposite:
        return variant.any_start
    others = position.occupied ^ position.cells_of(colour)
    return sum(pair for pair in variant.diagonals if pair & others) or variant.any_start
