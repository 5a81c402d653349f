"""Putting a misread position right. The record changes as if it had been read so from the start.

The record also keeps what was corrected, so that it holds over any other reading of the pictures.
"""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from blocksight.engine.blockness.audit import audit
from blocksight.engine.blockness.chains import longest_chains
from blocksight.engine.blockness.matching import Match
from blocksight.engine.blockness.position import Position
from blocksight.engine.blockness.progress import EndsPut
from blocksight.engine.blockness.record import Doubt, DoubtKind, Record
from blocksight.engine.blockness.retell import retold
from blocksight.engine.errors import MismatchError


def corrected(record: Record, board: Record, following: Collection[str] = ()) -> Record:
    """The record whose position, set and doubts are those of the bare `board`.

    The head and tail of each `following` colour go to its monster's far ends, if it has changed.
    """
    was, position = record.position, board.position
    gone, new = set(was.arches) - set(position.arches), set(position.arches) - set(was.arches)
    told = replace(record.told, arches=tuple(set(record.told.arches) - gone | new))
    for colour in {*was.colours, *position.colours}:
        follows = colour in following and position.arches_of(colour) != was.arches_of(colour)
        position = _with_ends_following(position, colour) if follows else position
        if position.ends_of(colour) != was.ends_of(colour):
            put = Position() if follows else position
            told = told.with_ends(colour, put.heads.get(colour), put.tails.get(colour))
    if memory := record.memory:
        overruled = memory.overruled | {arch.holes for arch in gone | new}
        record = replace(record, memory=replace(memory, overruled=overruled))
    board = replace(
        board,
        start=position,
        told=told,
        struck=tuple(sorted({*record.struck, *gone.difference(record.told.arches)} - new)),
    )
    return _with_board(record, replace(board, doubts=(*board.doubts, *_fouls_open(record, board))))


def read_again(record: Record, fresh: Record) -> Record:
    """The record with a new reading of its pictures, under the players' corrections and choices."""
    board = replace(fresh, players=record.players, over_own_end=record.over_own_end)
    if record.is_corrected and (match := Match.between(record, fresh.position)):
        struck = tuple(sorted(map(match.arch, record.struck)))
        board = replace(board, told=match.position(record.told), struck=struck)
    return _with_board(record, replace(board, start=as_corrected(fresh.position, board)))


def as_corrected(reading: Position, record: Record) -> Position:
    """A reading of the lake with the record's corrections made in it."""
    told = record.told
    struck = {(arch.colour, arch.holes) for arch in record.struck}
    taken = {foot for arch in told.arches for foot in arch.holes}
    kept = [
        arch
        for arch in reading.arches
        if (arch.colour, arch.holes) not in struck and taken.isdisjoint(arch.holes)
    ]
    position = replace(reading, arches=(*kept, *told.arches))
    for colour in {*reading.colours, *position.colours}:
        if told.ends_of(colour):
            position = position.with_ends(colour, told.heads.get(colour), told.tails.get(colour))
        elif position.arches_of(colour) != reading.arches_of(colour):
            position = _with_ends_following(position, colour)
    return position


def _with_ends_following(position: Position, colour: str) -> Position:
    head, tail = position.heads.get(colour), position.tails.get(colour)
    chains = longest_chains(position.arches_of(colour))
    ends = [(chain[-1].front, chain[0].back) for chain in chains]
    kept = max(ends, key=lambda pair: (pair[0] == head) + (pair[1] == tail), default=(None, None))
    return position.with_ends(colour, *kept)


def _fouls_open(record: Record, board: Record) -> list[Doubt]:
    """Calling the rest of the board right says nothing about a foul that is in question."""
    if not record.doubts:
        return []
    return [
        Doubt(DoubtKind.PLACE, "This foul may be a misreading.", foul.colour, foul.cells)
        for foul in audit(board.position, board.now.rules, board.over_own_end)
        if record.has_doubt_of(foul) and not board.has_doubt_of(foul)
    ]


def _with_board(record: Record, board: Record) -> Record:
    """The bare `board` with as many of the record's moves as still fit."""
    position = board.position
    played = replace(board, start=record.start, changes=record.changes, memory=record.memory)
    if position == record.position:
        return played
    if record.changes and position.arches:
        with suppress(MismatchError):
            return _amended(played, position)
    return replace(played, start=position, changes=())


def _amended(record: Record, position: Position) -> Record:
    before = record.position
    record = retold(record, position, {}, [arch.holes for arch in before.arches])
    for colour in sorted({*position.colours, *position.heads, *position.tails, *before.colours}):
        ends = position.ends_of(colour)
        if ends != record.position.ends_of(colour) or ends != before.ends_of(colour):
            kept = [
                c for c in record.changes if not (isinstance(c, EndsPut) and c.colour == colour)
            ]
            record = replace(record, changes=tuple(kept))
        if ends != record.position.ends_of(colour):
            put = EndsPut(colour, position.heads.get(colour), position.tails.get(colour), True)
            record = replace(record, changes=(*record.changes, put))
    if record.position != position:
        raise MismatchError
    return record
