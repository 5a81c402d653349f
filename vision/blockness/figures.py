"""The heads and tails of a followed lake.

A monster's two ends follow from its moves. The pictures only have to show which of them is the
head, which all the looks together tell, and whether a figure was left behind.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from blocksight.engine.blockness import End, Hole
from blocksight.engine.blockness.progress import EndsPut
from blocksight.engine.blockness.record import Record
from blocksight.engine.blockness.retell import turned_round, with_ends_seen
from blocksight.vision.arrays import Floats
from blocksight.vision.blockness.infer.candidates import Candidates

# Log-odds. For a head or tail that is where the record has it.
SAME_END_BONUS = 1.5
# Looks from one side err alike, so one counts for no more than this, and the earlier ones fade.
MAX_HEADWARD, FADING = 6.0, 0.97
# How much plainer a figure must be where it was than where it should be; less, once it is called.
LEFT_BEHIND, STILL_BEHIND = 6.0, 0.0


def expected_figures(record: Record, look: Candidates) -> Floats:
    """The look's figures, such that none that is left behind can cut a monster short."""
    position, figures = record.position, look.figures.copy()
    inner = {foot for arch in position.arches for foot in arch.holes}
    for which, ends in enumerate(position.both_ends):
        figures[..., which] += SAME_END_BONUS * _is_among(look, {*ends.values()})
        inner -= {*ends.values()}
    return np.where(_is_among(look, inner)[..., None], figures.clip(max=0), figures)


def figures_by_hole(look: Candidates) -> dict[Hole, Floats]:
    """The log-odds of a head, and of a tail."""
    return {
        hole: odds
        for place, both in zip(look.places, look.figures, strict=True)
        for hole, odds in zip(place, both, strict=True)
    }


def with_figures(
    before: Record, record: Record, look: Candidates
) -> tuple[Record, Mapping[Hole, float]]:
    """The record with each head on the right end and any that is forgotten, and its `headward`."""
    figures = figures_by_hole(look)
    earlier, headward = before.memory.headward if before.memory else {}, {}
    for colour in record.position.colours:
        ends, roots = record.position.ends_of(colour), _roots(record, colour)
        if len(ends) < len(End) or len(roots) < len(End) or not {*ends.values()} <= figures.keys():
            continue
        for end, root in roots.items():
            head, tail = np.logaddexp(figures[ends[end]], 0)  # a bare foot favours neither
            seen = np.clip(head - tail, -MAX_HEADWARD, MAX_HEADWARD)
            headward[root] = round(FADING * earlier.get(root, 0) + float(seen), 2)
        is_told = record.told.ends_of(colour)
        if headward[roots[End.HEAD]] < headward[roots[End.TAIL]] and not is_told:
            record = turned_round(record, colour)
        record = _with_forgotten(before, record, colour, figures)
    return record, headward


def _roots(record: Record, colour: str) -> dict[End, Hole]:
    """Where the head and the tail stood when the monster was first seen."""
    first = [move for move in record.moves if move.colour == colour][:1]
    is_joined = colour in record.start.colours or not first
    return (record.start if is_joined else record.start.after(first[0])).ends_of(colour)


def _with_forgotten(
    before: Record, record: Record, colour: str, figures: Mapping[Hole, Floats]
) -> Record:
    """A figure that is forgotten stands where it did before its monster's latest move."""
    own = [at for at, move in enumerate(record.moves) if move.colour == colour]
    if not own:
        return record
    move, earlier = record.moves[own[-1]], replace(record, changes=record.moves[: own[-1]])
    left = earlier.position.ends_of(colour).get(move.end)
    if left is None or left not in figures or move.to not in figures:
        return record
    is_called = any(isinstance(c, EndsPut) and c.colour == colour for c in before.changes)
    was, should = figures[left].max(), figures[move.to].max()
    if was <= 0 or should >= 0 or was - should <= (STILL_BEHIND if is_called else LEFT_BEHIND):
        return record
    ends = record.position.ends_of(colour) | {move.end: left}
    seen = record.position.with_ends(colour, ends.get(End.HEAD), ends.get(End.TAIL))
    return with_ends_seen(record, colour, seen, is_sure=True)


def _is_among(look: Candidates, holes: set[Hole]) -> Floats:
    return np.reshape([hole in holes for place in look.places for hole in place], (-1, 2))
