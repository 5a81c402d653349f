"""The colours, and the two boards as geometry and data."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from blocksight.engine.blokus.bitboard import Bitboard, bit, from_cells
from blocksight.engine.errors import BlocksightError
from blocksight.engine.verdict import Cell

# What Duo's two colours really look like, in the two editions.
DUO_TILE_NAMES = {"purple": "blue", "black": "blue", "orange": "yellow", "white": "yellow"}


class Colour(StrEnum):
    BLUE = "blue"
    YELLOW = "yellow"
    RED = "red"
    GREEN = "green"

    @property
    def letter(self) -> str:
        return self.name[0]


@dataclass(frozen=True)
class Variant:
    name: str
    size: int
    colours: tuple[Colour, ...]
    start_inset: int
    """How many cells in from each corner the start squares lie."""
    starts_opposite: bool
    """Only two start squares are marked. Seen from a given side they lie on either diagonal."""

    @cached_property
    def board(self) -> Bitboard:
        return from_cells((row, column) for row in range(self.size) for column in range(self.size))

    @cached_property
    def starts(self) -> tuple[Bitboard, ...]:
        """The possible start squares, clockwise from the top left."""
        near, far = self.start_inset, self.size - 1 - self.start_inset
        return bit(near, near), bit(near, far), bit(far, far), bit(far, near)

    @cached_property
    def any_start(self) -> Bitboard:
        return sum(self.starts)

    @cached_property
    def diagonals(self) -> tuple[Bitboard, Bitboard]:
        """The two pairs of opposite start squares, the top left one first."""
        return self.starts[0] | self.starts[2], self.starts[1] | self.starts[3]

    @cached_property
    def conventional_starts(self) -> dict[Colour, Bitboard]:
        """Where each colour starts in Pentobi. Real tables sit as they like."""
        step = len(self.starts) // len(self.colours)
        return dict(zip(self.colours, self.starts[::step], strict=True))

    def bitboard(self, cells: Iterable[Cell]) -> Bitboard:
        """Raises `bad-cell` for a cell off the board."""
        cells = list(cells)
        for row, column in cells:
            if not (0 <= row < self.size and 0 <= column < self.size):
                raise BlocksightError(
                    "bad-cell",
                    f"Cell [{row}, {column}] is off the board: "
                    f"rows and columns run from 0 to {self.size - 1}.",
                )
        return from_cells(cells)

    def colour_named(self, name: str) -> Colour:
        """From a name or its first letter, in any case. Raises `bad-colour`."""
        word = name.strip().lower()
        if self.starts_opposite:
            word = DUO_TILE_NAMES.get(word, word)
        for colour in self.colours:
            if word in (colour.value, colour.value[0]):
                return colour
        choices = [*self.colours, *(DUO_TILE_NAMES if self.starts_opposite else ())]
        raise BlocksightError(
            "bad-colour",
            f"{name[:20]!r} is not a colour of this game. Use one of: {', '.join(choices)}.",
        )


CLASSIC = Variant("blokus", 20, tuple(Colour), start_inset=0, starts_opposite=False)
DUO = Variant("duo", 14, (Colour.BLUE, Colour.YELLOW), start_inset=4, starts_opposite=True)
VARIANTS = {variant.name: variant for variant in (CLASSIC, DUO)}
