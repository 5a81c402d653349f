"""The JSON form of a kit, and the default kit that ships in that form."""

import json
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Any

from blocksight.engine.blockness.kit import MAX_LEVEL, NO_HOLE, Kit, PieceSet
from blocksight.engine.blockness.position import Piece
from blocksight.engine.fields import MAX_BOARD_SIDE, Field

KIT_VERSION = 1
MAX_PIECES = 20
MAX_NAME_LENGTH = 100
_SIZE_RANGE_MM = (0.5, 1000.0)


@cache
def default_kit() -> Kit:
    """A stand-in for the real set. Its file marks which figures are confirmed and which assumed."""
    return kit_from_dict(json.loads((files(__package__) / "default_kit.json").read_bytes()))


def kit_from_dict(data: object) -> Kit:
    """Raises BlocksightError("bad-kit")."""
    kit = Field(data, "kit", "bad-kit")
    if kit["version"].value != KIT_VERSION:
        kit["version"].refuse(f"{KIT_VERSION}; a later one needs a newer blocksight")
    levels = tuple(each.number(*_SIZE_RANGE_MM) for each in kit["levels_mm"].items(MAX_LEVEL, 1))
    if any(lower >= higher for lower, higher in pairwise(levels)):
        kit["levels_mm"].refuse("in rising order")
    sets = {name: _piece_set(each, len(levels)) for name, each in kit["sets"].by_colour().items()}
    if not sets:
        kit["sets"].refuse("an object with at least one colour")
    return Kit(
        name=kit["name"].text(MAX_NAME_LENGTH),
        lake=lake_from(kit["lake"]),
        sets=sets,
        pitch_mm=kit["pitch_mm"].number(*_SIZE_RANGE_MM),
        thickness_mm=kit["thickness_mm"].number(*_SIZE_RANGE_MM),
        levels_mm=levels,
        calibrated=kit["calibrated"].value is True,
    )


def kit_to_dict(kit: Kit) -> dict[str, Any]:
    return {
        "version": KIT_VERSION,
        "name": kit.name,
        "calibrated": kit.calibrated,
        "lake": list(kit.lake),
        "pitch_mm": kit.pitch_mm,
        "thickness_mm": kit.thickness_mm,
        "levels_mm": list(kit.levels_mm),
        "sets": {
            colour: {
                "rgb": "#" + bytes(each.rgb).hex(),
                "pieces": [{"length": p.length, "height": p.height} for p in each.pieces],
                "start_known": each.start_known,
            }
            for colour, each in kit.sets.items()
        },
    }


def lake_from(field: Field) -> tuple[str, ...]:
    rows = tuple(row.text(MAX_BOARD_SIDE) for row in field.items(MAX_BOARD_SIDE, least=1))
    marks = set("".join(rows))
    if len(set(map(len, rows))) != 1 or not marks <= {NO_HOLE, "2", "3", "4"} or marks == {NO_HOLE}:
        field.refuse('rows of one length, with 2, 3 or 4 for a hole and "." for none')
    return rows


def _piece_set(field: Field, levels: int) -> PieceSet:
    pieces = tuple(
        Piece(each["height"].whole(1, levels), each["length"].whole(1, MAX_BOARD_SIDE - 1))
        for each in field["pieces"].items(MAX_PIECES, least=1)
    )
    if pieces[0].height > min(pieces).height:
        field["pieces"].refuse("listed with the start segment, the lowest, first")
    return PieceSet(field["rgb"].rgb(), pieces, field["start_known"].value is not False)
