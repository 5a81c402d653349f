"""A game: its one record, who played it, and what they agreed. The verdict follows from those."""

import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from blocksight.engine.fields import Field
from blocksight.engine.log import Entry, EntryKind, Turn
from blocksight.engine.options import Options
from blocksight.engine.verdict import Advice, Verdict
from blocksight.model.framing import Framing
from blocksight.model.names import in_a_sentence
from blocksight.model.players import Seats
from blocksight.model.rules import BoardGame, Json, Rules
from blocksight.model.stamps import now

# When play has gone once round the table, the players have let a foul stand.
ALERT_LIFE_ENTRIES = 5
_WHOSE = re.compile(r"[\w-]+(?='s )")


@dataclass(frozen=True)
class Pending:
    """What a camera sees beyond a game's record. `pending.py` has the rules for it."""

    record: Any
    """The game as the board now lies."""
    stood: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Game:
    kind: BoardGame
    record: Any
    """Where it started and what was done since, in that game's own type."""
    options: Options = field(default_factory=Options)
    framing: Framing = field(default_factory=Framing)
    players: Mapping[str, str] = field(default_factory=dict)
    """The name of each colour's player."""
    title: str = ""
    played_at: str | None = None
    """None until it is stored, unless a file or a photo says."""
    hints: bool = True
    stood: frozenset[int] = frozenset()
    """The places in `entries` of the fouls that the players have let stand."""
    pending: Pending | None = None
    is_reopened: bool = False
    """Nobody can move, but a person has let the camera change the game again."""
    answers: Json = field(default_factory=dict)
    """What the players said to the game's own questions. Only its rules look inside."""
    is_dated: bool = True
    """False if its photo had no date, so that `played_at` is only when it was added."""
    is_distinct: bool = False
    """The players say that it is another game than the earlier one with the same board."""
    computer: Mapping[str, int] = field(default_factory=dict)
    """The level of each colour that the computer plays."""
    has_computer_moved: bool = False
    """A piece was laid as the computer showed. That stays so when it leaves its seat."""
    place: str = ""
    """The name of the table at which it was played."""
    fingerprints: tuple[str, ...] = ()
    """Of the files that it was read from."""
    file_id: str | None = field(default=None, compare=False)
    """Its id in the history that it was exported from."""

    @property
    def name(self) -> str:
        return self.kind.name

    @property
    def rules(self) -> Rules[Any]:
        return self.kind.rules

    @cached_property
    def verdict(self) -> Verdict:
        verdict = self._judged()
        reason = _WHOSE.sub(lambda owner: self.players.get(owner[0], owner[0]), verdict.reason)
        return replace(verdict, reason=reason)

    def _judged(self) -> Verdict:
        """With the sides that the names make, and a question if they leave those open."""
        verdict = self.rules.judge(self.record, self.options, self.answers)
        if self.options.sides or len(self.players) < 2:
            return verdict
        if sides := self.seats.by_names([*verdict.colours]):
            options = replace(self.options, sides=sides)
            verdict = self.rules.judge(self.record, options, self.answers)
        question = self.seats.question(verdict.side_colours)
        if question is None:
            return verdict
        # Leaving out a colour that does not lead changes no winner.
        is_harmless = not sides and question.colour not in verdict.winners
        question = replace(question, swing=0 if is_harmless else None)
        return replace(verdict, questions=(*verdict.questions, question))

    @cached_property
    def seats(self) -> Seats:
        return Seats(self.players, self.rules.seatings(self.record))

    @property
    def seated(self) -> Options:
        """The options, with the sides that the names make."""
        by_names = self.seats.by_names([*self.verdict.colours])
        return replace(self.options, sides=self.options.sides or by_names)

    @property
    def why_unsettled(self) -> str | None:
        """What keeps a league from counting it, if anything does."""
        verdict = self.verdict
        reasons = {
            "reopened": self.is_reopened,
            "unfinished": not (self.is_final and verdict.places),
            "computer": self.computer or self.has_computer_moved,
            "unnamed": not any(self.players.get(c) for side in verdict.sides for c in side.colours),
            "namesakes": self.seats.splits(verdict.side_colours),
            "question": not verdict.is_winner_sure,
        }
        return next((why for why, holds in reasons.items() if holds), None)

    @cached_property
    def entries(self) -> Sequence[Entry]:
        return self.rules.entries(self.record)

    @cached_property
    def pieces(self) -> frozenset[Hashable]:
        return self.rules.pieces(self.record)

    @property
    def advice(self) -> tuple[Advice, ...]:
        verdict = self.verdict
        colours = in_a_sentence([*map(verdict.name_of, verdict.colours)])
        unplaced = (
            Advice(
                "name-unplaced",
                f"{name} is named for {colour}, but this game has only {colours}. "
                f"Give {name} one of those, if {name} played.",
            )
            for colour, name in self.players.items()
            if verdict.finished and verdict.colours and colour not in verdict.colours
        )
        return (*self.framing.advice, *verdict.advice, *unplaced)

    @property
    def turn(self) -> Turn:
        turn = self.rules.turn(self.record)
        return replace(turn, to_move=None, likely=None) if self.verdict.finished else turn

    @property
    def is_final(self) -> bool:
        """Only a person changes a final game. A foul in the last move can still be put right."""
        if not self.verdict.finished:
            return False
        moves = [at for at, entry in enumerate(self.entries) if entry.kind is EntryKind.MOVE]
        is_open = self.is_reopened or any(at in self.alerts for at in moves[-1:])
        return self.options.stopped or not is_open

    @property
    def move_count(self) -> int:
        return sum(entry.kind is EntryKind.MOVE for entry in self.entries)

    @property
    def alerts(self) -> list[int]:
        """The places in `entries` of the fouls that the players have yet to deal with."""
        entries = self.entries

        def is_open(at: int) -> bool:
            colour = entries[at].colour
            moved_since = any(
                e.kind is EntryKind.MOVE and e.colour == colour for e in entries[at + 1 :]
            )
            is_made_good = entries[at].kind is EntryKind.PASS and moved_since
            return bool(entries[at].foul) and at not in self.stood and not is_made_good

        return list(filter(is_open, range(len(entries))[-ALERT_LIFE_ENTRIES:]))

    def with_record(self, record: Any) -> Self:
        """A foul that stood still stands, and so do the answers that still hold."""
        if record == self.record:
            return self
        stood = [self.entries[at] for at in self.stood]
        if self.pending and self.pending.stood:
            stood += map(self.rules.entries(self.pending.record).__getitem__, self.pending.stood)
        entries = self.rules.entries(record) if stood else ()
        kept = frozenset(at for at, entry in enumerate(entries) if entry.foul and entry in stood)
        answers = self.rules.answers_kept(self.answers, self.record, record)
        return replace(
            self, record=record, answers=answers, stood=kept, pending=None, is_reopened=False
        )

    def with_agreed_keys(self, record: Any) -> Field:
        """Another record's position, with this game's choices that no photo shows."""
        own = self.rules.position_keys(self.record)
        agreed = {key: own[key] for key in self.rules.AGREED_KEYS if key in own}
        return Field(self.rules.position_keys(record) | agreed)

    def made_final(self, is_final: bool) -> Self:
        """As the players say."""
        in_play = replace(self, options=replace(self.options, stopped=False), is_reopened=False)
        if in_play.verdict.finished:
            stood = self.stood.union(self.alerts if is_final else ())
            return replace(in_play, is_reopened=not is_final, stood=stood)
        return replace(in_play, options=replace(self.options, stopped=is_final))

    def dated(self) -> Self:
        return self if self.played_at else replace(self, played_at=now())
