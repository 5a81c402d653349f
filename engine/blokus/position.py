"""What lies on the board: no history, no turn, and no promise that it is legal."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from blocksight.engine.blokus.bitboard import STRIDE, Bitboard, bit, from_cells, regions, to_cells
from blocksight.engine.blokus.pieces import PIECES, Piece, piece_of
from blocksight.engine.blokus.variant import CLASSIC, VARIANTS, Colour, Variant
from blocksight.engine.errors import BlocksightError
from blocksight.engine.verdict import Cell

EMPTY = "."
_SLOT = {colour: slot for slot, colour in enumerate(Colour)}


@dataclass(frozen=True)
class Position:
    variant: Variant
    bitboards: tuple[Bitboard, ...]
    """One for each of `variant.colours`."""

    @classmethod
    def empty(cls, variant: Variant = CLASSIC) -> Self:
        return cls(variant, (0,) * len(variant.colours))

    @classmethod
    def from_rows(cls, rows: Sequence[str]) -> Self:
        """From exactly 20 or 14 rows of `B Y R G .`; raises `bad-grid`.

        `textgrid.parse_grid` reads grids as people type them.
        """
        variant = next((each for each in VARIANTS.values() if each.size == len(rows)), None)
        if variant is None:
            raise BlocksightError(
                "bad-grid", f"The grid has {len(rows)} rows. It needs 20, or 14 for Duo."
            )
        letters = [colour.letter for colour in variant.colours]
        for number, row in enumerate(rows, 1):
            if len(row) != variant.size:
                raise BlocksightError(
                    "bad-grid", f"Row {number} has {len(row)} cells. It needs {variant.size}."
                )
            if strangers := set(row) - {*letters, EMPTY}:
                raise BlocksightError(
                    "bad-grid",
                    f"Row {number} holds {min(strangers)!r}. "
                    f"Use only {', '.join(letters)} and {EMPTY} for empty.",
                )
        last_bit_first = "".join(row.ljust(STRIDE, EMPTY) for row in rows)[::-1]
        zeros = dict.fromkeys(map(ord, [*letters, EMPTY]), "0")
        digits = (last_bit_first.translate(zeros | {ord(letter): "1"}) for letter in letters)
        return cls(variant, tuple(int(binary, 2) for binary in digits))

    def rows(self) -> list[str]:
        size = self.variant.size
        grid = [[EMPTY] * size for _ in range(size)]
        for colour in self.variant.colours:
            letter = colour.letter
            for row, column in to_cells(self.cells_of(colour)):
                grid[row][column] = letter
        return ["".join(row) for row in grid]

    def cells_of(self, colour: Colour) -> Bitboard:
        return self.bitboards[_SLOT[colour]]

    def colour_at(self, cell: Cell) -> Colour | None:
        single = bit(*cell)
        return next((each for each in self.variant.colours if self.cells_of(each) & single), None)

    @property
    def occupied(self) -> Bitboard:
        return sum(self.bitboards)

    @property
    def colours_on_board(self) -> tuple[Colour, ...]:
        return tuple(colour for colour in self.variant.colours if self.cells_of(colour))

    def pieces_left(self, colour: Colour) -> tuple[Piece, ...]:
        """The pieces whose shape is not on the board. Only exact if no two of them touch."""
        return _pieces_not_in(self.cells_of(colour))

    def painted(self, colour: Colour | None, cells: Bitboard) -> Self:
        """With `cells` set to `colour`, or emptied. No rule is checked."""
        boards = [board & ~cells for board in self.bitboards]
        if colour is not None:
            boards[_SLOT[colour]] |= cells
        return type(self)(self.variant, tuple(boards))

    def turned(self, quarters: int) -> Self:
        """Turned clockwise by so many quarter turns."""
        size = self.variant.size
        return type(self)(self.variant, tuple(turn(b, size, quarters) for b in self.bitboards))


@lru_cache(maxsize=64)  # one verdict asks several times about each colour
def _pieces_not_in(own: Bitboard) -> tuple[Piece, ...]:
    placed = {piece_of(region) for region in regions(own)}
    return tuple(piece for piece in PIECES if piece not in placed)


def turn(board: Bitboard, size: int, quarters: int) -> Bitboard:
    """The cells after turning a board of this size clockwise by so many quarter turns."""
    for _ in range(quarters % 4):
        board = from_cells((column, size - 1 - row) for row, column in to_cells(board))
    return board
