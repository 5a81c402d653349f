"""A strong move, and why."""

from dataclasses import dataclass

from blocksight.engine.blokus.bitboard import Bitboard
from blocksight.engine.blokus.choices import corners_of
from blocksight.engine.blokus.judge import colours_in_play, named_sides
from blocksight.engine.blokus.moves import Move, open_corners, room_for
from blocksight.engine.blokus.notation import format_cells
from blocksight.engine.blokus.record import Record
from blocksight.engine.blokus.rules import TileNames, tile_name
from blocksight.engine.blokus.search import STRENGTHS, Search, Seat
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
            f"it places {counted(piece.size, 'square')}, "
            f"gains {counted(self.corners_gained.bit_count(), 'corner')} and blocks "
            f"{counted(self.corners_blocked.bit_count(), 'corner')} of other players."
        )


def counted(number: int, noun: str) -> str:
    return f"{number or 'no'} {noun}{'' if number == 1 else 's'}"


def search_for(record: Record, colour: Colour, options: Options) -> Search:
    placed = record.placed
    seats = [
        Seat(
            side,
            room_for(placed.crowded(each), each),
            corners_of(record, each),
            placed.playable(each),
            record.position.cells_of(each).bit_count(),
        )
        for each, side in _seating(record, colour, options).items()
    ]
    return Search(record.variant, seats)


def rivals_of(record: Record, colour: Colour, options: Options) -> list[Colour]:
    """The colours in play on other sides."""
    sides = _seating(record, colour, options)
    return [each for each, side in sides.items() if side != sides[colour]]


def suggest(
    record: Record,
    colour: Colour,
    options: Options,
    level: int = HINT_LEVEL,
    seed: int | None = None,
) -> Suggestion | None:
    """None if the colour cannot move. The same arguments always give the same move."""
    strength, position = STRENGTHS[checked_level(level)], record.position
    if (mask := search_for(record, colour, options).best(strength, seed)) is None:
        return None
    blocked = 0
    for rival in rivals_of(record, colour, options):
        blocked |= mask & corners_of(record, rival) if position.cells_of(rival) else 0
    gained = open_corners(record.placed.crowded(colour).painted(colour, mask), colour)
    return Suggestion(Move(colour, mask), gained & ~corners_of(record, colour), blocked)


def _seating(record: Record, colour: Colour, options: Options) -> dict[Colour, int]:
    """The colours in play, in turn order from `colour`, each with a number for its side."""
    variant, sides = record.variant, named_sides(options, record.variant)
    playing = {*colours_in_play(record, options), colour}
    if variant.starts_opposite:
        playing = {*variant.colours}
    order = [*record.now.ranked_orders()[0].queue, *variant.colours]
    seated = [each for each in dict.fromkeys(order) if each in playing]
    seated = seated[seated.index(colour) :] + seated[: seated.index(colour)]
    groups = [*sides, *([each] for each in seated)]
    return {each: next(n for n, group in enumerate(groups) if each in group) for each in seated}
