"""The games that a .blksgf file's `GM` can name, and the properties that each one uses."""

from collections.abc import Mapping
from dataclasses import dataclass

from blocksight.engine.blokus.variant import CLASSIC, DUO, Colour, Variant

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
