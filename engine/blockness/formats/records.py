"""A record in JSON, in two parts. docs/blockness.md and docs/api.md describe them.

The *position* is the lake as it stands, with its set and doubts. The *history* is how it arose.
"""

from dataclasses import replace
from typing import Any

from blocksight.engine.blockness.corrections import corrected
from blocksight.engine.blockness.formats.histories import history_from
from blocksight.engine.blockness.formats.positions import (
    MAX_ARCHES,
    arch_from,
    arch_to_dict,
    move_from,
    move_to_dict,
    position_from,
    position_to_dict,
)
from blocksight.engine.blockness.kit import MAX_LEVEL, PLAYER_COUNTS, Kit
from blocksight.engine.blockness.kit_format import (
    MAX_NAME_LENGTH,
    default_kit,
    kit_from_dict,
    kit_to_dict,
    lake_from,
)
from blocksight.engine.blockness.record import Doubt, DoubtKind, Record
from blocksight.engine.blockness.rules import OverOwnEnd
from blocksight.engine.fields import MAX_BOARD_SIDE, Field

MAX_DOUBTS, MAX_DOUBT_HOLES = 400, 1000
MAX_READINGS, MAX_STRUCK = 8, 1000


def record_from(position: Field, history: Field) -> Record:
    """The history, corrected to the position if that has been edited.

    Without a history, the position's own `moves` are one. Raises `bad-position` or `bad-kit`.
    """
    root = replace(position, code="bad-position")
    board = board_from(root)
    if history.given:
        return corrected(history_from(replace(history, code="bad-position"), board), board)
    if not root["moves"].given:
        return board
    moves = tuple(move_from(move) for move in root["moves"].items(MAX_ARCHES))
    record = replace(board, start=Record().start, changes=moves)
    if root["arches"].given and record.position != board.position:
        root["moves"].refuse('the moves that lead to "arches", "heads" and "tails", or left out')
    return record


def board_from(position: Field) -> Record:
    """The bare position, with its set and doubts."""
    root = replace(position, code="bad-position")
    players, option = root["players"], root["over_own_end"]
    if not (root["arches"].given or root["moves"].given):
        root["arches"].refuse("a list of arches")
    return Record(
        position_from(root),
        kit=_kit(root),
        lake=lake_from(root["lake"]) if root["lake"].given else None,
        players=players.whole(min(PLAYER_COUNTS), max(PLAYER_COUNTS)) if players.given else None,
        over_own_end=OverOwnEnd(option.one_of(*OverOwnEnd)) if option.given else OverOwnEnd.ALLOWED,
        doubts=tuple(map(_doubt, root["doubts"].items(MAX_DOUBTS))),
        levels=tuple(top.number(0, MAX_BOARD_SIDE) for top in root["levels"].items(MAX_LEVEL)),
        told=position_from(root["corrected"]),
        struck=tuple(map(arch_from, root["corrected"]["removed"].items(MAX_STRUCK))),
    )


def board_to_dict(record: Record) -> dict[str, Any]:
    """A calibrated kit's figures go along, so that the answer can be judged again anywhere."""
    kit, lake = record.kit, record.kit.lake if record.kit else record.lake
    is_plain = record.changes and record.changes == record.moves and not record.start.arches
    corrections = position_to_dict(record.told) | {"removed": [*map(arch_to_dict, record.struck)]}
    optional = {
        "kit_figures": kit_to_dict(kit) if kit and kit != default_kit() else None,
        "lake": lake and list(lake),
        "players": record.players,
        "moves": [move_to_dict(move) for move in record.moves] if is_plain else None,
        "corrected": corrections if record.is_corrected else None,
    }
    return {
        **position_to_dict(record.position),
        "kit": kit.name if kit else None,
        "over_own_end": record.over_own_end.value,
        "doubts": [_doubt_to_dict(doubt) for doubt in record.doubts],
        **{key: value for key, value in optional.items() if value is not None},
        "levels": level_tops(record),
    }


def level_tops(record: Record) -> list[float]:
    """The top of each level in hole pitches, for drawing. Those that nothing gives rise evenly."""
    tops = list(record.levels or (record.kit or default_kit()).tops_in_pitches)
    step = default_kit().top_in_pitches(2) - default_kit().top_in_pitches(1)
    while len(tops) < max((arch.height for arch in record.position.arches), default=0):
        tops.append(min(tops[-1] + step, MAX_BOARD_SIDE))
    return [round(top, 2) for top in tops]


def _kit(root: Field) -> Kit | None:
    if root["kit_figures"].given:
        return kit_from_dict(root["kit_figures"].value)
    if not root["kit"].given:
        return None
    if root["kit"].text(MAX_NAME_LENGTH) != default_kit().name:
        root["kit"].refuse('null or "default", unless "kit_figures" or --profile gives its figures')
    return default_kit()


def _doubt_to_dict(doubt: Doubt) -> dict[str, Any]:
    monsters = [position_to_dict(each.monster(doubt.colour or "")) for each in doubt.readings]
    return {
        "kind": doubt.kind.value,
        "colour": doubt.colour,
        "holes": [list(hole) for hole in doubt.holes],
        "message": doubt.message,
        **({"readings": monsters, "shown": doubt.shown} if monsters else {}),
    }


def _doubt(field: Field) -> Doubt:
    readings = tuple(map(position_from, field["readings"].items(MAX_READINGS)))
    return Doubt(
        DoubtKind(field["kind"].one_of(*DoubtKind)),
        field["message"].text(),
        field["colour"].colour() if field["colour"].given else None,
        tuple(hole.cell() for hole in field["holes"].items(MAX_DOUBT_HOLES)),
        readings,
        field["shown"].whole(0, len(readings) - 1) if readings else 0,
    )
