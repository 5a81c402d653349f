"""The best guess at an uncalibrated set: good enough to suggest moves, never to call a foul."""

from collections import Counter
from dataclasses import replace

from blocksight.engine.blockness.kit import NO_HOLE, Kit, PieceSet
from blocksight.engine.blockness.kit_format import default_kit
from blocksight.engine.blockness.position import Hole, Position


def lake_around(seen: frozenset[Hole]) -> tuple[str, ...]:
    """A hole map in one zone. Arches hide holes, so all between two seen in a line count too."""
    rows, columns = (range(1 + max(hole[axis] for hole in seen)) for axis in (0, 1))
    in_row = [[column for row, column in seen if row == each] for each in rows]
    in_column = [[row for row, column in seen if column == each] for each in columns]

    def mark(row: int, column: int) -> str:
        lines = ((in_row[row], column), (in_column[column], row))
        return "2" if any(line and min(line) <= at <= max(line) for line, at in lines) else NO_HOLE

    return tuple("".join(mark(row, column) for column in columns) for row in rows)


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
