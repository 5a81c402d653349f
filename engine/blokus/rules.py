"""The rules by name, and why one move breaks them."""

from collections.abc import Collection, Mapping
from enum import StrEnum

from blocksight.engine.blokus.bitboard import Bitboard, edge_neighbours, to_cells
from blocksight.engine.blokus.moves import Move, open_corners
from blocksight.engine.blokus.notation import cells_in_words
from blocksight.engine.blokus.pieces import Piece
from blocksight.engine.blokus.position import Position
from blocksight.engine.blokus.variant import Colour, Variant
from blocksight.engine.verdict import Violation

TileNames = Mapping[str, str]
"""What to call a colour in messages where it looks like another: {"blue": "purple"}."""


class Rule(StrEnum):
    EDGE_CONTACT = "edge-contact"
    """Two pieces of one colour share an edge."""
    DUPLICATE_PIECE = "duplicate-piece"
    """A colour has used one shape twice."""
    NO_CORNER_CONTACT = "no-corner-contact"
    """A piece is not linked by corners to its colour's first piece."""
    NO_START_CORNER = "no-start-corner"
    """A colour's first piece does not cover its start square."""
    OVERLAP = "overlap"
    """A piece lies on another."""
    NOT_A_PIECE = "not-a-piece"
    """The squares of a move are none of the 21 shapes."""
    OUT_OF_TURN = "out-of-turn"
    """A colour played when it was the turn of another."""
    ILLEGAL_PASS = "illegal-pass"
    """A colour passed although it could move."""
    PIECE_MOVED = "piece-moved"
    """A placed piece was moved or taken away."""


def tile_name(colour: Colour, names: TileNames | None) -> str:
    return (names or {}).get(colour, colour.value)


def start_in_words(variant: Variant) -> str:
    return "marked start square" if variant.starts_opposite else "corner square of the board"


def why_illegal(
    position: Position,
    move: Move,
    *,
    pieces: Collection[Piece] | None = None,
    start: Bitboard | None = None,
    names: TileNames | None = None,
) -> Violation | None:
    """The first rule of placement that the move breaks. Whose turn it is, is not checked.

    `pieces` and `start` are as for `legal_moves`.
    """
    colour, mask, piece = move.colour, move.mask, move.piece
    own, name = position.cells_of(colour), tile_name(colour, names)

    def broken(rule: Rule, cells: Bitboard, message: str) -> Violation:
        where = cells_in_words(cells, position.variant.size)
        return Violation(rule, colour, to_cells(cells), message.replace("{where}", where))

    if piece is None or mask & ~position.variant.board:
        message = f"The {name} squares at {{where}} are not one piece. Lay one piece at a time."
        return broken(Rule.NOT_A_PIECE, mask, message)
    if covered := mask & position.occupied:
        message = f"The {name} piece lies on another piece at {{where}}. Use empty squares only."
        return broken(Rule.OVERLAP, covered, message)
    if edge_neighbours(own) & mask:
        message = (
            f"The {name} piece at {{where}} touches another {name} piece along a side. "
            "Move it so that they touch only at corners."
        )
        return broken(Rule.EDGE_CONTACT, mask, message)
    if piece not in (position.pieces_left(colour) if pieces is None else pieces):
        message = (
            f"The {name} piece at {{where}} has a shape ({piece.name}) that {name} has "
            "already played. Take it back and choose another."
        )
        return broken(Rule.DUPLICATE_PIECE, mask, message)
    if mask & open_corners(position, colour, start):
        return None
    if own:
        message = (
            f"The {name} piece at {{where}} touches no other {name} piece. "
            f"Move it so that one of its corners meets a {name} corner."
        )
        return broken(Rule.NO_CORNER_CONTACT, mask, message)
    goal = f"a free {start_in_words(position.variant)}"
    if start:
        goal = f"its start square, {cells_in_words(start, position.variant.size)}"
    message = f"The first {name} piece is at {{where}}. Move it so that it covers {goal}."
    return broken(Rule.NO_START_CORNER, mask, message)
