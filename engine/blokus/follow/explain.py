"""From a known game and one look, to the game that explains the look."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from blocksight.engine.blokus.bitboard import Bitboard, edge_neighbours, regions, surroundings
from blocksight.engine.blokus.corrections import amended
from blocksight.engine.blokus.follow.cell_odds import (
    CERTAIN,
    CLEAR,
    FOUL_COST,
    PIECE_COST,
    CellOdds,
    new_pieces,
)
from blocksight.engine.blokus.moves import Move, open_corners
from blocksight.engine.blokus.pieces import piece_of
from blocksight.engine.blokus.position import Position
from blocksight.engine.blokus.progress import Batch, Change
from blocksight.engine.blokus.record import Record
from blocksight.engine.errors import CoveredError, MismatchError

# Two rounds. More pieces off the board than this, and it is being cleared.
MAX_TAKEN_BACK = 8
MAX_LIFTED = 3


def explain(record: Record, odds: CellOdds) -> Record:
    """The record with the moves, take-back or foul that the look shows.

    The players' word for a cell holds while the camera repeats its mistake. It ends once a picture
    agrees with them, or if it would make a foul of what the camera sees.
    Raises CoveredError or MismatchError.
    """
    position, clear = record.position, ~(odds.unclear | odds.hand)
    agreed = ~odds.differences(position) & clear
    overruled = {cell: read for cell, read in record.overruled.items() if not cell & agreed}
    told = _explain(replace(record, overruled=overruled), odds)
    if overruled and told.now.fouls > record.now.fouls:
        with suppress(CoveredError, MismatchError):
            as_seen = _explain(replace(record, overruled={}), odds)
            return as_seen if as_seen.now.fouls <= record.now.fouls else told
    return told


def _explain(record: Record, odds: CellOdds) -> Record:
    odds = _with_corrections(record, odds)
    before = record.placed.position
    after = _with_changes(_with_better_look(record, odds), odds)
    after = _with_paper(after, odds)
    position = after.placed.position
    changed = _changed_cells(before, position)
    if odds.hand and (changed or after.batches != record.batches):
        _check_clear_of_hand(record, after, changed, odds.hand)
    if odds.hand and not changed:
        return record
    doubts = (odds.unclear | odds.differences(position)) & ~odds.paper
    laid = changed & position.occupied
    return replace(
        after,
        unsure=doubts & (record.unsure | changed | edge_neighbours(laid) & ~position.occupied),
        disputed=odds.differences(position) & ~odds.unclear & ~odds.paper,
        overruled={cell: read for cell, read in record.overruled.items() if not cell & changed},
    )


def _with_corrections(record: Record, odds: CellOdds) -> CellOdds:
    """The look, with the players' word in place of the mistakes that it repeats."""
    position = record.placed.position
    cells = sum(cell for cell, read in record.overruled.items() if odds.reading_of(cell) == read)
    if not cells:
        return odds
    for likely in odds.likely.values():
        # A cell that was wrongly seen as covered may since have been covered in earnest.
        for region in regions(likely & ~position.occupied):
            if region & ~cells:
                cells &= ~region
    return odds.trusting(position, cells)


def _with_better_look(record: Record, odds: CellOdds) -> Record:
    """Put right the pieces that were recorded from doubtful cells, now that those are clear."""
    position = record.placed.position
    settled = record.unsure & ~odds.unclear & odds.differences(position)
    better = position.painted(None, settled)
    for colour, likely in odds.likely.items():
        own = position.cells_of(colour)
        for region in regions(likely & ~own):
            # Any other is a new piece.
            if not region & ~settled and region & (edge_neighbours(own) | position.occupied):
                better = better.painted(colour, region)
    # A piece that has gone altogether was taken back, and did not lose just its doubtful cells.
    for piece in record.placed.pieces:
        if piece.mask & ~settled and not piece.mask & odds.likely[piece.colour]:
            better = better.painted(piece.colour, piece.mask)
    return record if better == position else amended(record, better)


def _with_changes(record: Record, odds: CellOdds) -> Record:
    gone = list(_gone(record, odds))
    if not gone and not new_pieces(record.placed, odds):
        return record
    # A piece that was just lifted may be back, or somewhere new: judge afresh from before that.
    batches = list(record.batches)
    while batches and batches[-1][0].lifted:
        batches.pop()
    record = record.with_batches(batches)
    gone = list(_gone(record, odds))
    if len(gone) > MAX_TAKEN_BACK or len(gone) == len(record.placed.pieces) > MAX_LIFTED + 1:
        raise CoveredError if odds.hand else MismatchError
    laid = new_pieces(record.placed.without(gone), odds)
    record = _taken_back(record, gone)
    lifted = [piece for piece in gone if piece in record.placed.pieces]
    for piece in list(lifted):
        if withdrawn := _withdrawn(record, piece):
            record = withdrawn
            lifted.remove(piece)
    for move in list(laid):
        if mended := _put_back(record, move, lifted) or _played_again(record, move):
            record = mended
            laid.remove(move)
    lifted = [piece for piece in lifted if piece in record.placed.pieces]
    if len(lifted) > MAX_LIFTED or 1 < len(lifted) == len(record.placed.pieces):
        raise CoveredError if odds.hand else MismatchError
    lifts = []
    for piece in lifted:
        twin = next((m for m in laid if (m.colour, m.piece) == (piece.colour, piece.piece)), None)
        lifts.append((Change(piece.colour, twin.mask if twin else 0, piece.mask),))
        laid = [move for move in laid if move != twin]
    # Plain removals first, as another piece may have moved into their place.
    lifts.sort(key=lambda batch: bool(batch[0].placed))
    return record.with_batches([*record.batches, *lifts, tuple(Change(*move) for move in laid)])


def _gone(record: Record, odds: CellOdds) -> Iterator[Move]:
    """The pieces that are no longer where they were. Glare on part of one does not count."""
    placed = record.placed
    latest = [step for step in record.now.steps if step.placed][-1:]
    for piece in placed.pieces:
        colour, mask = piece
        likely = odds.likely[colour]
        missing = mask & ~odds.possible[colour]
        is_latest = any(step.placed == mask for step in latest)
        if not (mask & ~likely or is_latest):
            continue
        against = -odds.weight(colour, missing)
        # What its colour now shows there: the part that stayed, and new cells joined to that.
        seen = likely & (mask | ~placed.position.cells_of(colour))
        shown = sum(region for region in regions(seen) if region & mask)
        grown = odds.weight(colour, shown & ~mask)
        if grown > PIECE_COST + FOUL_COST and piece_of(shown) == piece.piece is not None:
            yield piece  # the same shape, a little further along
        elif missing and (not shown or grown > PIECE_COST):
            if against > PIECE_COST + FOUL_COST * (not is_latest):
                yield piece
        elif is_latest and shown != mask and max(against, grown) > CLEAR + FOUL_COST:
            is_plain = against >= (CERTAIN - 1) * missing.bit_count()
            # Exchanged for another piece on the same spot.
            if is_plain and not placed.without([piece]).why_misplaced(Move(colour, shown)):
                yield piece


def _taken_back(record: Record, gone: list[Move]) -> Record:
    """Undo the latest moves, as far back as all of them are gone."""
    batches, changes = list(record.batches), {Change(*piece) for piece in gone}
    while (
        batches and changes and all(change in changes or _is_gap(change) for change in batches[-1])
    ):
        changes -= {*batches.pop()}
    whole = record.with_batches(batches)
    if not (batches and changes & {*batches[-1]}):
        return whole
    # Of pieces that appeared together, any may have been the last, if the turns allow.
    batches[-1] = tuple(change for change in batches[-1] if change not in changes)
    part = record.with_batches(batches)
    return part if part.now.fouls <= whole.now.fouls else whole


def _withdrawn(record: Record, piece: Move) -> Record | None:
    """A foul may be taken back after others have played on, until its colour has."""
    steps = [step for step in record.now.steps if step.colour == piece.colour and step.placed]
    if not (steps and steps[-1].foul and steps[-1][:3] == Change(*piece)):
        return None
    choices = [_swapped(record, Change(*piece), gap) for gap in ((), (Change(piece.colour, 0),))]
    return min(choices, key=lambda each: each.now.fouls)


def _played_again(record: Record, move: Move) -> Record | None:
    """The piece that replaces a withdrawn foul takes its place in the record."""
    own = [change for batch in record.batches for change in batch if change.colour == move.colour]
    if not (own and _is_gap(own[-1])) or record.to_move == move.colour:
        return None
    return _swapped(record, own[-1], (Change(*move),))


def _put_back(record: Record, move: Move, lifted: list[Move]) -> Record | None:
    for change, *_ in reversed(record.batches):
        if (change.colour, change.lifted) == move and (not change.placed or change[:2] in lifted):
            return _swapped(record, change, ())
    return None


def _swapped(record: Record, old: Change, new: Batch) -> Record:
    """With the last `old` replaced."""
    batches = list(record.batches)
    at = max(index for index, batch in enumerate(batches) if old in batch)
    batches[at] = (*(change for change in batches[at] if change != old), *new)
    return record.with_batches(batches)


def _is_gap(change: Change) -> bool:
    return not (change.placed or change.lifted)


def _with_paper(record: Record, odds: CellOdds) -> Record:
    """New paper in the shape of a legal move for the colour that is due is that move."""
    occupied, due = record.position.occupied, record.to_move
    paper = odds.paper & ~occupied | record.paper & (odds.unclear | occupied)
    for patch in regions(paper & ~occupied):
        clean = replace(record.placed, paper=0)
        if due and not patch & record.paper and not clean.why_misplaced(Move(due, patch)):
            return replace(
                record.with_batches([*record.batches, (Change(due, patch),)]), paper=paper
            )
    return record if paper == record.paper else replace(record, paper=paper)


def _check_clear_of_hand(before: Record, after: Record, changed: Bitboard, hand: Bitboard) -> None:
    """A hand may rest on the board for minutes, so go on if it cannot matter to the verdict."""
    if changed & surroundings(surroundings(hand)):
        raise CoveredError  # the piece may still be held
    position = before.placed.position
    could_hide_move = any(hand & open_corners(position, c) for c in before.now.in_play)
    is_plain_move = (
        before.to_move is not None
        and after.batches[:-1] == before.batches
        and after.now.fouls == before.now.fouls
    )
    if could_hide_move and not is_plain_move:
        raise CoveredError


def _changed_cells(before: Position, after: Position) -> Bitboard:
    cells = 0
    for was, now in zip(before.bitboards, after.bitboards, strict=True):
        cells |= was ^ now
    return cells
