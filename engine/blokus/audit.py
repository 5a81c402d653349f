"""Which rules a bare position breaks, with no record of how it came about.

Pieces of one colour never share an edge, so each edge-connected region must be one piece, no
shape may come twice, and all must hang by corners on one start square. Two small pieces side by
side that look like an unplayed larger one cannot be told from it.
"""

from collections.abc import Iterator
from typing import NamedTuple

from blocksight.engine.blokus.bitboard import (
    Bitboard,
    chains,
    edge_neighbours,
    linked,
    regions,
    to_cells,
)
from blocksight.engine.blokus.notation import cells_in_words
from blocksight.engine.blokus.pieces import LARGEST_PIECE, Piece, piece_of
from blocksight.engine.blokus.position import Position
from blocksight.engine.blokus.rules import Rule, TileNames, start_in_words, tile_name
from blocksight.engine.blokus.variant import Colour, Variant
from blocksight.engine.verdict import Violation


class Fault(NamedTuple):
    """A violation before it is put into words."""

    rule: Rule
    mask: Bitboard
    certain: bool


def colour_faults(own: Bitboard, starts: Bitboard, doubtful: Bitboard = 0) -> list[Fault]:
    """The faults of one colour's cells; `starts` is usually `variant.any_start`.

    A `doubtful` cell may in truth be empty or of any colour. A fault is certain only if no such
    re-reading removes it.
    """
    return [*_shape_faults(own, doubtful), *_link_faults(own, starts, doubtful)]


def audit(
    position: Position, doubtful: Bitboard = 0, names: TileNames | None = None
) -> list[Violation]:
    """Every violation that the grid shows, colour by colour."""
    variant = position.variant
    violations = [
        _in_words(fault, colour, variant, tile_name(colour, names))
        for colour in variant.colours
        for fault in colour_faults(position.cells_of(colour), variant.any_start, doubtful)
    ]
    return violations + _starts_not_opposite(position, doubtful, names)


def _shape_faults(own: Bitboard, doubtful: Bitboard) -> Iterator[Fault]:
    copies_of: dict[Piece, list[Bitboard]] = {}
    for region in regions(own):
        if piece := piece_of(region):
            copies_of.setdefault(piece, []).append(region)
        else:
            certain = any(part.bit_count() > LARGEST_PIECE for part in regions(region & ~doubtful))
            yield Fault(Rule.EDGE_CONTACT, region, certain)
    for copies in copies_of.values():
        if len(copies) > 1:
            settled = sum(_shape_is_settled(copy, doubtful) for copy in copies)
            yield Fault(Rule.DUPLICATE_PIECE, sum(copies), settled > 1)


def _shape_is_settled(region: Bitboard, doubtful: Bitboard) -> bool:
    """No re-reading makes it another piece. Five squares cannot grow into one."""
    could_grow = region.bit_count() < LARGEST_PIECE and edge_neighbours(region) & doubtful
    return not (region & doubtful or could_grow)


def _link_faults(own: Bitboard, starts: Bitboard, doubtful: Bitboard) -> Iterator[Fault]:
    parts = chains(own)
    if not parts or (len(parts) == 1 and own & starts):
        return
    sure = own & ~doubtful
    # All that a chain could be joined to, if every doubtful cell were of its colour.
    reach = {chain: linked(chain, own | doubtful) if doubtful else chain for chain in parts}

    def claim_to_be_first(chain: Bitboard) -> tuple[bool, bool, int]:
        could_start = bool(chain & sure and reach[chain] & starts)
        return could_start, bool(chain & starts), (chain & sure).bit_count()

    first = max(parts, key=claim_to_be_first)
    if not first & starts:
        certain = bool(first & sure) and not reach[first] & starts
        yield Fault(Rule.NO_START_CORNER, first, certain)
    for chain in parts:
        if chain != first:
            could_be_linked = reach[chain] & first and reach[chain] & starts
            yield Fault(Rule.NO_CORNER_CONTACT, chain, bool(chain & sure) and not could_be_linked)


def _starts_not_opposite(
    position: Position, doubtful: Bitboard, names: TileNames | None
) -> list[Violation]:
    """In Duo each colour may be on a possible start square, and yet not on the same diagonal.

    The grid does not show which diagonal is marked, so both colours are told.
    """
    variant, boards = position.variant, position.bitboards

    def share_a_diagonal(one: Bitboard, other: Bitboard) -> bool:
        return any(
            one & pair and other & pair and (one | other) & pair == pair
            for pair in variant.diagonals
        )

    both_started = all(own & variant.any_start for own in boards)
    if not variant.starts_opposite or not both_started or share_a_diagonal(*boards):
        return []
    reaches = [linked(own & ~doubtful, own | doubtful) for own in boards]
    certain = all(reaches) and not share_a_diagonal(*reaches)
    violations = []
    for colour, own in zip(variant.colours, boards, strict=True):
        cells = sum(region for region in regions(own) if region & variant.any_start)
        message = (
            "The two colours must start on the two marked squares, opposite each other. "
            f"Check that the first {tile_name(colour, names)} piece, at "
            f"{cells_in_words(cells, variant.size)}, covers one."
        )
        violations.append(_violation(Fault(Rule.NO_START_CORNER, cells, certain), colour, message))
    return violations


def _in_words(fault: Fault, colour: Colour, variant: Variant, name: str) -> Violation:
    where = cells_in_words(fault.mask, variant.size)
    parts = regions(fault.mask)
    if fault.rule is Rule.EDGE_CONTACT:
        message = (
            f"{name.capitalize()} pieces touch along a side at {where}. "
            "Move the newer one so that they touch only at corners."
        )
    elif fault.rule is Rule.DUPLICATE_PIECE:
        places = " and at ".join(cells_in_words(part & -part, variant.size) for part in parts)
        message = (
            f"{name.capitalize()} has the same shape at {places}, but each shape may be played "
            "only once. Take the newer one back, or see if it is two small pieces side by side."
        )
    elif fault.rule is Rule.NO_CORNER_CONTACT:
        subject = "piece at {} is" if len(parts) == 1 else "pieces at {} are"
        message = (
            f"The {name} {subject.format(where)} not linked to the first {name} piece. "
            f"Every new piece must touch a {name} piece corner to corner."
        )
    else:
        message = (
            f"No {name} piece covers a {start_in_words(variant)}. "
            f"Move the first {name} piece onto one."
        )
    return _violation(fault, colour, message)


def _violation(fault: Fault, colour: Colour, message: str) -> Violation:
    if not fault.certain:
        message = f"This is a foul only if the cells in doubt were read right. {message}"
    return Violation(fault.rule, colour, to_cells(fault.mask), message, fault.certain)
