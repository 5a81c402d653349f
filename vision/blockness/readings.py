"""Choosing among the readings of a followed lake by the game that each would make of it.

The search knows only positions. Here a reading also pays for its fouls and its skipped turns, so a
foul is called when the picture is plainer than a foul is rare, and not otherwise.
"""

from collections.abc import Callable, Container, Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from blocksight.engine.blockness.position import Arch, Position
from blocksight.engine.blockness.record import Record
from blocksight.engine.errors import MismatchError
from blocksight.engine.log import EntryKind, missing_from
from blocksight.vision.arrays import Floats
from blocksight.vision.blockness.figures import figures_by_hole
from blocksight.vision.blockness.infer.candidates import Candidates
from blocksight.vision.blockness.infer.position import Inference, Known

# All in log-odds.
FOUL_COST, SKIP_COST, PLAIN = 6.0, 1.5, 3.0
# The most that a figure counts against, and for, the end of a monster being where the moves put it.
FIGURE_RANGE = -3.0, 3.0
# A top that is measured to within so many pitches is hardly ever half a step from its level.
PLAIN_TOP_ERROR, OTHER_LEVEL_STEPS = 0.25, 0.8


def best_reading(
    record: Record, belief: Candidates, known: Known, tell: Callable[[Position], Record]
) -> tuple[Inference, Record]:
    """The reading, and the game that `tell` makes of it. Raises MismatchError."""
    odds, figures = dict(zip(belief.places, belief.odds, strict=True)), figures_by_hole(belief)

    def merit(reading: tuple[Inference, Record]) -> float:
        position, now = reading[0].position, reading[1].now
        ends = {hole for each in now.position.both_ends for hole in each.values()} & figures.keys()
        skips = sum(entry.kind is EntryKind.PASS for entry in now.entries)
        return float(
            sum(odds[arch.holes] for arch in position.arches)
            + sum(np.clip(figures[hole].max(), *FIGURE_RANGE) for hole in ends)
            - FOUL_COST * now.fouls
            - SKIP_COST * skips
        )

    first = Inference(belief, known)
    readings = [(first, tell(_as_measured(first, belief, known)))]
    for rival in _rivals(record, *readings[0], known):
        with suppress(MismatchError):
            readings.append((rival, tell(_as_measured(rival, belief, known))))
    return max(readings, key=merit)


def _rivals(record: Record, first: Inference, told: Record, known: Known) -> Iterator[Inference]:
    """Readings that the search found less likely, where the first makes an unlikely game.

    They have a move that was hard to see, the monsters' known paints, no new arch that fouls, or
    just the arches that are plain.
    """
    belief, deeds = first.candidates, missing_from(record.now.entries, told.now.entries)
    places, moves = belief.places, [deed for deed in deeds if deed.kind is EntryKind.MOVE]

    def leaning(towards: Container[object], away: Container[object]) -> Inference:
        signs = np.array([(place in towards) - (place in away) for place in places])
        return Inference(replace(belief, odds=belief.odds + FOUL_COST * signs), known)

    if any(deed.foul for deed in deeds):
        yield from first.with_one_more(FOUL_COST)
        if len(first.position.colours) < len(record.position.colours):  # two plastics look alike
            yield Inference(belief, known, _paints_of(record, belief))
    if fouling := {move.cells for move in moves if move.foul}:
        yield leaning(set(), fouling)
    plain = {*belief.subset(belief.are_unrivalled & (belief.odds > PLAIN)).places}
    faint = {*belief.subset(belief.odds < 0).places} - known.arches.keys()
    if plain - {arch.holes for arch in first.position.arches} or faint & {m.cells for m in moves}:
        yield leaning(plain, faint)


def _paints_of(record: Record, belief: Candidates) -> Floats:
    paints = dict(zip(belief.places, belief.paints, strict=True))
    monsters = map(record.position.arches_of, record.position.colours)
    return np.array([np.median([paints[arch.holes] for arch in own], axis=0) for own in monsters])


def _as_measured(reading: Inference, belief: Candidates, known: Known) -> Position:
    """The reading's position, in which a plain arch has its own height even if the kit lacks it."""
    position, rungs = reading.position, reading.rungs
    if known.kit is None or len(rungs) < 2:
        return position
    plain = belief.subset((belief.odds > 2 * PLAIN) & (belief.top_errors < PLAIN_TOP_ERROR))
    tops = dict(zip(plain.places, plain.tops, strict=True))

    def measured(arch: Arch) -> Arch:
        if arch.holes not in tops or arch.holes in known.told:
            return arch
        steps = abs(tops[arch.holes] - rungs) / np.diff(rungs).mean()
        is_off = arch.height <= len(rungs) and steps[arch.height - 1] > OTHER_LEVEL_STEPS
        return replace(arch, height=int(steps.argmin()) + 1) if is_off else arch

    return replace(position, arches=tuple(map(measured, position.arches)))
