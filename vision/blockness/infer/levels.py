"""From measured tops to levels.

Without a kit the levels are the rungs of an even ladder that stands on the lowest arches. So a top
that is measured between two rungs is one arch's error, and moves no other.
"""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from blocksight.engine.blockness import Arch, Kit
from blocksight.engine.blockness.kit import MAX_LEVEL
from blocksight.engine.blockness.position import Place
from blocksight.vision.arrays import Floats, Ints

# In pitches. One level must clear the bar of the one below, and no bar is thinner than this.
STEPS = np.geomspace(0.3, 1.3, 90)
# In pitches: how far the tops of one level scatter, and how likely one is to be far out.
SCATTER, STRAY = 0.11, 0.02
# Reviews of the game count six levels or three. Each one more costs this much, in log-odds.
USUAL_LEVELS, EXTRA_LEVEL = 6, 2.0
# A camera's height, and so every top, is out by up to this share.
SCALES = np.linspace(0.9, 1.1, 21)
# A top this many steps from a piece that the kit has left is not that piece.
MAX_KIT_MISFIT = 1.3


def ladder(tops: Floats, errors: Floats, kit: Kit | None) -> Floats:
    """The top of each level as these measurements show it."""
    if kit:
        own = np.array(kit.tops_in_pitches)
        options = SCALES[:, None] * own
        gaps = abs(tops[:, None, None] - options).min(axis=2)
        return np.asarray(options[(_fit(gaps, errors) - ((SCALES - 1) / 0.05) ** 2).argmax()])
    if not len(tops):
        return tops
    # Every colour starts with its lowest arch, so a lone top under all the others is an error.
    lowest = np.sort(tops)[min(1, len(tops) - 1)]
    bases, steps = (
        each.ravel() for each in np.meshgrid(lowest + np.linspace(-0.15, 0.15, 11), STEPS)
    )
    rungs = np.rint((tops[:, None] - bases) / steps).clip(0)
    counts = rungs.max(axis=0) + 1
    # A finer ladder fits anything, and is that much less likely to fit by design.
    prior = 0.8 * len(tops) * np.log(steps) - EXTRA_LEVEL * (counts - USUAL_LEVELS).clip(0)
    best = (_fit(abs(tops[:, None] - bases - rungs * steps), errors) + prior).argmax()
    return np.asarray(bases[best] + steps[best] * np.arange(min(counts[best], MAX_LEVEL)))


def levelled(
    places: Sequence[Place], colours: Sequence[str], tops: Floats, rungs: Floats, kit: Kit | None
) -> list[Arch]:
    """Each arch on its nearest rung, or as the kit's piece that fits. Crossed arches differ."""
    levels: Ints = abs(tops[:, None] - rungs).argmin(axis=1) + 1 if len(tops) else np.zeros(0, int)
    arches = [Arch(colour, place, 1) for colour, place in zip(colours, places, strict=True)]
    for colour, own in kit.sets.items() if kit and len(rungs) > 1 else ():
        numbers = [n for n, arch in enumerate(arches) if arch.colour == colour]
        misfits = (
            np.array(
                [
                    [
                        abs(tops[n] - rungs[p.height - 1]) if p.length == arches[n].length else 99
                        for p in own.pieces
                    ]
                    for n in numbers
                ]
            ).reshape(len(numbers), len(own.pieces))
            / np.diff(rungs).mean()
        )
        for row, column in zip(
            *linear_sum_assignment(misfits.clip(0, MAX_KIT_MISFIT) ** 2), strict=True
        ):
            if misfits[row, column] < MAX_KIT_MISFIT:
                levels[numbers[row]] = own.pieces[column].height

    def passes_over(upper: int, lower: int) -> bool:
        if {*arches[lower].spanned} & {*arches[upper].holes}:
            return False
        spanned = {*arches[upper].spanned}
        is_higher = (tops[upper], upper) > (tops[lower], lower)
        return bool(
            spanned & {*arches[lower].holes} or (is_higher and spanned & {*arches[lower].spanned})
        )

    for upper in np.argsort(tops).tolist():
        for lower in (n for n in range(len(arches)) if n != upper and passes_over(upper, n)):
            if levels[upper] <= levels[lower]:  # move the one that is further from its rung
                off = [tops[n] - rungs[min(levels[n], len(rungs)) - 1] for n in (upper, lower)]
                if levels[upper] > 1 and (
                    -off[1] > off[0] or (kit and levels[lower] >= len(rungs))
                ):
                    levels[lower] = levels[upper] - 1
                else:
                    levels[upper] = min(levels[lower] + 1, MAX_LEVEL)
    return [Arch(arch.colour, arch.holes, int(n)) for arch, n in zip(arches, levels, strict=True)]


def _fit(gaps: Floats, errors: Floats) -> Floats:
    """The log-likelihood of each column of `gaps`, which has a row for each arch."""
    spread = np.hypot(SCATTER, errors / 4)[:, None]
    return np.asarray(np.log(np.exp(-((gaps / spread) ** 2) / 2) + STRAY).sum(axis=0))
