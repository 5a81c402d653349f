"""Paper that stands in for a lost piece: whose piece it is."""

from dataclasses import replace

from blocksight.engine.blokus.audit import colour_faults
from blocksight.engine.blokus.bitboard import Bitboard, edge_neighbours, regions
from blocksight.engine.blokus.pieces import piece_of
from blocksight.engine.blokus.position import Position
from blocksight.engine.blokus.record import Record
from blocksight.engine.blokus.variant import Colour


def with_stand_ins_counted(record: Record) -> Record:
    """A bare position, with each stand-in given to the one colour whose piece it can be."""
    position = record.start
    for patch in regions(record.paper & ~position.occupied):
        if len(owners := _possible_owners(position, patch)) == 1:
            position = position.painted(owners[0], patch)
    return replace(record, start=position)


def _possible_owners(position: Position, patch: Bitboard) -> list[Colour]:
    """The colours for which it is a legal, unplayed piece; or of those, any that hangs on it."""
    starts, added_faults = position.variant.any_start, {}
    for colour in position.colours_on_board:
        own = position.cells_of(colour)
        if piece_of(patch) in position.pieces_left(colour) and not patch & edge_neighbours(own):
            faults = (len(colour_faults(cells, starts)) for cells in (own | patch, own))
            added_faults[colour] = next(faults) - next(faults)
    fewest = min(0, *added_faults.values(), 0)
    return [colour for colour, added in added_faults.items() if added == fewest]
