"""What one look says about each cell, and the new pieces that fit it best."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from blocksight.engine.blokus.bitboard import (
    Bitboard,
    corner_neighbours,
    edge_neighbours,
    regions,
    singles,
)
from blocksight.engine.blokus.moves import Move, placements, start_squares
from blocksight.engine.blokus.pieces import LARGEST_PIECE, PIECES, piece_of
from blocksight.engine.blokus.placed import PlacedPieces
from blocksight.engine.blokus.position import Position
from blocksight.engine.blokus.variant import Colour

# All in nats: odds of 3 are 20 to 1. No one cell counts for more than CERTAIN either way.
CLEAR, CERTAIN = 4.0, 10.0
# What the pixels must outweigh before a new piece is believed, and then before a foul is. Two
# clear cells always do, and so does one certain cell.
PIECE_COST, FOUL_COST = 2.5, 4.0
# A cell that says nothing, under a hand or in glare, is a little more likely not a given colour.
UNKNOWN = -1.0


@dataclass(frozen=True)
class CellOdds:
    odds: Mapping[Colour, Mapping[Bitboard, float]]
    """For single cells, the log-odds of each colour. A cell left out is certainly not it."""
    hand: Bitboard = 0
    paper: Bitboard = 0
    """Where something lies that is not a tile."""

    @classmethod
    def of(cls, position: Position) -> Self:
        """A perfect look."""
        colours = position.variant.colours
        return cls({c: dict.fromkeys(singles(position.cells_of(c)), CERTAIN) for c in colours})

    def weight(self, colour: Colour, cells: Bitboard) -> float:
        return sum(self.odds[colour].get(cell, -CERTAIN) for cell in singles(cells))

    def above(self, colour: Colour, level: float) -> Bitboard:
        return sum(cell for cell, odds in self.odds[colour].items() if odds > level)

    @cached_property
    def likely(self) -> dict[Colour, Bitboard]:
        return {colour: self.above(colour, 0) for colour in self.odds}

    @cached_property
    def possible(self) -> dict[Colour, Bitboard]:
        return {colour: self.above(colour, -CLEAR) for colour in self.odds}

    @cached_property
    def unclear(self) -> Bitboard:
        cells = 0
        for colour, possible in self.possible.items():
            cells |= possible & ~self.above(colour, CLEAR)
        return cells

    def reading_of(self, cell: Bitboard) -> Colour | None:
        return next((colour for colour, cells in self.likely.items() if cells & cell), None)

    def differences(self, position: Position) -> Bitboard:
        cells = 0
        for colour, likely in self.likely.items():
            cells |= likely ^ position.cells_of(colour)
        return cells

    def trusting(self, position: Position, cells: Bitboard) -> Self:
        """With these cells just as `position` has them."""
        odds = {
            colour: {cell: value for cell, value in seen.items() if not cell & cells}
            | dict.fromkeys(singles(position.cells_of(colour) & cells), CLEAR + 1)
            for colour, seen in self.odds.items()
        }
        return replace(self, odds=odds, paper=self.paper & ~cells)


def new_pieces(placed: PlacedPieces, odds: CellOdds) -> list[Move]:
    """What lies on the cells that `out` leaves free. The rules settle doubtful cells only."""
    found: list[Move] = []
    for colour in placed.position.variant.colours:
        for move in _new_pieces_of(colour, placed, odds):
            found.append(move)
            placed = placed.plus(move)
    return found


def _new_pieces_of(colour: Colour, placed: PlacedPieces, odds: CellOdds) -> Iterator[Move]:
    fresh = odds.likely[colour] & ~placed.position.occupied
    while fresh:
        region = max(regions(fresh), key=lambda cells: odds.weight(colour, cells))
        mask = _best_piece(colour, region, fresh, placed, odds)
        fresh &= ~(mask or region)
        if mask:
            yield Move(colour, mask)
            placed = placed.plus(Move(colour, mask))


def _best_piece(
    colour: Colour, region: Bitboard, fresh: Bitboard, placed: PlacedPieces, odds: CellOdds
) -> Bitboard:
    """The piece over `region`, or 0 if it is more likely a trick of the light."""
    if region.bit_count() > 3 * LARGEST_PIECE:
        return region  # too many pieces side by side to tell apart
    position, in_hand = placed.position, placed.in_hand(colour)
    own = position.cells_of(colour)
    # Other new pieces of the colour may have come first.
    anchors = corner_neighbours(own | fresh & ~region | placed.paper)
    anchors |= 0 if own else start_squares(position, colour)
    room = odds.above(colour, -CLEAR - FOUL_COST) & ~position.occupied

    def merit(mask: Bitboard) -> float:
        is_legal = mask & anchors and not mask & edge_neighbours(own) and piece_of(mask) in in_hand
        # What is left of the region may be a second piece, but hardly several.
        rest = [
            odds.weight(colour, cells) - PIECE_COST - FOUL_COST for cells in regions(region & ~mask)
        ]
        leftover = sum(max(0.0, each) for each in rest)
        return odds.weight(colour, mask) - PIECE_COST - FOUL_COST * (not is_legal) + leftover

    # Clear squares that make one piece are taken for one: no seam shows that they are two.
    is_plain = piece_of(region) and not odds.unclear & (region | edge_neighbours(region) & room)
    best = region if is_plain else max(placements(room, region, PIECES), key=merit, default=0)
    return best if best and merit(best) > 0 else 0
