"""What a .blksgf file holds: the games that `GM` can name, and a game with its details."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from blocksight.engine.blokus.bitboard import Bitboard
from blocksight.engine.blokus.moves import Move
from blocksight.engine.blokus.position import turn
from blocksight.engine.blokus.record import Record
from blocksight.engine.blokus.variant import CLASSIC, DUO, Colour, Variant
from blocksight.engine.options import Options

BLUE, YELLOW, RED, GREEN = Colour


@dataclass(frozen=True)
class SgfGame:
    name: str
    variant: Variant
    keys: Mapping[Colour, str]
    """A colour's move property; with `A` before it, its set-up property."""
    players: Mapping[str, tuple[Colour, ...]]
    """Each player's name property, and the colours that score for that player."""


_NUMBERS = {BLUE: "1", YELLOW: "2", RED: "3", GREEN: "4"}
_ALONE = {f"P{number}": (colour,) for colour, number in _NUMBERS.items()}

FOUR_PLAYERS = SgfGame("Blokus", CLASSIC, _NUMBERS, _ALONE)
THREE_PLAYERS = SgfGame("Blokus Three-Player", CLASSIC, _NUMBERS, dict(list(_ALONE.items())[:3]))
TWO_PLAYERS = SgfGame(
    "Blokus Two-Player", CLASSIC, _NUMBERS, {"PB": (BLUE, RED), "PW": (YELLOW, GREEN)}
)
DUO_GAME = SgfGame("Blokus Duo", DUO, {BLUE: "B", YELLOW: "W"}, {"PB": (BLUE,), "PW": (YELLOW,)})
SGF_GAMES = (FOUR_PLAYERS, THREE_PLAYERS, TWO_PLAYERS, DUO_GAME)


@dataclass(frozen=True)
class GameFile:
    """One game of a file, in the table's own colours and direction."""

    record: Record
    options: Options = field(default_factory=Options)
    players: Mapping[str, str] = field(default_factory=dict)
    """The name of each colour's player."""
    title: str = ""
    date: str = ""
    """As 2024-05-01."""
    extras: Mapping[str, str] = field(default_factory=dict)
    """The caller's own notes. They are dropped if another program has changed the game."""
    tail_line: int | None = None
    """Where text was left over after the game's end."""
    single_last: Mapping[str, bool] = field(default_factory=dict)


def board_digest(record: Record) -> str:
    return f"{zlib.crc32(''.join(record.position.rows()).encode()):08x}"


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
