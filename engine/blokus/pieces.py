"""The 21 pieces and their 91 orientations."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from blocksight.engine.blokus.bitboard import Bitboard, from_cells
from blocksight.engine.verdict import Cell

Shape = tuple[Cell, ...]
"""Cells in reading order, pushed against the top and the left."""

_DRAWINGS = {
    "I1": "#",
    "I2": "##",
    "I3": "###",
    "V3": "#./##",
    "I4": "####",
    "L4": "#../###",
    "O4": "##/##",
    "T4": "###/.#.",
    "Z4": "##./.##",
    "F": ".##/##./.#.",
    "I5": "#####",
    "L5": "#.../####",
    "N": "##../.###",
    "P": "##/##/#.",
    "T5": "###/.#./.#.",
    "U": "#.#/###",
    "V5": "#../#../###",
    "W": "#../##./.##",
    "X": ".#./###/.#.",
    "Y": ".#../####",
    "Z5": "##./.#./.##",
}


@dataclass(frozen=True, eq=False)
class Piece:
    """There is one object for each piece, so pieces compare by identity."""

    name: str
    size: int
    orientations: tuple[Shape, ...] = field(repr=False)

    @property
    def shape(self) -> Shape:
        """The way the piece is usually drawn."""
        return self.orientations[0]

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return _piece_named, (self.name,)


def moved(cells: Iterable[Cell], is_flipped: bool, quarters: int) -> Shape:
    """The shape flipped left to right, and then turned clockwise by so many quarter turns."""
    cells = [(row, -column if is_flipped else column) for row, column in cells]
    for _ in range(quarters):
        cells = [(column, -row) for row, column in cells]
    ordered = sorted(cells)
    top, left = ordered[0][0], min(column for _, column in ordered)
    return tuple((row - top, column - left) for row, column in ordered)


def _draw(name: str, drawing: str) -> Piece:
    cells = [
        (row, column)
        for row, line in enumerate(drawing.split("/"))
        for column, mark in enumerate(line)
        if mark == "#"
    ]
    shapes = [moved(moved(cells, False, q), flip, 0) for q in range(4) for flip in (False, True)]
    return Piece(name, len(cells), tuple(dict.fromkeys(shapes)))


def outline(cells: Bitboard) -> int:
    """The same number wherever a shape lies: its bits, shifted so that the first is bit 0."""
    return cells >> (cells & -cells).bit_length() - 1 if cells else 0


PIECES = tuple(_draw(name, drawing) for name, drawing in _DRAWINGS.items())
PIECE_BY_NAME = {piece.name: piece for piece in PIECES}
PIECE_BY_OUTLINE = {
    outline(from_cells(shape)): piece for piece in PIECES for shape in piece.orientations
}
SINGLE = PIECE_BY_NAME["I1"]
LARGEST_PIECE = max(piece.size for piece in PIECES)
SQUARES_PER_COLOUR = sum(piece.size for piece in PIECES)


def piece_of(cells: Bitboard) -> Piece | None:
    """The piece that has exactly this shape, if any."""
    return PIECE_BY_OUTLINE.get(outline(cells))


def _piece_named(name: str) -> Piece:
    return PIECE_BY_NAME[name]
