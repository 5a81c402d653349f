"""How well the computer plays, and how hard an exercise is, in any game."""

import math
from collections.abc import Sequence
from enum import IntEnum
from random import Random
from typing import TypeVar

from blocksight.engine.errors import BlocksightError

LEVELS = range(1, 6)
HINT_LEVEL = 4
"""Of a plain hint: the strongest that answers within a second."""

Move = TypeVar("Move")


class Grade(IntEnum):
    EASY = 1
    MEDIUM = 2
    HARD = 3


# How many places for a piece make a fair exercise.
FAIR_PLACES = {Grade.EASY: 3, Grade.MEDIUM: 6, Grade.HARD: 12}


def checked_grade(grade: int) -> Grade:
    """Raises `bad-option` for anything but a grade."""
    if grade not in FAIR_PLACES:
        raise BlocksightError("bad-option", "The grade must be 1 (easy), 2 or 3 (hard).")
    return Grade(grade)


def fairness(places: int, grade: Grade) -> float:
    """Highest for the number of places to find that suits the grade."""
    return -abs(math.log(places / FAIR_PLACES[grade]))


def checked_level(level: object) -> int:
    """Raises `bad-option` for anything but a level."""
    if type(level) is not int or level not in LEVELS:
        raise BlocksightError(
            "bad-option", f"The level must be a whole number from {LEVELS[0]} to {LEVELS[-1]}."
        )
    return level


def noticed(moves: Sequence[Move], average: float | None, rng: Random) -> list[Move]:
    """The moves that a player sees who notices only so many on average, or all."""
    count = len(moves) if average is None else int(average + rng.random())
    return rng.sample(moves, count) if count < len(moves) else list(moves)
