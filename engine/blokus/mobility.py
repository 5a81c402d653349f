"""Whether a colour can still move, when some cells are in doubt or some pieces touch."""

from collections.abc import Iterator

from blocksight.engine.blokus.audit import colour_faults
from blocksight.engine.blokus.bitboard import Bitboard, regions, singles
from blocksight.engine.blokus.moves import can_move, fits, open_corners, room_for
from blocksight.engine.blokus.pieces import PIECES, SQUARES_PER_COLOUR
from blocksight.engine.blokus.position import Position
from blocksight.engine.blokus.variant import Colour

# Each costs about 0.1 ms a colour. With more doubt than this, "cannot tell" is the honest answer.
MAX_DOUBTFUL_CELLS = 24


def known_pieces(position: Position, colour: Colour) -> bool:
    """The grid shows which pieces were played: each region is a piece, and none comes twice."""
    left = sum(piece.size for piece in position.pieces_left(colour))
    return left + position.cells_of(colour).bit_count() == SQUARES_PER_COLOUR


def could_move(
    position: Position,
    colour: Colour,
    doubtful: Bitboard = 0,
    stand_ins: Bitboard = 0,
    start: Bitboard | None = None,
) -> bool | None:
    """None if the likely re-readings of the doubtful cells disagree. Stand-ins take up room."""
    if doubtful.bit_count() > MAX_DOUBTFUL_CELLS:
        return None
    answers = set()
    for reading in _rereadings(position, colour, doubtful, stand_ins):
        answers.add(_can_move_as_read(reading, colour, start))
        if len(answers) > 1:
            return None
    return answers.pop()


def _can_move_as_read(position: Position, colour: Colour, start: Bitboard | None) -> bool | None:
    if known_pieces(position, colour):
        return can_move(position, colour, start=start)
    # Some of the shapes not seen are hidden in touching pieces, up to so many squares.
    unseen = position.pieces_left(colour)
    seen_squares = sum(piece.size for piece in PIECES if piece not in unseen)
    hidden_squares = position.cells_of(colour).bit_count() - seen_squares
    places = fits(room_for(position, colour), open_corners(position, colour, start))
    playable = {piece for piece, _, _ in places if piece in unseen}
    if not playable:
        return False
    return True if sum(piece.size for piece in playable) > hidden_squares else None


def _rereadings(
    position: Position, colour: Colour, doubtful: Bitboard, stand_ins: Bitboard
) -> Iterator[Position]:
    """The readings that matter to one colour and give it the fewest faults.

    Each doubtful cell, and each patch of them, is tried as this colour and as not this colour.
    """
    if not doubtful:
        yield position
        return
    own, starts = position.cells_of(colour), position.variant.any_start
    patches = dict.fromkeys([*regions(doubtful), *regions(stand_ins), *singles(doubtful)])
    candidates = {own, own & ~doubtful, own | doubtful}
    candidates |= {own | patch for patch in patches} | {own & ~patch for patch in patches}
    faults = {cells: len(colour_faults(cells, starts)) for cells in candidates}
    fewest = min(faults.values())
    other = next(each for each in position.variant.colours if each != colour)
    emptiest = position.painted(None, doubtful).painted(other, stand_ins)
    fullest = position.painted(other, doubtful)
    for cells in candidates:
        if faults[cells] == fewest:
            yield from {emptiest.painted(colour, cells), fullest.painted(colour, cells)}
