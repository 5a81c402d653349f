"""Putting a misread move right. The record changes as if it had been read so from the start."""

from collections.abc import Iterator
from dataclasses import replace

from blocksight.engine.blokus.bitboard import Bitboard, edge_neighbours, regions, singles, to_cells
from blocksight.engine.blokus.follow.course import Course
from blocksight.engine.blokus.follow.progress import Act
from blocksight.engine.blokus.moves import Move
from blocksight.engine.blokus.pieces import LARGEST_PIECE
from blocksight.engine.blokus.position import Position

# How far back a missed move is looked for a place: two rounds.
MISSED_WITHIN_BATCHES = 8


def corrected(course: Course, position: Position, doubtful: Bitboard = 0) -> Course:
    """As the players say it is. `doubtful` are the cells that they left in doubt."""
    was, overruled = course.out.position, dict(course.overruled)
    for cell in singles(was.occupied | position.occupied):
        (place,) = to_cells(cell)
        if was.colour_at(place) != position.colour_at(place):
            overruled[cell] = was.colour_at(place)
    return replace(
        amended(course.knowing(course.out.paper & doubtful, course.out.names), position),
        unsure=course.unsure & doubtful,
        disputed=0,
        overruled=overruled,
    )


def amended(course: Course, position: Position) -> Course:
    wrong, right = _differing_pieces(course, position)
    swaps: dict[Move, Move] = {}
    for is_match in (_overlaps, _is_same_colour):
        for piece in reversed(wrong):
            match = next((move for move in right if is_match(piece, move)), None)
            if match and piece not in swaps:
                swaps[piece] = match
                right.remove(match)
    for piece in wrong:
        if piece not in swaps:
            course = min(_without(course, piece), key=_faults)
    course = _with_swaps(course, swaps)
    if len(right) > 1:  # several moves were missed, most likely the last few
        return course.with_batches([*course.batches, tuple(Act(*move) for move in right)])
    return min(_with_missed(course, right[0]), key=_faults) if right else course


def _differing_pieces(course: Course, position: Position) -> tuple[list[Move], list[Move]]:
    """The pieces that are not in `position`, oldest first, and those that stand in their stead."""
    pieces = course.out.pieces
    kept = [piece for piece in pieces if not piece.mask & ~position.cells_of(piece.colour)]
    right = []
    for colour in position.variant.colours:
        own = [piece for piece in kept if piece.colour == colour]
        for region in regions(position.cells_of(colour) & ~sum(piece.mask for piece in own)):
            # Cells painted next to a piece complete it, if that can make one.
            touched = [p for p in own if p in kept and p.mask & edge_neighbours(region)]
            whole = region | sum(piece.mask for piece in touched)
            if whole.bit_count() <= LARGEST_PIECE:
                kept = [piece for piece in kept if piece not in touched]
            right.append(Move(colour, whole if whole.bit_count() <= LARGEST_PIECE else region))
    return [piece for piece in pieces if piece not in kept], right


def _overlaps(piece: Move, move: Move) -> bool:
    return bool(piece.mask & move.mask)


def _is_same_colour(piece: Move, move: Move) -> bool:
    return piece.colour == move.colour


def _with_swaps(course: Course, swaps: dict[Move, Move]) -> Course:
    """All at once, since one piece may take cells from another."""
    batches, left = [list(batch) for batch in course.batches], dict(swaps)
    for batch in reversed(batches):
        for at, act in enumerate(batch):
            if move := left.pop(Move(act.colour, act.placed), None):
                batch[at] = Act(*move, act.lifted)
    # A piece that is said to lie where it always did was never moved.
    kept = [tuple(a for a in batch if not a.lifted or a.lifted != a.placed) for batch in batches]
    if not left:
        return course.with_batches(kept)
    start = course.start.painted(None, sum(piece.mask for piece in left))
    for move in left.values():
        start = start.painted(*move)
    return course.with_start(start, kept)


def _without(course: Course, piece: Move) -> Iterator[Course]:
    """It never was, or else its turn went by."""
    act = Act(*piece)
    if not any(act in batch for batch in course.batches):
        yield _with_swaps(course, {piece: Move(piece.colour, 0)})
        return
    yield course.with_batches(tuple(a for a in batch if a != act) for batch in course.batches)
    yield _with_swaps(course, {piece: Move(piece.colour, 0)})


def _with_missed(course: Course, move: Move) -> Iterator[Course]:
    """Each place that the move could have had, the latest first."""
    batches, act = course.batches, Act(*move)
    for at, batch in enumerate(batches):
        if batch == (Act(move.colour, 0, move.mask),):
            yield course.with_batches([*batches[:at], *batches[at + 1 :]])
    yield course.with_batches([*batches, (act,)])
    for at in reversed(range(len(batches))[-MISSED_WITHIN_BATCHES:]):
        if any(move.mask & (each.placed | each.lifted) for each in batches[at]):
            return
        yield course.with_batches([*batches[:at], (act,), *batches[at:]])
    if course.start.occupied and not move.mask & course.start.occupied:
        yield course.with_start(course.start.painted(*move), batches)


def _faults(course: Course) -> int:
    return course.now.fouls
