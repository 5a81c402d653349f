"""What to ask the players to look at: patches of cells that one tap can settle."""

from typing import NamedTuple

from blocksight.engine.blokus.bitboard import Bitboard, regions
from blocksight.engine.blokus.record import Record
from blocksight.engine.blokus.variant import Colour


class Check(NamedTuple):
    mask: Bitboard
    read_as: Colour | None
    is_stand_in: bool


def checks_of(record: Record) -> list[Check]:
    """Stand-ins, then doubtful cells that touch and were read alike, likeliest error first."""
    position = record.position
    layers: list[tuple[Colour | None, Bitboard]] = [(None, ~position.occupied)]
    layers += [(colour, position.cells_of(colour)) for colour in record.variant.colours]
    checks = [
        Check(patch, colour, is_stand_in)
        for is_stand_in, cells in ((True, record.paper), (False, record.doubtful & ~record.paper))
        for colour, own in layers
        for patch in regions(cells & own)
    ]

    def rank(check: Check) -> tuple[bool, int]:
        places = (at for at, cells in enumerate(record.suspects) if cells & check.mask)
        return not check.is_stand_in, next(places, len(record.suspects))

    return sorted(checks, key=rank)
