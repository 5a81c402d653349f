"""What a referee can say about a game."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

Cell = tuple[int, int]
"""Row and column from 0, counted from the top left. On a board of holes, a hole."""


@dataclass(frozen=True)
class Violation:
    """A broken rule. It is not `certain` if another reading of doubtful cells could remove it."""

    rule: str
    colour: str
    cells: tuple[Cell, ...]
    message: str
    certain: bool = True

    def to_dict(self) -> dict[str, Any]:
        return {
            "rule": str(self.rule),
            "colour": str(self.colour),
            "cells": [list(cell) for cell in self.cells],
            "certain": self.certain,
            "message": self.message,
        }


@dataclass(frozen=True)
class Question:
    """Something that only the players can tell, and that could change the result."""

    kind: str
    message: str
    colour: str | None = None
    cells: tuple[Cell, ...] = ()
    choices: tuple[str | int, ...] = ()
    """The answers to offer, the likeliest first."""
    swing: int | None = None
    """By how many points at most the answer could close the gap between two sides, if known."""

    def to_dict(self) -> dict[str, Any]:
        question: dict[str, Any] = {"kind": self.kind, "message": self.message}
        if self.colour:
            question["colour"] = str(self.colour)
        if self.cells:
            question["cells"] = [list(cell) for cell in self.cells]
        if self.choices:
            question["choices"] = list(self.choices)
        return question


@dataclass(frozen=True)
class Side:
    """The colours that score together."""

    colours: tuple[str, ...]
    score: int

    def to_dict(self) -> dict[str, Any]:
        return {"colours": [str(colour) for colour in self.colours], "score": self.score}


@dataclass(frozen=True)
class Advice:
    """A remark that needs no answer, such as how to take a better photo."""

    code: str
    message: str


class Standing(Protocol):
    """How one colour stands. Each game adds its own counts."""

    @property
    def score(self) -> int: ...

    @property
    def can_move(self) -> bool | None: ...

    def to_dict(self) -> dict[str, Any]: ...


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """Everything that follows from a game's record. A fact that cannot be known is None."""

    violations: tuple[Violation, ...]
    colours: Mapping[str, Standing]
    sides: tuple[Side, ...]
    places: tuple[int, ...]
    """Each side's place from 1, which tied sides share. Empty before the first move."""
    finished: bool | None
    questions: tuple[Question, ...]
    reason: str = ""
    """Why the winner wins, where the scores do not say."""
    uncertain: tuple[Cell, ...] = ()
    advice: tuple[Advice, ...] = ()
    tile_names: Mapping[str, str] = field(default_factory=dict)
    """What people call a colour where that is not its key: {"blue": "purple"}."""
    single_last: Mapping[str, bool] = field(default_factory=dict)

    @property
    def side_colours(self) -> tuple[tuple[str, ...], ...]:
        return tuple(tuple(map(str, side.colours)) for side in self.sides)

    @property
    def leaders(self) -> list[Side]:
        return [side for side, place in zip(self.sides, self.places, strict=False) if place == 1]

    @property
    def winners(self) -> tuple[str, ...]:
        """The colours of the leading sides, whether or not the game is over."""
        return tuple(str(colour) for side in self.leaders for colour in side.colours)

    @property
    def legal(self) -> bool | None:
        """False for a certain violation, None if all of them hang on doubtful cells, else True."""
        if any(violation.certain for violation in self.violations):
            return False
        return None if self.violations else True

    @property
    def provisional(self) -> bool:
        """A question is asked only if its answer could change the result."""
        return bool(self.questions)

    @property
    def is_winner_sure(self) -> bool:
        """Whether the leaders stay the same whatever is answered."""
        swings = [question.swing for question in self.questions]
        best, *others = sorted((side.score for side in self.sides), reverse=True) or [0]
        lead = best - others[0] if others else math.inf
        return None not in swings and sum(filter(None, swings)) < max(lead, 1)

    def name_of(self, colour: str) -> str:
        return self.tile_names.get(colour, str(colour))


def places_by(merits: Sequence[Any]) -> tuple[int, ...]:
    """Each one's place, highest merit first: 1, 2, 2, 4."""
    return tuple(1 + sum(other > merit for other in merits) for merit in merits)


def nobody_can_move(can_move: Iterable[bool | None]) -> bool | None:
    """Whether the game is over, given who can move. With nobody in play it has not begun."""
    answers = set(can_move)
    if True in answers or not answers:
        return False
    return None if None in answers else True
