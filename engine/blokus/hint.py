"""A strong move, and why."""

from collections.abc import Collection
from dataclasses import dataclass

from engine.blokus.bitboard import Bitboard, surroundings
from engine.blokus.moves import Move, legal_moves, open_corners, room_for
from engine.blokus.notation import format_cells
from engine.blokus.position import Position
from engine.blokus.rules import TileNames, tile_name
from engine.blokus.variant import Colour, Variant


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
    opponents = [c for c in position.colours_on_board if c != colour and c not in partners]
    theirs = 0
    for opponent in opponents:
        theirs |= open_corners(position, opponent)
    before = open_corners(position, colour, start)

    def explained(move: Move) -> Suggestion:
        after = position.painted(colour, move.mask)
        gained = surroundings(move.mask) & room_for(after, colour) & ~before
        return Suggestion(move, gained, move.mask & theirs)

    return max(
        map(explained, legal_moves(position, colour, start=start)),
        key=lambda s: (
            2 * s.move.mask.bit_count() + (s.corners_gained | s.corners_blocked).bit_count()
        ),
        default=None,
    )
