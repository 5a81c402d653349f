"""What everything else needs from a board game, and the values that pass between them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from blocksight.engine.fields import Field
from blocksight.engine.log import Entry, Turn
from blocksight.engine.options import Options
from blocksight.engine.verdict import Advice, Cell, Verdict

if TYPE_CHECKING:  # commands on text do not wait for OpenCV
    from argparse import ArgumentParser, Namespace

    from blocksight.calibration.profile import Profile
    from blocksight.drawing import Drawing
    from blocksight.game import Game
    from blocksight.vision.arrays import Bgr
    from blocksight.vision.photo import Photo

Json = Mapping[str, Any]
Point = tuple[float, float]
"""x and y in pixels of the upright photo."""
Record = TypeVar("Record")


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
    message: str

    def to_dict(self) -> dict[str, Any]:
        moves = {"played": self.played, "better": self.better}
        return {
            "move": self.move,
            "colour": str(self.played.colour),
            **{key: move.text for key, move in moves.items()},
            **{f"{key}_cells": move.to_dict()["cells"] for key, move in moves.items()},
            "message": self.message,
        }


@dataclass(frozen=True)
class Framing:
    """Where the board lies in a game's first photo, and what was poor about the photos."""

    corners: tuple[Point, ...] | None = None
    camera: tuple[tuple[float, ...], ...] | None = None
    """For a board with height: the 3x4 matrix from (column, row, height, 1) to pixels."""
    advice: tuple[Advice, ...] = ()

    def zoomed(self, zoom: float) -> Framing:
        """For the same photo at another size."""
        corners = self.corners and tuple((x * zoom, y * zoom) for x, y in self.corners)
        camera = self.camera and (
            *(tuple(entry * zoom for entry in row) for row in self.camera[:2]),
            self.camera[2],
        )
        return Framing(corners, camera, self.advice)


@dataclass(frozen=True)
class PhotoRequest:
    """What is known before the photos of one position are looked at."""

    profile: Profile
    options: Options = field(default_factory=Options)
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


@dataclass(frozen=True)
class Lesson:
    """An action of `blocksight calibrate`."""

    summary: str
    add_arguments: Callable[[ArgumentParser], None]
    learn: Callable[[Namespace, Profile], tuple[Profile, list[str]]]
    """Gives the profile with what has been learnt, and any warnings."""


class BoardGame(Protocol[Record]):
    """One game's rules and vision. A record is immutable, and only its own game looks inside it.

    Each method raises BlocksightError for input, a colour or an option that it cannot use.
    """

    @property
    def name(self) -> str:
        """The answer's `game`."""

    @property
    def title(self) -> str:
        """The name on the box."""

    has_scoring_choice: bool
    """Whether `Options.scoring` changes anything."""
    agreed_keys: tuple[str, ...]
    """The keys of a position that the players set, and that no photo shows."""
    formats: Mapping[str, FileFormat]
    """The game's own kinds of file, by extension."""
    look_cost: float
    """How many times dearer than usual a look at a frame is."""

    # The record

    def empty(self, like: Record | None = None) -> Record:
        """The game before its first move, with the same set as `like`."""

    def recognises(self, position: Json) -> bool:
        """Whether a position that does not name its game has this game's keys."""

    def record_from(self, position: Field, history: Field) -> Record: ...

    def position_keys(self, record: Record) -> dict[str, Any]:
        """The board as it stands, in the answer's keys."""

    def history_keys(self, record: Record) -> dict[str, Any] | None:
        """How it came about: `start`, `moves` and more. None if that is not known."""

    def corrected(self, record: Record, position: Field) -> Record:
        """The record with the players' word for the position, and as many moves as still fit."""

    def with_stand_ins(self, record: Record, colour: str) -> Record:
        """The record with whatever stands in for a lost piece counted for a colour, or "none"."""

    def parse(self, text: str) -> list[Game] | None:
        """The games in a file of the game's own text formats; None if it has none."""

    # What follows from it

    def judge(self, record: Record, options: Options) -> Verdict: ...

    def entries(self, record: Record) -> Sequence[Entry]: ...

    def turn(self, record: Record) -> Turn: ...

    def pieces(self, record: Record) -> frozenset[Hashable]:
        """The pieces on the board, to compare with another record's."""

    def replay(self, record: Record) -> list[dict[str, Any]]:
        """The start and each move: {"position", "move", "text", "series": {title: {colour: n}}}."""

    def after_moves(self, record: Record, count: int) -> Record: ...

    def moves(self, record: Record, colour: str) -> list[Placement]: ...

    def hint(self, record: Record, colour: str, options: Options) -> Placement | None:
        """None if the colour cannot move. The options' sides tell friend from foe."""

    def review(self, record: Record, options: Options) -> list[Moment]: ...

    # Showing it

    def describe(self, record: Record, verdict: Verdict) -> list[str]:
        """The board and each colour's standing, as lines of the text report."""

    def compare(self, record: Record, played: Placement, better: Placement) -> list[str]:
        """Two moves on the board, side by side, as lines of text."""

    def drawing(self, record: Record) -> Drawing:
        """The clean board, with its coordinates."""

    def page_facts(self) -> dict[str, Any]:
        """`colours`, and whatever else the game's view in the browser draws from."""

    # Profiles

    def set_from(self, profile: Field) -> object:
        """What a profile's JSON holds about this game's set, or None."""

    def add_set(self, profile: dict[str, Any], learnt: Any) -> None:
        """The reverse. `learnt` may be None."""

    def with_set(self, record: Record, learnt: Any) -> Record:
        """A record that did not come from a photo, as played with this set."""

    def lessons(self) -> Mapping[str, Lesson]: ...

    # Pictures

    def is_plainly_shown(self, photo: Photo) -> bool:
        """A quick test that is seldom true of another game. It may always be false."""

    def read(self, photos: Sequence[Photo], request: PhotoRequest) -> PhotoReading:
        """Photos that cannot be used are left out. Raises NoBoardError if that is all of them."""

    def search_steps(self, photo: Photo, profile: Profile) -> dict[str, Bgr]:
        """Named pictures of the search, which also explain why nothing was found."""

    def observe(
        self,
        photo: Photo,
        request: PhotoRequest,
        record: Record | None,
        before: FrameObservation | None,
    ) -> FrameObservation:
        """One frame, turned to fit `record`. Raises NoBoardError."""
