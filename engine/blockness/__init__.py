"""Block Ness: the kit, positions, legal moves and whole games."""

from blocksight.engine.blockness.kit import Kit, PieceSet
from blocksight.engine.blockness.kit_format import default_kit, kit_from_dict, kit_to_dict
from blocksight.engine.blockness.playout import play_out
from blocksight.engine.blockness.position import Arch, End, Hole, Move, Piece, Position
from blocksight.engine.blockness.rules import (
    OverOwnEnd,
    Rules,
    can_move,
    legal_moves,
    pieces_left,
)

__all__ = [
    "Arch",
    "End",
    "Hole",
    "Kit",
    "Move",
    "OverOwnEnd",
    "Piece",
    "PieceSet",
    "Position",
    "Rules",
    "can_move",
    "default_kit",
    "kit_from_dict",
    "kit_to_dict",
    "legal_moves",
    "pieces_left",
    "play_out",
]
