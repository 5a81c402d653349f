"""A game as the players would tell it: what was done, in order, and whose turn it is."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import takewhile
from operator import eq
from typing import Any

from blocksight.engine.verdict import Cell, Violation


class EntryKind(StrEnum):
    MOVE = "move"
    PASS = "pass"
    LIFT = "lift"
    """A placed piece was moved or removed. With no foul: a take-back from before the join."""


@dataclass(frozen=True)
class Entry:
    """One line of a game's log. Two entries are equal if they tell of the same deed."""

    kind: EntryKind
    colour: str
    cells: tuple[Cell, ...]
    details: Mapping[str, Any] = field(default_factory=dict, compare=False)
    """The game's further keys for the event, such as `piece`."""
    text: str = field(default="", compare=False)
    """In words: "Red plays L5 at a1, ..."."""
    foul: Violation | None = field(default=None, compare=False)
    shape: Hashable = field(default=None, compare=False)
    """Of a move: what stays the same when its piece is slid."""


@dataclass(frozen=True)
class Turn:
    """Who is to move, and who never will again."""

    to_move: str | None
    """None when nobody can move, or until the play has shown the order."""
    likely: str | None = None
    """The best guess while `to_move` is not known."""
    order: tuple[str, ...] | None = None
    blocked: tuple[str, ...] = ()
    pieces_left: Mapping[str, Sequence[str]] | None = None
    skipped: tuple[str, ...] = ()
    """Sat out their last turn, where the rules cannot tell whether they had to."""
    looks_over: bool = False
    """Nobody seems able to move, but only the players can tell."""


def missing_from(known: Sequence[Entry], entries: Sequence[Entry]) -> list[Entry]:
    """Those of `entries` that `known` lacks, counting repeats."""
    unmatched, missing = list(known), []
    for entry in entries:
        if entry in unmatched:
            unmatched.remove(entry)
        else:
            missing.append(entry)
    return missing


def new_moves(before: Sequence[Entry], after: Sequence[Entry]) -> list[Entry]:
    return [entry for entry in missing_from(before, after) if entry.kind is EntryKind.MOVE]


def shared_start(entries: Sequence[object], others: Sequence[object]) -> int:
    """How many entries two logs, or other sequences, have in common before they part."""
    return len([*takewhile(bool, map(eq, entries, others))])
