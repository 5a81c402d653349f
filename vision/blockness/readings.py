"""Choosing among the readings of a followed lake by the game that each would make of it.

The search knows only positions. Here a reading also pays for its fouls and its skipped turns, so a
foul is called when the picture is plainer than a foul is rare, and not otherwise.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from blocksight.engine.blockness.record import Record
from blocksight.engine.errors import MismatchError
from blocksight.engine.log import EntryKind, missing_from
from blocksight.vision.blockness.figures import figures_by_hole
from blocksight.vision.blockness.infer.candidates import Candidates
from blocksight.vision.blockness.infer.position import Inference, Known

# All in log-odds.
FOUL_COST, SKIP_COST = 6.0, 1.5
# The most that a figure counts against, and for, the end of a monster being where the moves put it.
FIGURE_RANGE = -3.0, 3.0


def best_reading(
    record: Record, belief: Candidates, known: Known, tell: Callable[[Inference], Record]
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
    readings = [(first, tell(first))]
    for rival in _rivals(record, *readings[0], known):
        with suppress(MismatchError):
            readings.append((rival, tell(rival)))
    return max(readings, key=merit)


def _rivals(record: Record, first: Inference, told: Record, known: Known) -> Iterator[Inference]:
    """With a move that was hard to see, without one that fouls, or with none that barely shows."""
    belief, deeds = first.candidates, missing_from(record.now.entries, told.now.entries)
    if any(deed.foul for deed in deeds):
        yield from first.with_one_more(FOUL_COST)
    moves = [deed for deed in deeds if deed.kind is EntryKind.MOVE]
    faint = {*belief.subset(belief.odds < 0).places} - known.arches.keys()
    for doubted in ({move.cells for move in moves if move.foul}, faint):
        if any(move.cells in doubted for move in moves):
            cost = FOUL_COST * np.array([place in doubted for place in belief.places])
            yield Inference(replace(belief, odds=belief.odds - cost), known)
