"""What a colour may do next in a game, whoever's turn it is."""

from blocksight.engine.blokus.bitboard import Bitboard
from blocksight.engine.blokus.moves import Move, legal_moves, open_corners
from blocksight.engine.blokus.record import Record
from blocksight.engine.blokus.variant import Colour


def start_of(record: Record, colour: Colour) -> Bitboard | None:
    """An empty Duo grid does not show its marks: take them to be e10 and j5."""
    is_unmarked = record.variant.starts_opposite and not record.position.occupied
    return record.starts.get(colour, record.variant.diagonals[0] if is_unmarked else None)


def corners_of(record: Record, colour: Colour) -> Bitboard:
    """The cells one of which the colour's next piece must cover; none once it has no piece."""
    placed = record.placed
    corners = open_corners(placed.crowded(colour), colour, start_of(record, colour))
    return corners if placed.playable(colour) else 0


def options_of(record: Record, colour: Colour) -> list[Move]:
    """The colour's legal moves, smallest piece first."""
    placed = record.placed
    position, start = placed.crowded(colour), start_of(record, colour)
    return legal_moves(position, colour, pieces=placed.playable(colour), start=start)
