"""Paper that stands in for a lost piece: whose piece it is."""

from dataclasses import replace
from functools import lru_cache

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
        if edge_neighbours(patch) & record.unsure:  # it may be larger
            continue
        faults = faults_by_owner(position, patch, record.unsure)
        fewest = min([faults_of(position, record.unsure), *faults.values()])
        if len(owners := [colour for colour in faults if faults[colour] == fewest]) == 1:
            position = position.painted(owners[0], patch)
    return replace(record, start=position)


def faults_by_owner(position: Position, patch: Bitboard, doubtful: Bitboard) -> dict[Colour, int]:
    """For each colour that could have these empty cells as a piece: the faults if it does."""
    sure, piece = position.painted(None, doubtful), piece_of(patch)
    return {
        colour: faults_of(position.painted(colour, patch), doubtful)
        for colour in position.colours_on_board
        if piece in position.pieces_left(colour) or (piece and doubtful)
        if not patch & edge_neighbours(sure.cells_of(colour))
    }


def faults_of(position: Position, doubtful: Bitboard) -> int:
    """How many faults no other reading of the `doubtful` cells would remove."""
    starts = position.variant.any_start
    return sum(_certain_faults(own, starts, doubtful) for own in position.bitboards)


@lru_cache(maxsize=64)  # the other colours are the same from one question to the next
def _certain_faults(own: Bitboard, starts: Bitboard, doubtful: Bitboard) -> int:
    return sum(fault.certain for fault in colour_faults(own, starts, doubtful))
