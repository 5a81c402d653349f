"""A whole game as it was played at the table, in its true colours."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from blocksight.engine.blokus.bitboard import Bitboard
from blocksight.engine.blokus.moves import Move
from blocksight.engine.blokus.position import Position, turn
from blocksight.engine.blokus.rules import TileNames
from blocksight.engine.blokus.variant import Colour
from blocksight.engine.options import Options


@dataclass(frozen=True)
class Record:
    """`Record(position)` is a bare position; `Record(Position.empty(), moves)` a game."""

    setup: Position
    """The board before the first of `moves`."""
    moves: tuple[Move, ...] = ()
    order: tuple[Colour, ...] = ()
    """The colours in play, from the one that moves first. By default, taken from the play."""
    players: Mapping[str, str] = field(default_factory=dict)
    """The name of each colour's player."""
    options: Options = field(default_factory=Options)
    names: TileNames = field(default_factory=dict)

    @property
    def position(self) -> Position:
        """The board after the last move. Where pieces overlap, the first one shows."""
        position = self.setup
        for move in self.moves:
            position = position.painted(move.colour, move.mask & ~position.occupied)
        return position

    @property
    def in_play(self) -> tuple[Colour, ...]:
        """`order`, then any other colour that moves, lies on the board or is on a side."""
        variant = self.setup.variant
        on_sides = [variant.colour_named(c) for side in self.options.sides or () for c in side]
        silent = {*self.setup.colours_on_board, *on_sides}
        seen = [*self.order, *(move.colour for move in self.moves)]
        seen += [c for c in variant.colours if c in silent or variant.starts_opposite]
        return tuple(dict.fromkeys(seen)) or variant.colours


@dataclass(frozen=True)
class Seating:
    """A quarter turn of the board and a renaming of the colours, between two views of one game."""

    quarters: int
    colours: Mapping[Colour, Colour]

    def inverse(self) -> Self:
        return replace(
            self,
            quarters=-self.quarters % 4,
            colours={new: old for old, new in self.colours.items()},
        )

    def cells(self, mask: Bitboard, size: int) -> Bitboard:
        return turn(mask, size, self.quarters)

    def move(self, move: Move, size: int) -> Move:
        return Move(self.colours[move.colour], self.cells(move.mask, size))
