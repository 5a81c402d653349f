"""What a game's rules must provide for the rest of blocksight to keep and judge its games."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

from blocksight.engine.fields import Field
from blocksight.engine.log import Entry, Turn
from blocksight.engine.options import Options, Sides
from blocksight.engine.verdict import Cell, Verdict

Json = Mapping[str, Any]
Record = TypeVar("Record")


class Rules(Protocol[Record]):
    """A game's `rules.py`. A record is immutable, and only its own game looks inside it.

    `name` tells the variants of one folder apart. `answers` are what the players said to the
    game's own questions, as the keys that they have among the saved options. Each function raises
    BlocksightError for input, a colour or an option that it cannot use.
    """

    HAS_SCORING_CHOICE: bool
    """Whether `Options.scoring` changes anything."""
    AGREED_KEYS: tuple[str, ...]
    """The keys of a position that the players set, and that no photo shows."""

    def empty(self, name: str, like: Record | None = None) -> Record:
        """The game before its first move, with the same set as `like`."""

    def recognises(self, name: str, position: Json) -> bool:
        """Whether a position that does not name its game has this game's keys."""

    def record_from(self, name: str, position: Field, history: Field) -> Record: ...

    def position_keys(self, record: Record, /) -> dict[str, Any]:
        """The board as it stands, in the answer's keys."""

    def history_keys(self, record: Record, /) -> dict[str, Any] | None:
        """How it came about: `start`, `moves` and more. None if that is not known."""

    def corrected(self, record: Record, position: Field) -> Record:
        """The record with the players' word for the position, and as many moves as still fit."""

    def read_again(self, record: Record, fresh: Record, /) -> Record:
        """The record with a new reading of its photos, and whatever the players said that holds."""

    def as_answered(self, record: Record, answers: Json) -> Record:
        """With the board that the answers pick, where the photos allow several."""

    def with_stand_ins(self, record: Record, colour: str) -> Record:
        """The record with whatever stands in for a lost piece counted for a colour, or "none"."""

    def answers_from(self, options: Field, earlier: Json) -> Json:
        """The answers among some options, over the earlier ones."""

    def answers_spelt(self, answers: Json, verdict: Verdict) -> Json:
        """With each colour under its own name."""

    def answers_kept(self, answers: Json, before: Record, after: Record) -> Json:
        """Those that still hold when the record changes."""

    def judge(self, record: Record, options: Options, answers: Json) -> Verdict: ...

    def entries(self, record: Record, /) -> Sequence[Entry]: ...

    def turn(self, record: Record, /) -> Turn: ...

    def pieces(self, record: Record, /) -> frozenset[Hashable]:
        """The pieces on the board, to compare with another record's."""

    def seatings(self, record: Record, /) -> Sequence[Sides]:
        """The sides that the rule book allows, the likeliest first; none if it has no choice."""

    def likeness(self, record: Record, /) -> object:
        """What two photos of one board share, from whichever side. Its `repr` is stored."""

    def without_move(self, record: Record, cells: tuple[Cell, ...], /) -> Record: ...

    def after_moves(self, record: Record, count: int, /) -> Record: ...


@dataclass(frozen=True)
class BoardGame:
    """A kind of game, as it comes in a box."""

    name: str
    """The answer's `game`."""
    title: str
    rules: Rules[Any] = field(compare=False, repr=False)

    def empty(self, like: Any = None) -> Any:
        return self.rules.empty(self.name, like)

    def record_from(self, position: Field, history: Field | None = None) -> Any:
        return self.rules.record_from(self.name, position, history or Field(None))
