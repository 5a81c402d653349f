"""A strong move, and why."""

from collections.abc import Collection
from dataclasses import dataclass

from blocksight.engine.blokus.bitboard import Bitboard
from blocksight.engine.blokus.moves import Move, open_corners
from blocksight.engine.blokus.notation import format_cells
from blocksight.engine.blokus.position import Position
from blocksight.engine.blokus.rules import TileNames, tile_name
from blocksight.engine.blokus.search import best_move
from blocksight.engine.blokus.variant import Colour, Variant


@dataclass(frozen=True)
class Suggestion:
    move: Move
    corners_gained: Bitboard
    """Cells where the colour can go on from, and could not before."""
    corners_blocked: Bitboard
    """Opponents' open corners that the piece covers."""

    def in_words(self, variant: Variant, names: TileNames | None = None) -> str:
        piece = self.move.piece
        assert piece is not None
        return (
            f"Play {tile_name(self.move.colour, names)} {piece.name} at "
            f"{format_cells(self.move.mask, variant.size)}: "
            f"it places {_count(piece.size, 'square')}, "
            f"gains {_count(self.corners_gained.bit_count(), 'corner')} and blocks "
            f"{_count(self.corners_blocked.bit_count(), 'corner')} of other players."
        )


def _count(number: int, noun: str) -> str:
    return f"{number or 'no'} {noun}{'' if number == 1 else 's'}"


def suggest(
    position: Position,
    colour: Colour,
    *,
    start: Bitboard | None = None,
    partners: Collection[Colour] = (),
) -> Suggestion | None:
    """None if the colour cannot move. The same position always gives the same move."""
    mask = best_move(position, colour, start, partners)
    if mask is None:
        return None
    gained = open_corners(position.painted(colour, mask), colour)
    gained &= ~open_corners(position, colour, start)
    blocked = 0
    for opponent in position.colours_on_board:
        if opponent != colour and opponent not in partners:
            blocked |= mask & open_corners(position, opponent)
    return Suggestion(Move(colour, mask), gained, blocked)
