"""The game as the referee has accepted it: its record, its open fouls, and its score."""

from dataclasses import replace
from typing import Any, Self

from blocksight.answer import Answer
from blocksight.engine.errors import BlocksightError
from blocksight.games import Json, Options, game_named
from blocksight.referee.events import Event, changes, end_event, missing_from
from blocksight.referee.protocol import Course, Entry, Kind, followers_for

# A later version must go on reading this one: `from_dict` is the place to convert it.
FORMAT_VERSION = 1
# When play has gone once round the table, the players have let a foul stand.
ALERT_LIFE_ENTRIES = 5


class Scorebook:
    def __init__(self, course: Course) -> None:
        self.course = course
        self.last_played = course
        """The game after its latest move. What came off since may be the board being cleared."""
        self._standing: list[Entry] = []

    @classmethod
    def from_dict(cls, saved: Json) -> Self:
        if saved["version"] > FORMAT_VERSION:
            raise BlocksightError(
                "newer-format", "This game was followed by a newer blocksight. Update blocksight."
            )
        book = cls(followers_for(saved["game"])[0].resume(saved["course"]))
        book._standing = [e for at, e in enumerate(book.course.entries) if at in saved["standing"]]
        return book

    def to_dict(self) -> dict[str, Any]:
        entries = self.course.entries
        return {
            "version": FORMAT_VERSION,
            "game": self.course.game,
            "course": self.course.to_dict(),
            "standing": [at for at, entry in enumerate(entries) if entry in self._standing],
        }

    @property
    def alerts(self) -> dict[int, Entry]:
        """The fouls that the players have yet to deal with, by their place in the record."""
        entries = self.course.entries
        recent = range(max(0, len(entries) - ALERT_LIFE_ENTRIES), len(entries))

        def is_made_good(at: int) -> bool:
            colour = entries[at].colour
            moved_since = any(e.kind is Kind.MOVE and e.colour == colour for e in entries[at + 1 :])
            return entries[at].kind is Kind.PASS and moved_since

        return {
            at: entries[at]
            for at in recent
            if entries[at].foul and entries[at] not in self._standing and not is_made_good(at)
        }

    def let_stand(self, place: int) -> None:
        """Close the alert at this place in the record, if it is still open."""
        if entry := self.alerts.get(place):
            self._standing.append(entry)

    def options(self, agreed: Options) -> Options:
        """With what the play has shown. The players' own answers come first."""
        seen = {} if "*" in agreed.single_last else self.course.turn.single_last
        return replace(agreed, single_last={**seen, **agreed.single_last})

    def answer(self, agreed: Options) -> Answer:
        answer = game_named(self.course.game).judge(self.course.position(), self.options(agreed))
        return replace(answer, finished=self.course.turn.finished or answer.stopped)

    def accept(self, course: Course, agreed: Options) -> list[Event]:
        before, self.course = self.course, course
        self._standing = [entry for entry in self._standing if entry in course.entries]
        if new_moves(before, course):
            self.last_played = course
        events = list(changes(before.entries, course.entries))
        if course.turn.finished and (not before.turn.finished or new_moves(before, course)):
            events.append(end_event(self.answer(agreed)))
        return events

    def correct(self, position: Json, agreed: Options) -> list[Event]:
        events = self.accept(self.course.corrected(position), agreed)
        self.last_played = self.course
        return events


def new_moves(before: Course, after: Course) -> list[Entry]:
    return [e for e in missing_from(before.entries, after.entries) if e.kind is Kind.MOVE]
