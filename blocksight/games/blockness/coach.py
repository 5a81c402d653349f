"""Looking into a game: its legal moves, a hint and its replay."""

from collections import Counter
from dataclasses import replace
from itertools import accumulate
from typing import Any

from blocksight.engine.blockness import Move, Position, Rules, hints, legal_moves
from blocksight.engine.blockness.formats.positions import move_to_dict, position_to_dict
from blocksight.engine.blockness.progress import in_words
from blocksight.engine.blockness.record import Record
from blocksight.engine.errors import BlocksightError
from blocksight.engine.levels import HINT_LEVEL, Grade, fairness
from blocksight.engine.log import EntryKind
from blocksight.engine.options import Options
from blocksight.games.protocol import Moment, Placement


def moves(record: Record, colour: str) -> list[Placement]:
    player, rules = _player(record, colour)
    return [_placement(move, record) for move in legal_moves(record.position, player, rules)]


def hint(
    record: Record, colour: str, options: Options, level: int = HINT_LEVEL, seed: int | None = None
) -> Placement | None:
    player, rules = _player(record, colour)
    partners = next((side for side in options.sides or () if player in side), ())
    if (best := hints.hint(record.position, player, rules, partners, level, seed)) is None:
        return None
    move = _placement(best.move, record)
    caveat = "" if record.kit else " Your set is not calibrated: it may lack this segment."
    details = {"ways_on": best.placements_after, "ways_blocked": best.placements_blocked}
    return replace(move, details={**move.details, **details}, message=best.reason + caveat)


def review(record: Record, options: Options, colour: str | None = None) -> list[Moment]:
    raise BlocksightError("unknown-game", "A game of Block Ness cannot be reviewed. Replay it.")


def replay(record: Record) -> list[dict[str, Any]]:
    positions = list(accumulate(record.moves, Position.after, initial=record.start))
    colours = positions[-1].colours
    fouls = [entry.foul for entry in record.now.entries if entry.kind is EntryKind.MOVE]
    return [
        {
            "position": {**position_to_dict(position), "doubts": []},
            "move": move and {"colour": move.colour, "cells": [list(h) for h in move.arch.holes]},
            "text": in_words(move) if move else "The start.",
            "foul": foul and foul.to_dict(),
            "series": {
                "Segments": {c: len(position.arches_of(c)) for c in colours},
                "Head height": {c: position.head_height(c) or 0 for c in colours},
            },
        }
        for position, move, foul in zip(
            positions, [None, *record.moves], [None, *fouls], strict=True
        )
    ]


def exercise(record: Record, colour: str, grade: Grade, seed: int) -> dict[str, Any]:
    places = Counter(move.piece for move in moves(record, colour))
    return {"piece": max(places, key=lambda each: fairness(places[each], grade), default=None)}


def attempt(
    record: Record, colour: str, move: str, options: Options, played: str | None
) -> dict[str, Any]:
    raise BlocksightError(
        "unknown-game", "Only Blokus pieces are turned and flipped. List the moves."
    )


def _player(record: Record, colour: str) -> tuple[str, Rules]:
    """Raises `bad-colour`, or `no-head` if the monster has nowhere known to grow from."""
    name, rules, position = colour.strip().lower(), record.likely_rules, record.position
    if name not in rules.kit.sets:
        raise BlocksightError(
            "bad-colour", f"The colour must be one of: {', '.join(rules.kit.colours)}."
        )
    if name in position.colours and not position.ends_of(name):
        raise BlocksightError(
            "no-head", f'Neither end of the {name} monster is known. Add "heads" and "tails".'
        )
    return name, rules


def _placement(move: Move, record: Record) -> Placement:
    arch, (near_row, near_column), (row, column) = move.arch, move.near_foot, move.to
    text = f"{near_row},{near_column}-{row},{column} height {arch.height} {move.end}"
    details = {**move_to_dict(move), "assumed": record.kit is None}
    piece = f"length {arch.length}, height {arch.height}"
    return Placement(move.colour, text, piece, (move.near_foot, move.to), details)
