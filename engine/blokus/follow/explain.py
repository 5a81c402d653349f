"""From a known game and one look, to the game that explains the look."""

from collections.abc import Iterator
from dataclasses import replace

from blocksight.engine.blokus.audit import colour_faults
from blocksight.engine.blokus.bitboard import Bitboard, edge_neighbours, regions, surroundings
from blocksight.engine.blokus.follow.corrections import amended
from blocksight.engine.blokus.follow.course import Course
from blocksight.engine.blokus.follow.evidence import (
    CERTAIN,
    CLEAR,
    FOUL_COST,
    PIECE_COST,
    Evidence,
    new_pieces,
)
from blocksight.engine.blokus.follow.progress import Act, Batch
from blocksight.engine.blokus.moves import Move, open_corners
from blocksight.engine.blokus.pieces import piece_of
from blocksight.engine.blokus.position import Position
from blocksight.engine.blokus.rules import TileNames

# Two rounds. More pieces off the board than this, and it is being cleared.
MAX_TAKEN_BACK = 8
MAX_LIFTED = 3


class Unexplained(Exception):  # noqa: N818 - a state of the table, not an error
    def __init__(self, by_hand: bool) -> None:
        super().__init__(by_hand)
        self.by_hand = by_hand
        """A hand is in the way. Otherwise this is no longer the same game."""


def join(position: Position, doubtful: Bitboard, paper: Bitboard, names: TileNames) -> Course:
    """A stand-in goes to the colour that needs it to be legal, if one does."""
    starts = position.variant.any_start
    for patch in filter(piece_of, regions(paper)):
        for colour in position.variant.colours:
            own = position.cells_of(colour)
            if len(colour_faults(own | patch, starts)) < len(colour_faults(own, starts)):
                position, paper = position.painted(colour, patch), paper & ~patch
                doubtful &= ~patch
                break
    return replace(Course.starting(position, paper, names), unsure=doubtful & ~paper)


def explain(course: Course, evidence: Evidence) -> Course:
    """Raises Unexplained."""
    evidence = _with_corrections(course, evidence)
    before = course.out.position
    after = _with_changes(_with_better_look(course, evidence), evidence)
    after = _with_paper(after, evidence)
    position = after.out.position
    changed = _changed_cells(before, position)
    if evidence.hand and (changed or after.batches != course.batches):
        _check_clear_of_hand(course, after, changed, evidence.hand)
    if evidence.hand and not changed:
        return course
    doubts = (evidence.unclear | evidence.differences(position)) & ~evidence.paper
    laid = changed & position.occupied
    return replace(
        after,
        unsure=doubts & (course.unsure | changed | edge_neighbours(laid) & ~position.occupied),
        disputed=evidence.differences(position) & ~evidence.unclear & ~evidence.paper,
        overruled={cell: read for cell, read in course.overruled.items() if not cell & changed},
    )


def _with_corrections(course: Course, evidence: Evidence) -> Evidence:
    """The players' word holds for as long as the camera repeats its mistake."""
    position = course.out.position
    cells = sum(
        cell for cell, read in course.overruled.items() if evidence.reading_of(cell) == read
    )
    if not cells:
        return evidence
    for likely in evidence.likely.values():
        # A cell that was wrongly seen as covered may since have been covered in earnest.
        for region in regions(likely & ~position.occupied):
            if region & ~cells:
                cells &= ~region
    return evidence.trusting(position, cells)


def _with_better_look(course: Course, evidence: Evidence) -> Course:
    """Put right the pieces that were recorded from doubtful cells, now that those are clear."""
    position = course.out.position
    settled = course.unsure & ~evidence.unclear & evidence.differences(position)
    better = position.painted(None, settled)
    for colour, likely in evidence.likely.items():
        own = position.cells_of(colour)
        for region in regions(likely & ~own):
            # Any other is a new piece.
            if not region & ~settled and region & (edge_neighbours(own) | position.occupied):
                better = better.painted(colour, region)
    # A piece that has gone altogether was taken back, and did not lose just its doubtful cells.
    for piece in course.out.pieces:
        if piece.mask & ~settled and not piece.mask & evidence.likely[piece.colour]:
            better = better.painted(piece.colour, piece.mask)
    return course if better == position else amended(course, better)


def _with_changes(course: Course, evidence: Evidence) -> Course:
    gone = list(_gone(course, evidence))
    if not gone and not new_pieces(course.out, evidence):
        return course
    # A piece that was just lifted may be back, or somewhere new: judge afresh from before that.
    batches = list(course.batches)
    while batches and batches[-1][0].lifted:
        batches.pop()
    course = course.with_batches(batches)
    gone = list(_gone(course, evidence))
    if len(gone) > MAX_TAKEN_BACK or len(gone) == len(course.out.pieces) > MAX_LIFTED + 1:
        raise Unexplained(by_hand=bool(evidence.hand))
    laid = new_pieces(course.out.without(gone), evidence)
    course = _taken_back(course, gone)
    lifted = [piece for piece in gone if piece in course.out.pieces]
    for piece in list(lifted):
        if withdrawn := _withdrawn(course, piece):
            course = withdrawn
            lifted.remove(piece)
    for move in list(laid):
        if mended := _put_back(course, move, lifted) or _played_again(course, move):
            course = mended
            laid.remove(move)
    lifted = [piece for piece in lifted if piece in course.out.pieces]
    if len(lifted) > MAX_LIFTED or 1 < len(lifted) == len(course.out.pieces):
        raise Unexplained(by_hand=bool(evidence.hand))
    lifts = []
    for piece in lifted:
        twin = next((m for m in laid if (m.colour, m.piece) == (piece.colour, piece.piece)), None)
        lifts.append((Act(piece.colour, twin.mask if twin else 0, piece.mask),))
        laid = [move for move in laid if move != twin]
    # Plain removals first, as another piece may have moved into their place.
    lifts.sort(key=lambda batch: bool(batch[0].placed))
    return course.with_batches([*course.batches, *lifts, tuple(Act(*move) for move in laid)])


def _gone(course: Course, evidence: Evidence) -> Iterator[Move]:
    """The pieces that are no longer where they were. Glare on part of one does not count."""
    out = course.out
    latest = [step for step in course.now.steps if step.placed][-1:]
    for piece in out.pieces:
        colour, mask = piece
        likely = evidence.likely[colour]
        missing = mask & ~evidence.possible[colour]
        is_latest = any(step.placed == mask for step in latest)
        if not (mask & ~likely or is_latest):
            continue
        against = -evidence.weight(colour, missing)
        # What its colour now shows there: the part that stayed, and new cells joined to that.
        seen = likely & (mask | ~out.position.cells_of(colour))
        shown = sum(region for region in regions(seen) if region & mask)
        grown = evidence.weight(colour, shown & ~mask)
        if grown > PIECE_COST + FOUL_COST and piece_of(shown) == piece.piece is not None:
            yield piece  # the same shape, a little further along
        elif missing and (not shown or grown > PIECE_COST):
            if against > PIECE_COST + FOUL_COST * (not is_latest):
                yield piece
        elif is_latest and shown != mask and max(against, grown) > CLEAR + FOUL_COST:
            is_plain = against >= (CERTAIN - 1) * missing.bit_count()
            # Exchanged for another piece on the same spot.
            if is_plain and not out.without([piece]).why_misplaced(Move(colour, shown)):
                yield piece


def _taken_back(course: Course, gone: list[Move]) -> Course:
    """Undo the latest moves, as far back as all of them are gone."""
    batches, acts = list(course.batches), {Act(*piece) for piece in gone}
    while batches and acts and all(act in acts or _is_gap(act) for act in batches[-1]):
        acts -= {*batches.pop()}
    whole = course.with_batches(batches)
    if not (batches and acts & {*batches[-1]}):
        return whole
    # Of pieces that appeared together, any may have been the last, if the turns allow.
    batches[-1] = tuple(act for act in batches[-1] if act not in acts)
    part = course.with_batches(batches)
    return part if part.now.fouls <= whole.now.fouls else whole


def _withdrawn(course: Course, piece: Move) -> Course | None:
    """A foul may be taken back after others have played on, until its colour has."""
    steps = [step for step in course.now.steps if step.colour == piece.colour and step.placed]
    if not (steps and steps[-1].foul and steps[-1][:3] == Act(*piece)):
        return None
    choices = [_swapped(course, Act(*piece), gap) for gap in ((), (Act(piece.colour, 0),))]
    return min(choices, key=lambda each: each.now.fouls)


def _played_again(course: Course, move: Move) -> Course | None:
    """The piece that replaces a withdrawn foul takes its place in the record."""
    own = [act for batch in course.batches for act in batch if act.colour == move.colour]
    if not (own and _is_gap(own[-1])) or course.to_move == move.colour:
        return None
    return _swapped(course, own[-1], (Act(*move),))


def _put_back(course: Course, move: Move, lifted: list[Move]) -> Course | None:
    for act, *_ in reversed(course.batches):
        if (act.colour, act.lifted) == move and (not act.placed or act[:2] in lifted):
            return _swapped(course, act, ())
    return None


def _swapped(course: Course, old: Act, new: Batch) -> Course:
    """With the last `old` replaced."""
    batches = list(course.batches)
    at = max(index for index, batch in enumerate(batches) if old in batch)
    batches[at] = (*(act for act in batches[at] if act != old), *new)
    return course.with_batches(batches)


def _is_gap(act: Act) -> bool:
    return not (act.placed or act.lifted)


def _with_paper(course: Course, evidence: Evidence) -> Course:
    """New paper in the shape of a legal move for the colour that is due is that move."""
    paper, due = evidence.paper & ~course.out.position.occupied, course.to_move
    for patch in regions(paper):
        is_new = not patch & course.history[0].out.paper
        clean = replace(course.out, paper=0)
        if due and is_new and not clean.why_misplaced(Move(due, patch)):
            return course.with_batches([*course.batches, (Act(due, patch),)]).knowing(
                paper & ~patch, course.out.names
            )
    return course.knowing(paper | course.out.paper & evidence.unclear, course.out.names)


def _check_clear_of_hand(before: Course, after: Course, changed: Bitboard, hand: Bitboard) -> None:
    """A hand may rest on the board for minutes, so go on if it cannot matter to the verdict."""
    if changed & surroundings(surroundings(hand)):
        raise Unexplained(by_hand=True)  # the piece may still be held
    position = before.out.position
    could_hide_move = any(hand & open_corners(position, c) for c in before.now.in_play)
    is_plain_move = (
        before.to_move is not None
        and after.batches[:-1] == before.batches
        and after.now.fouls == before.now.fouls
    )
    if could_hide_move and not is_plain_move:
        raise Unexplained(by_hand=True)


def _changed_cells(before: Position, after: Position) -> Bitboard:
    cells = 0
    for was, now in zip(before.bitboards, after.bitboards, strict=True):
        cells |= was ^ now
    return cells
