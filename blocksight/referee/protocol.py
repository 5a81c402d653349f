"""What the referee needs from a game: to see a frame, and to explain how it differs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from importlib import import_module
from typing import Any, Protocol, Self, cast

from blocksight.answer import Point
from blocksight.calibration.profile import Profile
from blocksight.engine.verdict import Cell, Violation
from blocksight.games import Json, game_named
from blocksight.games.photo_protocol import AUTO
from blocksight.vision.photo import Photo

# In the order in which a frame is shown to them.
_FOLLOWERS = {
    "blokus": "blocksight.referee.blokus",
    "duo": "blocksight.referee.blokus",
    "blockness": "blocksight.referee.blockness",
}


class Kind(StrEnum):
    MOVE = "move"
    PASS = "pass"
    LIFT = "lift"
    """A placed piece was moved or removed. With no foul: a take-back from before the join."""


@dataclass(frozen=True)
class Entry:
    """One line of the game's record. Two entries are equal if they tell of the same deed."""

    kind: Kind
    colour: str
    cells: tuple[Cell, ...]
    details: Json = field(default_factory=dict)
    """The game's further keys for the event, such as `piece`."""
    text: str = field(default="", compare=False)
    """In words: "Red plays L5 at a1, ..."."""
    foul: Violation | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Turn:
    to_move: str | None
    """None when the game is over, or until the play has shown the order."""
    likely: str | None = None
    """The best guess while `to_move` is not known."""
    order: tuple[str, ...] | None = None
    blocked: tuple[str, ...] = ()
    finished: bool = False
    single_last: Mapping[str, bool] = field(default_factory=dict)
    pieces_left: Mapping[str, Sequence[str]] | None = None
    """As `Placement.piece`, where the moves tell more than the bare position does."""


class Sight(Protocol):
    """What a follower made of one frame. Only `outline` is the referee's business."""

    @property
    def outline(self) -> Sequence[Point]:
        """The board's four corners in the frame, from the top left of the game's own cells."""


class Course(Protocol):
    """A game so far. It never changes: each step gives a new one, which the referee may drop.

    The referee makes the events by comparing `entries`: those that went were taken back.
    """

    @property
    def game(self) -> str: ...
    @property
    def entries(self) -> Sequence[Entry]: ...
    @property
    def turn(self) -> Turn: ...

    def position(self) -> dict[str, Any]:
        """As `Game.judge` takes it, always in the frame of the first picture."""

    def record(self) -> dict[str, Any]:
        """`start` and `moves`, as a stored game keeps them."""

    def after(self, sight: Any) -> Self:
        """The game that explains the sight. Raises Covered or Mismatch."""

    def corrected(self, position: Json) -> Self:
        """With the players' word for the position, which later sights must not undo."""

    def to_dict(self) -> dict[str, Any]: ...


class Follower(Protocol):
    """A module. `game` may be "auto" in `observe` until a game has been joined."""

    LOOK_COST: float
    """How many times rarer than in Blokus a look must be that no change has asked for."""

    def observe(
        self, photo: Photo, game: str, profile: Profile, course: Any | None, before: Any | None
    ) -> Sight:
        """The frame, turned to fit `course`. `before` is the last sight. Raises NoBoardError."""

    def join(self, sight: Any) -> Course:
        """A game that starts from what is seen. Raises Covered."""

    def resume(self, saved: Json) -> Course:
        """From `Course.to_dict`."""

    def replay(self, game: str, record: Json) -> list[dict[str, Any]]:
        """The start and each move of a stored record, which is not trusted.

        Each is {"position", "move", "text", "series": {title: {colour: number}}}.
        """


class Covered(Exception):  # noqa: N818 - a state of the table, not an error
    """A hand is in the way of a verdict."""


class Mismatch(Exception):  # noqa: N818
    """Too much has changed for moves to explain: the board is being cleared, or is another."""


def followers_for(game: str) -> list[Follower]:
    """Raises `unknown-game`."""
    modules = _FOLLOWERS.values() if game == AUTO else [_FOLLOWERS[game_named(game).name]]
    return [cast(Follower, import_module(module)) for module in dict.fromkeys(modules)]
