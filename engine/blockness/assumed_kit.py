"""The best guess at an uncalibrated set: good enough to suggest moves, never to call a foul."""

from collections import Counter
from dataclasses import replace

from engine.blockness.kit import NO_HOLE, Kit, PieceSet
from engine.blockness.kit_format import default_kit
from engine.blockness.position import Hole, Position


def lake_rows(holes: frozenset[Hole], mark: str = "2") -> tuple[str, ...]:
    """A hole map from (0, 0) to the last hole, with all holes in one zone."""
    rows, columns = (1 + max(hole[axis] for hole in holes) for axis in (0, 1))
    return tuple(
        "".join(mark if (row, column) in holes else NO_HOLE for column in range(columns))
        for row in range(rows)
    )


def assumed_kit(position: Position, lake: tuple[str, ...] | None = None) -> Kit:
    """The default kit, bent to agree with the lake and the segments that have been seen."""
    default = default_kit()
    spare = [colour for colour in default.colours if colour not in position.colours]
    sets = dict(default.sets)
    for colour in position.colours:
        if colour not in sets:
            sets[colour] = sets.pop(spare.pop()) if spare else default.sets[default.colours[0]]
        sets[colour] = _with_placed(sets[colour], position, colour)
    return replace(default, lake=lake or default.lake, sets=sets)


def _with_placed(assumed: PieceSet, position: Position, colour: str) -> PieceSet:
    """Each placed segment that the set lacks takes the place of its lowest unplayed one."""
    placed = [arch.piece for arch in position.arches_of(colour)]
    unplayed = sorted((Counter(assumed.pieces) - Counter(placed)).elements(), reverse=True)
    room = max(len(assumed.pieces) - len(placed), 0)
    return replace(assumed, pieces=tuple(sorted(placed + unplayed[:room])))
