"""What a game's folder provides beside its rules, and the values that pass in and out."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from blocksight.engine.fields import Field
from blocksight.engine.levels import HINT_LEVEL, Grade
from blocksight.engine.options import Options
from blocksight.engine.verdict import Cell, Verdict
from blocksight.model.drawing import Drawing
from blocksight.model.framing import Framing, Point
from blocksight.model.game import Game
from blocksight.model.rules import Json, Record

if TYPE_CHECKING:  # commands on text do not wait for OpenCV
    from blocksight.calibration.profile import Profile
    from blocksight.vision.arrays import Bgr
    from blocksight.vision.photo import Photo

Shown = TypeVar("Shown", contravariant=True)
"""A record that is only looked at."""


@dataclass(frozen=True)
class Placement:
    """One legal move. `str` gives the line that `blocksight moves` prints."""

    colour: str
    text: str
    piece: str
    cells: tuple[Cell, ...]
    details: Json = field(default_factory=dict, compare=False, repr=False)
    """The game's further keys, such as an arch's height or the corners that a hint gains."""
    message: str = field(default="", compare=False)
    """For a hint: the move and why it is strong, in words."""

    def __str__(self) -> str:
        return self.text

    def to_dict(self) -> dict[str, Any]:
        return {
            "colour": str(self.colour),
            "move": self.text,
            "piece": self.piece,
            "cells": [list(cell) for cell in self.cells],
            **self.details,
            **({"message": self.message} if self.message else {}),
        }


@dataclass(frozen=True)
class Moment:
    """A move of a recorded game for which there was a clearly better one."""

    move: int
    """Counted from 1."""
    played: Placement
    better: Placement
    cost: int
    """How many squares of its lead over the others the move is likely to have lost."""
    reason: str
    """A short hyphenated word for the kind of `message`."""
    message: str
    boards: Sequence[str] = field(default=(), compare=False, repr=False)
    """The two moves on the board, side by side, as lines of text."""

    def to_dict(self) -> dict[str, Any]:
        moves = {"played": self.played, "better": self.better}
        return {
            "move": self.move,
            "colour": str(self.played.colour),
            **{key: move.text for key, move in moves.items()},
            **{f"{key}_cells": move.to_dict()["cells"] for key, move in moves.items()},
            "piece": self.better.piece,
            "cost": self.cost,
            "reason": self.reason,
            "message": self.message,
        }


@dataclass(frozen=True)
class PhotoRequest:
    """What is known before the photos of one position are looked at."""

    profile: Profile
    answers: Json = field(default_factory=dict)
    """What the players have said to the game's own questions."""
    corners: Sequence[Sequence[float]] | None = None
    """The board's in the first photo, clockwise, if a person has marked them."""
    is_any_game: bool = False
    """Nobody chose this game, so the photo may show another, or a variant of it."""
    is_another_game: Callable[[Photo], bool] = lambda _: False
    """A quick test, to cut a vain search short."""
    is_film: bool = False
    """Frames that do not fit the others are left out, where photos would be refused."""


@dataclass(frozen=True)
class PhotoReading:
    """The position that some photos show."""

    game: str
    record: Any
    framing: Framing
    used: Sequence[int]
    """The places of the photos that were read. The first of them gives the frame."""
    overlay: Callable[[Game], Bgr]
    """Draws a game over that first photo."""
    steps: Callable[[], dict[str, Bgr]]
    """A named picture of each step."""


class Look(Protocol):
    """What a game's reader made of one frame. The records are of that game's own type."""

    def as_record(self) -> Any:
        """A game that starts from what is seen. Raises CoveredError."""

    def explain(self, record: Any) -> Any:
        """The game that explains the frame. Raises CoveredError or MismatchError."""


@dataclass(frozen=True)
class FrameObservation:
    """What a game has made of one frame."""

    game: str
    outline: Sequence[Point]
    """The board's four corners in the frame, from the top left of the game's own cells."""
    seen: Look


@dataclass(frozen=True)
class FileFormat:
    mime_type: str
    write: Callable[[Game, str | None], str]
    """From a game and its id in the history, if it has one."""


class Reader(Protocol):
    """A game's `reader.py`, for photos of one position. `name` tells its variants apart."""

    def is_plainly_shown(self, photo: Photo, /) -> bool:
        """A quick test that is seldom true of another game. It may always be false."""

    def read(self, name: str, photos: Sequence[Photo], request: PhotoRequest) -> PhotoReading:
        """Photos that cannot be used are left out. Raises NoBoardError if that is all of them."""

    def search_steps(self, photo: Photo, /) -> dict[str, Bgr]:
        """Named pictures of the search, which also explain why nothing was found."""


class Watcher(Protocol[Shown]):
    """A game's `watcher.py`, for the frames of a game in play."""

    LOOK_COST: float
    """How many times dearer than usual a look at a frame is."""

    def observe(
        self,
        name: str,
        photo: Photo,
        request: PhotoRequest,
        record: Shown | None,
        before: FrameObservation | None,
    ) -> FrameObservation:
        """One frame, turned to fit `record`. Raises NoBoardError."""


class Coach(Protocol[Shown]):
    """A game's `coach.py`. Each function raises BlocksightError for a colour it cannot use."""

    def moves(self, record: Shown, colour: str) -> list[Placement]: ...

    def hint(
        self,
        record: Shown,
        colour: str,
        options: Options,
        level: int = HINT_LEVEL,
        seed: int | None = None,
    ) -> Placement | None:
        """None if the colour cannot move. The options' sides tell friend from foe.

        The same arguments always give the same move. A player with a `seed` varies with it.
        """

    def review(self, record: Shown, options: Options, colour: str | None = None) -> list[Moment]:
        """One colour's moments, or anyone's."""

    def replay(self, record: Shown) -> list[dict[str, Any]]:
        """The start and each move: {"position", "move", "text", "foul", "series"}.

        `series` is {title: {colour: number}}.
        """

    def exercise(self, record: Shown, colour: str, grade: Grade, seed: int) -> dict[str, Any]:
        """The `piece` to find places for, or None, and whatever else the game's sheets need."""

    def attempt(
        self, record: Shown, colour: str, move: str, options: Options, played: str | None
    ) -> dict[str, Any]:
        """Whether a move `fits` and why not, with its `gain` over one that was `played`.

        Both moves are written as `moves` writes them.
        """


class Display(Protocol[Shown]):
    """A game's `display.py`, which shows a record to people."""

    def describe(self, record: Shown, verdict: Verdict) -> list[str]:
        """The board and each colour's standing, as lines of the text report."""

    def drawing(self, record: Shown) -> Drawing:
        """The clean board, with its coordinates."""

    def page_facts(self, name: str) -> dict[str, Any]:
        """`colours`, and whatever else the game's view in the browser draws from."""


class Files(Protocol[Record]):
    """A game's `files.py`: its own kinds of file, and its part of a profile's."""

    FORMATS: Mapping[str, FileFormat]
    """By extension."""

    def parse(self, text: str) -> list[Game] | None:
        """The games in a file of the game's own text formats; None if it has none."""

    def set_from(self, name: str, profile: Field) -> object:
        """What a profile's JSON holds about this game's set, or None."""

    def add_set(self, name: str, profile: dict[str, Any], learnt: Any) -> None:
        """The reverse. `learnt` may be None."""

    def with_set(self, record: Record, learnt: Any) -> Record:
        """A record that did not come from a photo, as played with this set."""
