"""How well the computer plays, in any game."""

from collections.abc import Sequence
from random import Random
from typing import TypeVar

from blocksight.engine.errors import BlocksightError

LEVELS = range(1, 6)
HINT_LEVEL = 4
"""Of a plain hint: the strongest that answers within a second."""

Move = TypeVar("Move")


def checked_level(level: object) -> int:
    """Raises `bad-option` for anything but a level."""
    if type(level) is not int or level not in LEVELS:
        raise BlocksightError(
            "bad-option", f"The level must be a whole number from {LEVELS[0]} to {LEVELS[-1]}."
        )
    return level


def noticed(moves: Sequence[Move], count: int | None, rng: Random) -> list[Move]:
    """The moves that a player sees who notices only so many, or all, in a random order."""
    return rng.sample(moves, min(count or len(moves), len(moves)))
