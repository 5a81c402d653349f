"""What the referee announces: the difference between two states of the record."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from blocksight.answer import SCHEMA, Answer
from blocksight.games import Json, game_named
from blocksight.referee.protocol import Entry, Kind
from blocksight.report import result_line


@dataclass(frozen=True)
class Event:
    name: str
    """start, move, foul, takeback, pass or end."""
    message: str
    keys: Json = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        return {"schema": SCHEMA, "event": self.name, **self.keys, "message": self.message}


def start_event(answer: Answer) -> Event:
    title = game_named(answer.game).title
    message = f"Joined a game of {title}." if answer.colours else f"A new game of {title}."
    return Event("start", message, _answer_keys(answer))


def end_event(answer: Answer) -> Event:
    return Event("end", f"The game is over. {result_line(answer)}.", _answer_keys(answer))


def entry_event(entry: Entry) -> Event:
    keys = _entry_keys(entry)
    if entry.foul:
        shown = [list(cell) for cell in entry.foul.cells]
        return Event(
            "foul", entry.foul.message, keys | {"rule": str(entry.foul.rule), "cells": shown}
        )
    return Event("takeback" if entry.kind is Kind.LIFT else entry.kind.value, entry.text, keys)


def changes(before: Sequence[Entry], after: Sequence[Entry]) -> Iterator[Event]:
    """Take-backs, latest first, then what is new."""
    for entry in reversed(missing_from(after, before)):
        if entry.kind is Kind.MOVE:
            yield Event("takeback", f"Taken back: {entry.text}", _entry_keys(entry))
        elif entry.kind is Kind.LIFT:
            yield Event("takeback", f"Undone: {entry.text}", _entry_keys(entry))
    yield from map(entry_event, missing_from(before, after))


def missing_from(known: Sequence[Entry], entries: Sequence[Entry]) -> list[Entry]:
    """Those of `entries` that `known` lacks, counting repeats."""
    unmatched, missing = list(known), []
    for entry in entries:
        if entry in unmatched:
            unmatched.remove(entry)
        else:
            missing.append(entry)
    return missing


def _entry_keys(entry: Entry) -> dict[str, Any]:
    cells = [list(cell) for cell in entry.cells]
    return {"colour": str(entry.colour), "cells": cells, **entry.details}


def _answer_keys(answer: Answer) -> dict[str, Any]:
    return {key: value for key, value in answer.to_dict().items() if key != "source"}
