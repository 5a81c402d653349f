"""Putting a misread move right. The record changes as if it had been read so from the start."""

from collections.abc import Iterator
from dataclasses import replace

from blocksight.engine.blokus.bitboard import edge_neighbours, regions, singles, to_cells
from blocksight.engine.blokus.moves import Move
from blocksight.engine.blokus.pieces import LARGEST_PIECE
from blocksight.engine.blokus.position import Position
from blocksight.engine.blokus.progress import Change
from blocksight.engine.blokus.record import Record

# How far back a missed move is looked for a place: two rounds.
MISSED_WITHIN_BATCHES = 8
# With more wrong than this, the moves say nothing of the board.
MAX_MISREAD_PIECES = 12


def corrected(record: Record, board: Record) -> Record:
    """The record whose position, doubts and tile names are those of the bare `board`."""
    was, position, overruled = record.position, board.start, dict(record.overruled)
    for cell in singles(was.occupied | position.occupied if record.is_followed else 0):
        (place,) = to_cells(cell)
        if was.colour_at(place) != position.colour_at(place):
            overruled[cell] = was.colour_at(place)
    told = replace(record, names=board.names, paper=board.paper, unsure=board.unsure, disputed=0)
    told = replace(told, suspects=board.suspects)
    if position == was:
        return told
    told = replace(told, overruled=overruled, cited=None)
    wrong, right = _differing_pieces(record, position)
    is_another_game = len(wrong) > MAX_MISREAD_PIECES or not position.occupied
    if is_another_game or not (record.batches or (record.is_followed and len(right) == 1)):
        return replace(told, start=position, batches=(), order=())
    return amended(told, position)


def amended(record: Record, position: Position) -> Record:
    """The record with its pieces changed, dropped or added until it leads to `position`."""
    wrong, right = _differing_pieces(record, position)
    swaps: dict[Move, Move] = {}
    for is_match in (_overlaps, _is_same_colour):
        for piece in reversed(wrong):
            match = next((move for move in right if is_match(piece, move)), None)
            if match and piece not in swaps:
                swaps[piece] = match
                right.remove(match)
    for piece in wrong:
        if piece not in swaps:
            record = min(_without(record, piece), key=_faults)
    record = _with_swaps(record, swaps)
    if len(right) > 1:  # several moves were missed, most likely the last few
        return record.with_batches([*record.batches, tuple(Change(*move) for move in right)])
    return min(_with_missed(record, right[0]), key=_faults) if right else record


def _differing_pieces(record: Record, position: Position) -> tuple[list[Move], list[Move]]:
    """The pieces that are not in `position`, oldest first, and those that stand in their stead."""
    pieces = record.placed.pieces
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


def _with_swaps(record: Record, swaps: dict[Move, Move]) -> Record:
    """All at once, since one piece may take cells from another."""
    batches, left = [list(batch) for batch in record.batches], dict(swaps)
    for batch in reversed(batches):
        for at, change in enumerate(batch):
            if move := left.pop(Move(change.colour, change.placed), None):
                batch[at] = Change(*move, change.lifted)
    # A piece that is said to lie where it always did was never moved.
    kept = [tuple(a for a in batch if not a.lifted or a.lifted != a.placed) for batch in batches]
    if not left:
        return record.with_batches(kept)
    start = record.start.painted(None, sum(piece.mask for piece in left))
    for move in left.values():
        start = start.painted(*move)
    return replace(record, start=start).with_batches(kept)


def _without(record: Record, piece: Move) -> Iterator[Record]:
    """It never was, or else its turn went by."""
    change = Change(*piece)
    if not any(change in batch for batch in record.batches):
        yield _with_swaps(record, {piece: Move(piece.colour, 0)})
        return
    yield record.with_batches(tuple(a for a in batch if a != change) for batch in record.batches)
    yield _with_swaps(record, {piece: Move(piece.colour, 0)})


def _with_missed(record: Record, move: Move) -> Iterator[Record]:
    """Each place that the move could have had, the latest first."""
    batches, change = record.batches, Change(*move)
    for at, batch in enumerate(batches):
        if batch == (Change(move.colour, 0, move.mask),):
            yield record.with_batches([*batches[:at], *batches[at + 1 :]])
    yield record.with_batches([*batches, (change,)])
    for at in reversed(range(len(batches))[-MISSED_WITHIN_BATCHES:]):
        if any(move.mask & (each.placed | each.lifted) for each in batches[at]):
            return
        yield record.with_batches([*batches[:at], (change,), *batches[at:]])
    if record.start.occupied and not move.mask & record.start.occupied:
        yield replace(record, start=record.start.painted(*move))


def _faults(record: Record) -> int:
    return record.now.fouls
