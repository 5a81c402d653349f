"""Where a colour may play. Each orientation is tried at every cell at once, by shifting."""

from collections.abc import Collection, Iterator
from itertools import repeat
from typing import NamedTuple

from blocksight.engine.blokus.bitboard import (
    STRIDE,
    Bitboard,
    corner_neighbours,
    edge_neighbours,
    singles,
    to_cells,
)
from blocksight.engine.blokus.pieces import LARGEST_PIECE, PIECE_BY_OUTLINE, PIECES, Piece, piece_of
from blocksight.engine.blokus.position import Position
from blocksight.engine.blokus.variant import Colour
from blocksight.engine.verdict import Cell


class Move(NamedTuple):
    """Squares laid down by a colour, legally or not. No squares is a pass."""

    colour: Colour
    mask: Bitboard

    @property
    def cells(self) -> tuple[Cell, ...]:
        return to_cells(self.mask)

    @property
    def piece(self) -> Piece | None:
        return piece_of(self.mask)

    @property
    def is_pass(self) -> bool:
        return not self.mask


def _growth_steps() -> list[tuple[Piece, int, int, int]]:
    """Each outline as a smaller one plus a square, so that they share their work.

    A step is (piece, outline, index of the smaller outline's step, bit offset of the square).
    Index 0 is "nothing yet", so steps count from 1.
    """
    index_of = {0: 0}
    steps = []
    for shape, piece in PIECE_BY_OUTLINE.items():  # smallest first
        square = next(square for square in singles(shape) if shape ^ square in index_of)
        steps.append((piece, shape, index_of[shape ^ square], square.bit_length() - 1))
        index_of[shape] = len(steps)
    return steps


_STEPS = _growth_steps()
_OFFSETS = {offset for *_, offset in _STEPS}
_EVERY_PIECE = frozenset(PIECES)
_SINGLES = [1 << place for place in range(STRIDE * STRIDE)]


def fits(
    room: Bitboard, targets: Bitboard, pieces: Collection[Piece] = _EVERY_PIECE
) -> Iterator[tuple[Piece, int, Bitboard]]:
    """Yield (piece, outline, anchors) for each orientation that lies in `room` on a target.

    An anchor is where the orientation's first square goes: it covers `outline * anchor`.
    """
    room_at = {offset: room >> offset for offset in _OFFSETS}
    target_at = {offset: targets >> offset for offset in _OFFSETS}
    inside, on_target = [-1], [0]
    for piece, shape, smaller, offset in _STEPS:
        if piece.size < LARGEST_PIECE:  # others grow from it
            inside.append(inside[smaller] & room_at[offset])
            on_target.append(on_target[smaller] | target_at[offset])
        if piece in pieces and (
            anchors := inside[smaller] & room_at[offset] & (on_target[smaller] | target_at[offset])
        ):
            yield piece, shape, anchors


def placements(room: Bitboard, targets: Bitboard, pieces: Collection[Piece]) -> list[Bitboard]:
    """Every way to lay one of `pieces` inside `room` and over a target, smallest piece first."""
    found = []
    for _, shape, anchors in fits(room, targets, pieces):
        while anchors:
            place = anchors.bit_length() - 1
            found.append(shape << place)
            anchors ^= _SINGLES[place]
    return found


def start_squares(position: Position, colour: Colour) -> Bitboard:
    """The free squares that a first piece may cover, as far as the board alone tells."""
    variant, occupied = position.variant, position.occupied
    starts = variant.any_start
    if variant.starts_opposite:
        others = occupied & ~position.cells_of(colour)
        starts = sum(pair for pair in variant.diagonals if pair & others) or starts
    return starts & ~occupied


def room_for(position: Position, colour: Colour) -> Bitboard:
    """The empty cells that share no edge with the colour."""
    barred = position.occupied | edge_neighbours(position.cells_of(colour))
    return position.variant.board & ~barred


def open_corners(position: Position, colour: Colour, start: Bitboard | None = None) -> Bitboard:
    """The cells one of which the colour's next piece must cover.

    `start` fixes where a first piece goes; by default any free start square will do.
    """
    if own := position.cells_of(colour):
        return corner_neighbours(own) & room_for(position, colour)
    return start_squares(position, colour) if start is None else start & ~position.occupied


def legal_moves(
    position: Position,
    colour: Colour,
    *,
    pieces: Collection[Piece] | None = None,
    start: Bitboard | None = None,
) -> list[Move]:
    """Smallest piece first. `pieces` are those in hand: by default, the ones not on the board."""
    in_hand = set(position.pieces_left(colour) if pieces is None else pieces)
    masks = placements(room_for(position, colour), open_corners(position, colour, start), in_hand)
    # Calling Move would take longer than finding the moves did.
    return list(map(tuple.__new__, repeat(Move), zip(repeat(colour), masks)))


def can_move(
    position: Position,
    colour: Colour,
    *,
    pieces: Collection[Piece] | None = None,
    start: Bitboard | None = None,
) -> bool:
    in_hand = position.pieces_left(colour) if pieces is None else pieces
    return any(fits(room_for(position, colour), open_corners(position, colour, start), in_hand))
