"""What a referee can say about a position, in either game."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

Cell = tuple[int, int]
"""Row and column from 0, counted from the top left. In Block Ness, a hole."""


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
    """Something only the players can tell: `check-cells`, `single-last` or `second-view`."""

    kind: str
    message: str
    colour: str | None = None
    cells: tuple[Cell, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        question: dict[str, Any] = {"kind": self.kind, "message": self.message}
        if self.colour:
            question["colour"] = str(self.colour)
        if self.cells:
            question["cells"] = [list(cell) for cell in self.cells]
        return question


@dataclass(frozen=True)
class Side:
    """The colours that score together."""

    colours: tuple[str, ...]
    score: int

    def to_dict(self) -> dict[str, Any]:
        return {"colours": [str(colour) for colour in self.colours], "score": self.score}


def legality(violations: Iterable[Violation]) -> bool | None:
    """False for a certain violation, None if all of them hang on doubtful cells, else True."""
    certainties = {violation.certain for violation in violations}
    if True in certainties:
        return False
    return None if certainties else True


def nobody_can_move(can_move: Iterable[bool | None]) -> bool | None:
    """Whether the game is over, given who can move. With nobody in play it has not begun."""
    answers = set(can_move)
    if True in answers or not answers:
        return False
    return None if None in answers else True
