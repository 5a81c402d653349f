"""Putting a misread position right. The record changes as if it had been read so from the start."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from blocksight.engine.blockness.chains import longest_chains
from blocksight.engine.blockness.position import Position
from blocksight.engine.blockness.progress import EndsPut
from blocksight.engine.blockness.record import Record
from blocksight.engine.blockness.retell import retold
from blocksight.engine.errors import MismatchError


def corrected(record: Record, board: Record) -> Record:
    """The record whose position, set and doubts are those of the bare `board`."""
    was, position, memory = record.position, board.position, record.memory
    if memory:
        changed = {arch.holes for arch in set(was.arches) ^ set(position.arches)}
        memory = replace(memory, overruled=memory.overruled | changed)
    told = replace(board, start=record.start, changes=record.changes, memory=memory)
    if position == was:
        return told
    if record.changes and position.arches:
        with suppress(MismatchError):
            return _amended(told, position)
    return replace(told, start=position, changes=())


def _amended(record: Record, position: Position) -> Record:
    before = record.position
    record = retold(record, position, {}, [arch.holes for arch in before.arches], ())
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


def with_ends_following(board: Record, was: Position, colours: Collection[str]) -> Record:
    """The bare `board`, with the head and tail of each of these colours on its monster's far ends.

    Only a monster that differs from `was` is touched, and what was doubted of it is then settled.
    """
    position = board.position
    changed = [c for c in colours if position.arches_of(c) != was.arches_of(c)]
    for colour in changed:
        head, tail, own = (
            position.heads.get(colour),
            position.tails.get(colour),
            position.arches_of(colour),
        )
        ends = [(chain[-1].front, chain[0].back) for chain in longest_chains(own)]
        kept = max(
            ends, key=lambda pair: (pair[0] == head) + (pair[1] == tail), default=(None, None)
        )
        position = position.with_ends(colour, *kept)
    doubts = tuple(doubt for doubt in board.doubts if doubt.colour not in changed)
    return replace(board, start=position, doubts=doubts)
