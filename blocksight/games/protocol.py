"""What the commands, the store and the web app need from a game."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from blocksight.answer import Answer
from blocksight.engine.options import Options
from blocksight.engine.verdict import Cell

Json = Mapping[str, Any]
"""A position in an answer's own keys. It is not trusted; keys that are not needed are ignored."""


@dataclass(frozen=True)
class Placement:
    """One legal move."""

    colour: str
    text: str
    """As `blocksight moves` prints it."""
    piece: str
    cells: tuple[Cell, ...]
    details: Json = field(default_factory=dict)
    """The game's further keys, such as an arch's height."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "colour": str(self.colour),
            "move": self.text,
            "piece": self.piece,
            "cells": [list(cell) for cell in self.cells],
            **self.details,
        }


@dataclass(frozen=True)
class Hint:
    placement: Placement
    message: str
    """The move and why it is strong, in words."""
    details: Json = field(default_factory=dict)
    """The reasons as data, such as `corners_gained` and `corners_blocked`."""

    def to_dict(self) -> dict[str, Any]:
        return {**self.placement.to_dict(), **self.details, "message": self.message}


class Game(Protocol):
    """Each method raises BlocksightError for a position, colour or option that it cannot use."""

    @property
    def name(self) -> str:
        """The answer's `game`."""

    @property
    def title(self) -> str:
        """The name on the box."""

    def empty(self) -> dict[str, Any]:
        """The position before the first move."""

    def recognises(self, data: Json) -> bool:
        """Whether a position that does not name its game has this game's keys."""

    def judge(self, data: Json, options: Options) -> Answer:
        """`Options.from_dict(data)` gives the options that a saved answer was judged with."""

    def moves(self, data: Json, colour: str) -> list[Placement]: ...

    def hint(self, data: Json, colour: str, options: Options) -> Hint | None:
        """None if the colour cannot move. The options' sides tell friend from foe."""

    def describe(self, answer: Answer) -> list[str]:
        """The board and each colour's standing, as lines of the text report."""
