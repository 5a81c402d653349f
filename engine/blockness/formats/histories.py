"""How a game came about, in JSON: its start and moves, and what a camera has made of it."""

from dataclasses import replace
from typing import Any

from blocksight.engine.blockness.formats.positions import (
    MAX_ARCHES,
    arch_from,
    arch_to_dict,
    move_from,
    move_to_dict,
    position_from,
    position_to_dict,
)
from blocksight.engine.blockness.position import Arch, Move, Place
from blocksight.engine.blockness.progress import Change, EndsPut, Lift
from blocksight.engine.blockness.record import Memory, Record, Track
from blocksight.engine.fields import Field
from blocksight.engine.log import EntryKind

MAX_TRACKS = 1000
_TRACK_NUMBERS, _LARGEST = 8, 1e3


def history_to_dict(record: Record) -> dict[str, Any] | None:
    """None if only the position is known. `others` are the changes that are no moves."""
    if not (record.changes or record.memory):
        return None
    entries = (entry for entry in record.now.entries if entry.kind is EntryKind.MOVE)
    history: dict[str, Any] = {
        "start": position_to_dict(record.start) if record.start.arches else None,
        "moves": [
            {**move_to_dict(move), "cells": [list(hole) for hole in move.arch.holes]}
            | ({"rule": str(entry.foul.rule)} if entry.foul else {})
            for move, entry in zip(record.moves, entries, strict=True)
        ],
        "others": [
            {"at": at, **_other_to_dict(change)}
            for at, change in enumerate(record.changes)
            if not isinstance(change, Move)
        ],
    }
    if memory := record.memory:
        history["followed"] = {
            "tracks": [
                [*place, [*track[:4], *track.paint, track.paint_weight]]
                for place, track in memory.tracks.items()
            ],
            "overruled": sorted(memory.overruled),
            "headward": list(memory.headward.items()),
        }
    return history


def history_from(history: Field, board: Record) -> Record:
    """`board` gives the set."""
    followed = history["followed"]
    changes: list[Change] = [move_from(move) for move in history["moves"].items(MAX_ARCHES)]
    for other in history["others"].items(MAX_ARCHES):
        changes.insert(other["at"].whole(0, 2 * MAX_ARCHES), _other(other))
    record = replace(board, start=position_from(history["start"]), changes=tuple(changes))
    if followed["log"].given:
        return _from_first_format(followed["log"], record)
    return replace(record, memory=_memory(followed) if followed.given else None)


def _other_to_dict(change: Lift | EndsPut) -> dict[str, Any]:
    if isinstance(change, Lift):
        return {"lifted": arch_to_dict(change.arch), "now": change.now and arch_to_dict(change.now)}
    return vars(change)


def _other(field: Field) -> Change:
    if field["lifted"].given:
        now = arch_from(field["now"]) if field["now"].given else None
        return Lift(arch_from(field["lifted"]), now)
    return _ends_put(field["colour"], field["head"], field["tail"], field["is_agreed"])


def _ends_put(colour: Field, head: Field, tail: Field, is_agreed: Field) -> EndsPut:
    head_hole, tail_hole = (end.cell() if end.given else None for end in (head, tail))
    return EndsPut(colour.colour(), head_hole, tail_hole, is_agreed.flag())


def _memory(followed: Field) -> Memory:
    tracks = {}
    for entry in followed["tracks"].items(MAX_TRACKS):
        *holes, numbers = entry.items(3, least=3)
        odds, since, top, error, *paint, weight = numbers.numbers(_TRACK_NUMBERS, _LARGEST)
        track = Track(odds, int(since), top, max(error, 0.01), tuple(paint), abs(weight))
        tracks[_place(replace(entry, value=[hole.value for hole in holes]))] = track
    roots = (entry.items(2, least=2) for entry in followed["headward"].items(MAX_TRACKS))
    return Memory(
        tracks,
        frozenset(map(_place, followed["overruled"].items(MAX_TRACKS))),
        {hole.cell(): odds.number(-_LARGEST, _LARGEST) for hole, odds in roots},
    )


def _place(holes: Field) -> Place:
    return arch_from(replace(holes, value={"colour": "a", "holes": holes.value, "height": 1})).holes


def _from_first_format(log: Field, record: Record) -> Record:
    """A table of database format 1 kept its lifts and misplaced ends in a log of its own."""
    known = [*record.start.arches, *(move.arch for move in record.moves)]

    def arch_of(segment: Field, height: int = 1) -> Arch:
        colour, holes = segment.items(2, least=2)
        arch = Arch(colour.colour(), _place(holes), height)
        return next((each for each in known if each.holes == arch.holes), arch)

    changes = list(record.changes)
    for at, step in enumerate(log["steps"].items(3 * MAX_ARCHES)):
        kind, *parts = step.items(5, least=3)
        if kind.value == "lifted":
            gone = arch_of(parts[0])
            changes.insert(
                at, Lift(gone, arch_of(parts[1], gone.height) if parts[1].given else None)
            )
        elif kind.value == "ends":
            changes.insert(at, _ends_put(*step.items(5, least=5)[1:]))
    return replace(record, changes=tuple(changes), memory=Memory())
