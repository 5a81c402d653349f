"""The JSON form of a table: a position or a record, with its kit, option and doubts."""

from typing import Any

from blocksight.engine.blockness.formats.fields import Field
from blocksight.engine.blockness.formats.kits import (
    MAX_NAME_LENGTH,
    default_kit,
    kit_from_dict,
    kit_to_dict,
    lake_from,
)
from blocksight.engine.blockness.formats.positions import (
    MAX_ARCHES,
    move_from,
    move_to_dict,
    position_from,
    position_to_dict,
)
from blocksight.engine.blockness.kit import PLAYER_COUNTS, Kit
from blocksight.engine.blockness.playout import position_after
from blocksight.engine.blockness.position import Move, Position
from blocksight.engine.blockness.rules import OverOwnEnd
from blocksight.engine.blockness.table import Doubt, DoubtKind, Table

MAX_DOUBTS = 400
MAX_DOUBT_HOLES = 1000
MAX_MESSAGE_LENGTH = 500


def table_from_dict(data: object) -> Table:
    """Raises `bad-position` or `bad-kit`."""
    root = Field(data, "position", "bad-position")
    moves = None
    if root["moves"].given:
        moves = tuple(move_from(move) for move in root["moves"].items(MAX_ARCHES))
    players, option, doubts = root["players"], root["over_own_end"], root["doubts"]
    return Table(
        position=_position(root, moves),
        kit=_kit(root),
        lake=lake_from(root["lake"]) if root["lake"].given else None,
        players=players.whole(min(PLAYER_COUNTS), max(PLAYER_COUNTS)) if players.given else None,
        over_own_end=OverOwnEnd(option.one_of(*OverOwnEnd)) if option.given else OverOwnEnd.ALLOWED,
        doubts=tuple(map(_doubt, doubts.items(MAX_DOUBTS))) if doubts.given else (),
        moves=moves,
    )


def table_to_dict(table: Table) -> dict[str, Any]:
    """A calibrated kit's figures go along, so that the answer can be judged again anywhere."""
    kit, lake = table.kit, table.kit.lake if table.kit else table.lake
    optional = {
        "kit_figures": kit_to_dict(kit) if kit and kit != default_kit() else None,
        "lake": lake and list(lake),
        "players": table.players,
        "moves": None if table.moves is None else [move_to_dict(move) for move in table.moves],
    }
    return {
        **position_to_dict(table.position),
        "kit": kit.name if kit else None,
        "over_own_end": table.over_own_end.value,
        "doubts": [
            {
                "kind": doubt.kind.value,
                "colour": doubt.colour,
                "holes": [list(hole) for hole in doubt.holes],
                "message": doubt.message,
            }
            for doubt in table.doubts
        ],
        **{key: value for key, value in optional.items() if value is not None},
    }


def _position(root: Field, moves: tuple[Move, ...] | None) -> Position:
    if moves is None:
        return position_from(root)
    position = position_after(moves)
    if root["arches"].given and position_from(root) != position:
        root["moves"].refuse('the moves that lead to "arches", "heads" and "tails", or left out')
    return position


def _kit(root: Field) -> Kit | None:
    if root["kit_figures"].given:
        return kit_from_dict(root["kit_figures"].value)
    if not root["kit"].given:
        return None
    if root["kit"].text(MAX_NAME_LENGTH) != default_kit().name:
        root["kit"].refuse('null or "default", unless "kit_figures" or --profile gives its figures')
    return default_kit()


def _doubt(field: Field) -> Doubt:
    holes = field["holes"].items(MAX_DOUBT_HOLES) if field["holes"].given else []
    return Doubt(
        DoubtKind(field["kind"].one_of(*DoubtKind)),
        field["message"].text(MAX_MESSAGE_LENGTH),
        field["colour"].colour() if field["colour"].given else None,
        tuple(hole.hole() for hole in holes),
    )
