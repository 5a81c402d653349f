"""Cell names as Pentobi writes them: a1 is the lower left, and the letter i is used."""

import re

from blocksight.engine.blokus.bitboard import Bitboard, bit, to_cells
from blocksight.engine.blokus.variant import Variant
from blocksight.engine.errors import BlocksightError
from blocksight.engine.verdict import Cell

_CELL_NAME = re.compile(r"([a-z])([0-9]{1,2})")
# A sentence that names more cells than a piece has is no longer read.
_MOST_CELLS_IN_WORDS = 6


def cell_name(cell: Cell, size: int) -> str:
    row, column = cell
    return f"{chr(ord('a') + column)}{size - row}"


def cell_names(cells: Bitboard, size: int) -> list[str]:
    """In the order a1, b1, ..., a2."""
    ordered = sorted(to_cells(cells), key=lambda cell: (-cell[0], cell[1]))
    return [cell_name(cell, size) for cell in ordered]


def format_cells(cells: Bitboard, size: int) -> str:
    """As in a record: `b19,a20,b20`."""
    return ",".join(cell_names(cells, size))


def cells_in_words(cells: Bitboard, size: int) -> str:
    """For a sentence: `b19, a20 and b20`, cut short if there are many."""
    names = cell_names(cells, size)
    if len(names) > _MOST_CELLS_IN_WORDS:
        shown = _MOST_CELLS_IN_WORDS - 1
        names = [*names[:shown], f"{len(names) - shown} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def parse_cells(text: str, variant: Variant) -> Bitboard:
    """From `b19,a20,b20`, in any order and case. Raises `bad-cell`."""
    cells, size = 0, variant.size
    for name in text.lower().replace(",", " ").split():
        match = _CELL_NAME.fullmatch(name)
        row, column = (size - int(match[2]), ord(match[1]) - ord("a")) if match else (-1, -1)
        if not (0 <= row < size and 0 <= column < size):
            raise BlocksightError(
                "bad-cell",
                f"{name[:20]!r} is not a cell of this board. "
                f"Cells run from a1 to {cell_name((0, size - 1), size)}.",
            )
        cells |= bit(row, column)
    return cells
