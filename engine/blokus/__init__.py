"""The rules of Blokus and Blokus Duo."""

from blocksight.engine.blokus.audit import Fault, audit, colour_faults
from blocksight.engine.blokus.bitboard import Bitboard, from_cells, regions, to_cells
from blocksight.engine.blokus.moves import Move, can_move, legal_moves, open_corners, start_squares
from blocksight.engine.blokus.pieces import PIECE_BY_NAME, PIECES, Piece, piece_of
from blocksight.engine.blokus.position import Position
from blocksight.engine.blokus.rules import Rule, why_illegal
from blocksight.engine.blokus.variant import CLASSIC, DUO, VARIANTS, Colour, Variant

__all__ = [
    "CLASSIC",
    "DUO",
    "PIECES",
    "PIECE_BY_NAME",
    "VARIANTS",
    "Bitboard",
    "Colour",
    "Fault",
    "Move",
    "Piece",
    "Position",
    "Rule",
    "Variant",
    "audit",
    "can_move",
    "colour_faults",
    "from_cells",
    "legal_moves",
    "open_corners",
    "piece_of",
    "regions",
    "start_squares",
    "to_cells",
    "why_illegal",
]
