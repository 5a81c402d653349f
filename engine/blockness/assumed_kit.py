"""The best guess at an uncalibrated set: good enough to suggest moves, never to call a foul."""

from collections import Counter
from dataclasses import replace

from blocksight.engine.blockness.kit import NO_HOLE, Kit, PieceSet, holes_of
from blocksight.engine.blockness.kit_format import default_kit
from blocksight.engine.blockness.position import Hole, Position

# The least share of the way from the middle to the shore that is in play, by number of players.
ZONE_SHARES = {2: 0.55, 3: 0.75, 4: 1.0}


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
    return replace(default, lake=_zoned(lake, position) if lake else default.lake, sets=sets)


def _zoned(lake: tuple[str, ...], position: Position) -> tuple[str, ...]:
    """The map with its zones guessed on the small side, since it does not hold the water's shades.

    A hole is also in play if it is no further out than a segment's foot in its quarter of the lake.
    """
    holes, down, across = holes_of(lake), (len(lake) - 1) / 2, (len(lake[0]) - 1) / 2
    feet = {(y - down, x - across) for arch in position.arches for y, x in arch.holes}

    def mark(row: int, column: int) -> str:
        if (row, column) not in holes:
            return NO_HOLE
        y, x = row - down, column - across
        is_shown = any(y * (far_y - y) >= 0 and x * (far_x - x) >= 0 for far_y, far_x in feet)
        return next(
            str(players)
            for players, share in ZONE_SHARES.items()
            if is_shown or (round(down + y / share), round(across + x / share)) in holes
        )

    columns = range(len(lake[0]))
    return tuple("".join(mark(row, column) for column in columns) for row in range(len(lake)))


def _with_placed(assumed: PieceSet, position: Position, colour: str) -> PieceSet:
    """Each placed segment that the set lacks takes the place of its lowest unplayed one."""
    placed = [arch.piece for arch in position.arches_of(colour)]
    unplayed = sorted((Counter(assumed.pieces) - Counter(placed)).elements(), reverse=True)
    room = max(len(assumed.pieces) - len(placed), 0)
    return replace(assumed, pieces=tuple(sorted(placed + unplayed[:room])))
