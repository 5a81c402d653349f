"""The JSON forms of arches, positions and moves. docs/blockness.md describes them."""

from typing import Any

from blocksight.engine.blockness.kit import MAX_LEVEL
from blocksight.engine.blockness.position import Arch, End, Move, Position
from blocksight.engine.fields import Field

# A set has 40; the rest is room for other sets and for misreadings.
MAX_ARCHES = 160


def arch_to_dict(arch: Arch) -> dict[str, Any]:
    holes = [list(hole) for hole in arch.holes]
    return {"colour": arch.colour, "holes": holes, "height": arch.height}


def move_to_dict(move: Move) -> dict[str, Any]:
    """An arch whose second hole is the one that the head or tail moves to, and which of them."""
    holes = [list(move.near_foot), list(move.to)]
    return {**arch_to_dict(move.arch), "holes": holes, "end": move.end.value}


def position_to_dict(position: Position) -> dict[str, Any]:
    return {
        "arches": [arch_to_dict(arch) for arch in position.arches],
        "heads": {colour: list(hole) for colour, hole in sorted(position.heads.items())},
        "tails": {colour: list(hole) for colour, hole in sorted(position.tails.items())},
    }


def arch_from(field: Field) -> Arch:
    first, second = (hole.cell() for hole in field["holes"].items(2, least=2))
    colour, height = field["colour"].colour(), field["height"].whole(1, MAX_LEVEL)
    try:
        return Arch(colour, (first, second), height)
    except ValueError:
        field["holes"].refuse("two different holes of one row or one column")


def move_from(field: Field) -> Move:
    arch = arch_from(field)
    return Move(arch, End(field["end"].one_of(*End)), field["holes"].items(2)[1].cell())


def position_from(field: Field) -> Position:
    """The position may be illegal. A head or tail that is left out or null is not known."""
    heads, tails = (
        {colour: hole.cell() for colour, hole in ends.by_colour().items() if hole.given}
        for ends in (field["heads"], field["tails"])
    )
    arches = tuple(arch_from(arch) for arch in field["arches"].items(MAX_ARCHES))
    return Position(arches, heads, tails)
