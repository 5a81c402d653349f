"""A strong move, and why."""

from dataclasses import dataclass
from random import Random

from blocksight.engine.blokus.bitboard import Bitboard
from blocksight.engine.blokus.judge import colours_in_play, named_sides
from blocksight.engine.blokus.moves import Move, legal_moves, open_corners
from blocksight.engine.blokus.notation import format_cells
from blocksight.engine.blokus.record import Record
from blocksight.engine.blokus.rules import TileNames, tile_name
from blocksight.engine.blokus.search import Seat, move_at
from blocksight.engine.blokus.variant import Colour, Variant
from blocksight.engine.levels import HINT_LEVEL, checked_level
from blocksight.engine.options import Options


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


def options_of(record: Record, colour: Colour) -> list[Move]:
    """The colour's legal moves, smallest piece first."""
    placed = record.placed
    position, start = placed.crowded(colour), _start(record, colour)
    return legal_moves(position, colour, pieces=placed.playable(colour), start=start)


def seats_of(record: Record, colour: Colour, options: Options) -> list[Seat]:
    """The colours in play as the search takes them, in turn order from `colour`."""
    placed = record.placed
    partners = next((s for s in named_sides(options, record.variant) if colour in s), (colour,))
    order = [*record.now.ranked_orders()[0].queue, *record.variant.colours]
    playing = {*colours_in_play(record, options), colour}
    if record.variant.starts_opposite:
        playing = {*record.variant.colours}
    seated = [each for each in dict.fromkeys(order) if each in playing]
    seated = seated[seated.index(colour) :] + seated[: seated.index(colour)]
    return [
        Seat.at(placed.crowded(c), c, placed.playable(c), _start(record, c), c in partners)
        for c in seated
    ]


def suggest(
    record: Record,
    colour: Colour,
    options: Options,
    level: int = HINT_LEVEL,
    seed: int | None = None,
) -> Suggestion | None:
    """None if the colour cannot move. The same position always gives the same move."""
    seats = seats_of(record, colour, options)
    if (mask := move_at(checked_level(level), seats, Random(seed or 0))) is None:
        return None
    blocked = 0
    for seat in seats:
        blocked |= 0 if seat.is_friend or not seat.squares else mask & seat.corners
    gained = open_corners(record.placed.crowded(colour).painted(colour, mask), colour)
    return Suggestion(Move(colour, mask), gained & ~seats[0].corners, blocked)


def _start(record: Record, colour: Colour) -> Bitboard | None:
    """An empty Duo grid does not show its marks: take them to be e10 and j5."""
    is_unmarked = record.variant.starts_opposite and not record.position.occupied
    return record.starts.get(colour, record.variant.diagonals[0] if is_unmarked else None)
