"""What the referee announces: the difference between two states of a game."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from blocksight.engine.log import Entry, EntryKind, missing_from
from blocksight.export.report import result_line
from blocksight.model.game import Game
from blocksight.model.rules import Json
from blocksight.model.saved import SCHEMA, answer_keys


@dataclass(frozen=True)
class Event:
    """Something that happened at the table. `str` is its message."""

    name: str
    """start, move, foul, takeback, pass or end."""
    message: str
    keys: Json = field(default_factory=dict, repr=False)

    def __str__(self) -> str:
        return self.message

    def to_dict(self) -> dict[str, Any]:
        return {"schema": SCHEMA, "event": self.name, **self.keys, "message": self.message}


def start_event(game: Game) -> Event:
    title = game.kind.title
    message = f"Joined a game of {title}." if game.pieces else f"A new game of {title}."
    return Event("start", message, _answer_keys(game))


def end_event(game: Game) -> Event:
    return Event("end", f"The game is over. {result_line(game.verdict)}.", _answer_keys(game))


def entry_event(entry: Entry) -> Event:
    keys = _entry_keys(entry)
    if entry.foul:
        shown = [list(cell) for cell in entry.foul.cells]
        return Event(
            "foul", entry.foul.message, keys | {"rule": str(entry.foul.rule), "cells": shown}
        )
    return Event("takeback" if entry.kind is EntryKind.LIFT else entry.kind.value, entry.text, keys)


def changes(
    before: Sequence[Entry], after: Sequence[Entry], stood: Sequence[Entry] = ()
) -> Iterator[Event]:
    """Take-backs, latest first, then what is new. A foul that `stood` is not called again."""
    for entry in reversed(missing_from(after, before)):
        if entry.kind is EntryKind.MOVE:
            yield Event("takeback", f"Taken back: {entry.text}", _entry_keys(entry))
        elif entry.kind is EntryKind.LIFT:
            yield Event("takeback", f"Undone: {entry.text}", _entry_keys(entry))
    yield from map(entry_event, missing_from([*before, *stood], after))


def _entry_keys(entry: Entry) -> dict[str, Any]:
    cells = [list(cell) for cell in entry.cells]
    return {"colour": str(entry.colour), "cells": cells, **entry.details}


def _answer_keys(game: Game) -> dict[str, Any]:
    return {key: value for key, value in answer_keys(game).items() if key != "source"}
