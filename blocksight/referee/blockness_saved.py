"""A followed Block Ness game as JSON: its log, to resume from, and its record, to replay."""

from typing import Any

from blocksight.engine.blockness import End, Hole, Position, kit_from_dict, kit_to_dict
from blocksight.engine.blockness.formats.fields import Field
from blocksight.engine.blockness.formats.positions import (
    MAX_ARCHES,
    move_from,
    position_from,
    position_to_dict,
)
from blocksight.games import Json
from blocksight.referee.blockness_log import EndsPut, Lifted, Log, Placed, Segment, Step, in_words


def log_to_dict(log: Log) -> dict[str, Any]:
    return {
        "kit": log.kit and kit_to_dict(log.kit),
        "start": list(log.start),
        "heads": dict(log.start_heads),
        "tails": dict(log.start_tails),
        "steps": [_step_to_list(step) for step in log.steps],
        "tops": [[segment, log.tops[segment]] for segment in sorted(log.named)],
        "thickness": log.thickness,
    }


def log_from_dict(saved: Json) -> Log:
    return Log(
        saved["kit"] and kit_from_dict(saved["kit"]),
        tuple(map(segment_from, saved["start"])),
        {colour: _hole(hole) for colour, hole in saved["heads"].items()},
        {colour: _hole(hole) for colour, hole in saved["tails"].items()},
        tuple(map(_step_from, saved["steps"])),
        {segment_from(segment): top for segment, top in saved["tops"]},
        saved["thickness"],
    )


def segment_from(saved: Any) -> Segment:
    colour, (first, last) = saved
    return Segment(colour, (_hole(first), _hole(last)))


def replay(game: str, record: Json) -> list[dict[str, Any]]:
    root = Field(dict(record), "record", "bad-json")
    moves = [move_from(each) for each in root["moves"].items(MAX_ARCHES)]
    positions = [position_from(root["start"]) if root["start"].given else Position()]
    for move in moves:
        positions.append(positions[-1].after(move))
    colours = positions[-1].colours
    return [
        {
            "position": {**position_to_dict(position), "doubts": []},
            "move": move and {"colour": move.colour, "cells": [list(h) for h in move.arch.holes]},
            "text": in_words(move.colour, move.arch.holes, move.end, move.to)
            if move
            else "The start.",
            "series": {
                "Segments": {c: len(position.arches_of(c)) for c in colours},
                "Head height": {c: position.head_height(c) or 0 for c in colours},
            },
        }
        for position, move in zip(positions, [None, *moves], strict=True)
    ]


def _step_to_list(step: Step) -> list[Any]:
    if isinstance(step, Placed):
        return ["placed", step.segment, step.end.value, step.to, step.announced_level]
    if isinstance(step, Lifted):
        return ["lifted", step.segment, step.now]
    return ["ends", step.colour, step.head, step.tail, step.agreed]


def _step_from(saved: list[Any]) -> Step:
    kind, *parts = saved
    if kind == "placed":
        return Placed(segment_from(parts[0]), End(parts[1]), _hole(parts[2]), parts[3])
    if kind == "lifted":
        return Lifted(segment_from(parts[0]), parts[1] and segment_from(parts[1]))
    colour, head, tail, agreed = parts
    return EndsPut(colour, head and _hole(head), tail and _hole(tail), agreed)


def _hole(saved: Any) -> Hole:
    row, column = saved
    return row, column
