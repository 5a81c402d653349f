"""The changes that best lead from a record to the position that is now believed to stand."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from itertools import permutations, product, takewhile

from blocksight.engine.blockness.kit import PLAYER_COUNTS
from blocksight.engine.blockness.position import (
    Arch,
    End,
    Hole,
    Move,
    Place,
    Position,
    are_neighbours,
)
from blocksight.engine.blockness.progress import Change, EndsPut, Lift, Progress
from blocksight.engine.blockness.record import Record
from blocksight.engine.errors import MismatchError
from blocksight.engine.log import EntryKind

# A round and a half. Any more at once is another game.
MAX_NEW, MAX_LIFTED = 6, 2
# So many of the latest changes are open to second thoughts about which end each one moved.
CHANGES_RETOLD = 10
HISTORIES_KEPT = 12
# Costs. A foul outweighs everything that the pictures leave open, and nothing that they show.
FOUL, END_ELSEWHERE, SKIP = 100, 10, 3


@dataclass(frozen=True)
class _History:
    progress: Progress
    changes: tuple[Change, ...]
    old: tuple[Change, ...]
    """Still to be told, in this order."""
    new: frozenset[Arch]
    """Still to be told, in any order."""


def retold(
    record: Record, seen: Position, since: Mapping[Place, int], misread: Collection[Place]
) -> Record:
    """The record that leads to `seen` with the fewest fouls. Raises MismatchError.

    An arch keeps its place in the game when its colour or height is read anew. One that has gone
    was taken back or lifted, unless its place is `misread`: then it never was. A new arch came
    after at least `since` moves, or else no earlier than the one of its colour that has gone.
    """
    now = {arch.holes: arch for arch in seen.arches}
    record = _relabelled(record, now)
    gone = {arch for arch in record.position.arches if arch.holes not in now}
    turns = {move.colour: at for at, move in enumerate(record.moves) if move.arch in gone}
    earliest = {a.holes: since.get(a.holes, turns.get(a.colour, 0)) for a in seen.arches}
    record = _without(record, gone, misread, now)
    lifted = sorted(gone.intersection(record.position.arches))
    new = sorted(set(seen.arches) - set(record.position.arches))
    if len(new) > MAX_NEW or len(lifted) > MAX_LIFTED or len(gone) > MAX_NEW:
        raise MismatchError
    for arch in lifted:
        twin = next((a for a in new if (a.colour, a.length) == (arch.colour, arch.length)), None)
        record = replace(record, changes=(*record.changes, Lift(arch, twin)))
        new = [each for each in new if each != twin]
    told = _with_moves(record, new, earliest, seen, 0)
    if told.now.fouls or _misfit(told.position, seen):
        anew = _with_moves(record, new, earliest, seen, CHANGES_RETOLD)
        told = min(anew, told, key=lambda each: _misfit(each.position, seen))
    record = _with_first_round_sorted(told, since)
    for colour in record.position.colours:
        record = with_ends_seen(record, colour, seen, is_sure=False)
    return record


def _with(record: Record, start: Position, changes: Iterable[Change]) -> Record:
    """Itself if nothing differs, so that it is not judged again."""
    told = replace(record, start=start, changes=tuple(changes))
    return record if (told.start, told.changes) == (record.start, record.changes) else told


def _relabelled(record: Record, now: Mapping[Place, Arch]) -> Record:
    def current(arch: Arch) -> Arch:
        return now.get(arch.holes, arch)

    names = {arch.colour: current(arch).colour for arch in record.position.arches}
    start = Position(
        tuple(map(current, record.start.arches)),
        *({names.get(c, c): hole for c, hole in ends.items()} for ends in record.start.both_ends),
    )
    changes: list[Change] = []
    for change in record.changes:
        if isinstance(change, Move):
            changes.append(replace(change, arch=current(change.arch)))
        elif isinstance(change, EndsPut):
            changes.append(replace(change, colour=names.get(change.colour, change.colour)))
        elif change.arch.holes not in now:  # or else it has been put back
            changes.append(Lift(change.arch, change.now and current(change.now)))
    return _with(record, start, changes)


def _without(
    record: Record, gone: set[Arch], misread: Collection[Place], now: Mapping[Place, Arch]
) -> Record:
    """Less the arches that never were, the latest moves that are gone, and any foul that is."""
    entries = (entry for entry in record.now.entries if entry.kind is EntryKind.MOVE)
    dropped = {move.arch for move, entry in zip(record.moves, entries, strict=True) if entry.foul}
    for move in reversed(record.moves):
        if move.arch.holes in now:
            break
        dropped.add(move.arch)
    never = {arch for arch in gone if arch.holes in misread}
    dropped = dropped & gone | never
    changes = (
        Lift(change.arch) if isinstance(change, Lift) and change.now in gone else change
        for change in record.changes
        if not (isinstance(change, Move) and change.arch in dropped)
    )
    start = replace(record.start, arches=tuple(a for a in record.start.arches if a not in never))
    return _with(record, start, changes)


def _with_moves(
    record: Record, new: list[Arch], since: Mapping[Place, int], seen: Position, depth: int
) -> Record:
    """A beam search over where in the game each new arch came, and which end each move carried."""
    earliest = min((since.get(arch.holes, 0) for arch in new), default=len(record.moves))
    kept = max(0, min(earliest, len(record.changes) - depth))
    players = record.players or len(seen.colours)
    progress = reduce(
        Progress.after, record.changes[:kept], replace(record, players=players).opening
    )
    histories = [_History(progress, record.changes[:kept], record.changes[kept:], frozenset(new))]
    for _ in range(len(record.changes) - kept + len(new)):
        grown = (each for history in histories for each in _next(history, since))
        histories = sorted(grown, key=lambda each: _cost(each.progress))[:HISTORIES_KEPT]
    best = min(histories, key=lambda h: _cost(h.progress) + _misfit(h.progress.position, seen))
    return _with(record, record.start, best.changes)


def _with_first_round_sorted(record: Record, since: Mapping[Place, int]) -> Record:
    """The second round shows the order of the start segments that were first seen together."""
    count = seen_together(record, since)
    if count < 2 or not _cost(record.now) or len(record.moves) > 2 * max(PLAYER_COUNTS):
        return record
    first, rest = record.changes[:count], record.changes[count:]
    tellings = (replace(record, changes=(*order, *rest)) for order in permutations(first))
    return min(tellings, key=lambda each: _cost(each.now))


def seen_together(record: Record, since: Mapping[Place, int]) -> int:
    """How many start segments were there when the first of them was seen."""
    firsts = record.changes[: 0 if record.start.arches else len(record.opening.order)]
    return len([*takewhile(lambda c: isinstance(c, Move) and since.get(c.arch.holes) == 0, firsts)])


def _next(history: _History, since: Mapping[Place, int]) -> Iterator[_History]:
    progress, old, new = history.progress, history.old, history.new
    made = sum(isinstance(change, Move) for change in history.changes)
    options: list[tuple[Iterable[Change], tuple[Change, ...], frozenset[Arch]]] = []
    if old:
        ways = _ways(progress.position, old[0].arch) if isinstance(old[0], Move) else [old[0]]
        options.append((sorted(ways, key=old[0].__ne__), old[1:], new))
    for arch in sorted(new):
        if not old or made >= since.get(arch.holes, 0):
            options.append((_ways(progress.position, arch), old, new - {arch}))
    for changes, still_old, still_new in options:
        for change in changes:
            yield _History(progress.after(change), (*history.changes, change), still_old, still_new)


def _ways(position: Position, arch: Arch) -> list[Change]:
    """The moves that place `arch`: those that join its monster, if any do."""
    ends = position.ends_of(arch.colour)
    which = End if arch.colour in position.colours else [End.HEAD]
    moves = [Move(arch, end, to) for end, to in product(which, arch.holes)]
    joined = [m for m in moves if m.end not in ends or are_neighbours(ends[m.end], m.near_foot)]
    return [*(joined or moves)]


def _cost(progress: Progress) -> int:
    skips = sum(entry.kind is EntryKind.PASS for entry in progress.entries)
    return FOUL * progress.fouls + SKIP * skips


def _misfit(position: Position, seen: Position) -> int:
    """Which end is the head is settled afterwards, so here they count alike."""
    return END_ELSEWHERE * sum(
        len({*seen.ends_of(colour).values()} - {*position.ends_of(colour).values()})
        for colour in seen.colours
    )


def with_ends_seen(record: Record, colour: str, seen: Position, is_sure: bool) -> Record:
    """A head or tail left behind is a foul only once the next player has moved."""
    own = [c for c in record.changes if isinstance(c, EndsPut) and c.colour == colour]
    head, tail = seen.heads.get(colour), seen.tails.get(colour)
    if any(put.is_agreed for put in own):
        return record
    if colour not in {move.colour for move in record.moves}:
        return _with(record, record.start.with_ends(colour, head, tail), record.changes)

    def elsewhere(each: Record) -> int:
        ends = each.position.ends_of(colour)
        return sum(hole != ends.get(end) for end, hole in seen.ends_of(colour).items())

    clean = _with(record, record.start, (c for c in record.changes if c not in own))
    if elsewhere(clean):
        clean = min(clean, turned_round(clean, colour), key=elsewhere)
    is_accused = any(entry.foul and entry.colour == colour for entry in clean.now.entries)
    if not elsewhere(clean) or is_accused:
        return clean
    if own or not is_sure or clean.now.last_mover == colour:
        return record if own else clean
    return replace(clean, changes=(*clean.changes, EndsPut(colour, head, tail)))


def without_move(record: Record, holes: Collection[Hole]) -> Record:
    kept = (c for c in record.changes if not (isinstance(c, Move) and c.arch.holes == holes))
    return replace(record, changes=tuple(kept))


def turned_round(record: Record, colour: str) -> Record:
    """The same game with the colour's head and tail exchanged throughout."""
    start, changes = record.start, list(record.changes)
    has_begun = colour in start.colours
    for at, move in enumerate(changes):
        if isinstance(move, Move) and move.colour == colour:
            other = End.TAIL if move.end is End.HEAD else End.HEAD
            changes[at] = (
                replace(move, end=other) if has_begun else replace(move, to=move.near_foot)
            )
            has_begun = True
    start = start.with_ends(colour, start.tails.get(colour), start.heads.get(colour))
    return _with(record, start, changes)
