"""How far the search takes the nets at their word.

The nets judge each arch alone, and are too sure of themselves in a mould that they have not seen.
Above all, they mark down a low arch for being hidden, which is how a segment goes missing. These
weights were fitted to whole readings, so that the likelier of two scenes scores higher.
"""

from dataclasses import replace

import numpy as np

from blocksight.vision.blockness.infer.candidates import Candidates

# The nets' log-odds, and what each is worth. A place that cannot be seen has about -6, and costs
# little, since monsters tend to go on. Below that the water shows, and the cost is steep.
ARCH_WORTH = (-30, -6, 0, 30), (-25.6, -1.6, 0.9, 19.5)
FIGURE_WORTH = (-30, 0, 30), (-30, 0, 9)
# Two arches in line pass for one, of a length that the set may not have.
RARE_LENGTH, USUAL_LENGTHS, PLAIN = 1.0, 4, 2.0


def trusted(candidates: Candidates) -> Candidates:
    """The candidates with their odds as the search should weigh them."""
    lengths = np.ptp(candidates.feet, axis=1).sum(axis=1)
    is_plain = candidates.are_unrivalled & (candidates.odds > PLAIN)
    others_as_long = np.bincount(lengths, is_plain)[lengths] - is_plain
    rarity = np.log((is_plain.sum() / USUAL_LENGTHS + 0.5) / (others_as_long + 0.5)).clip(0)
    either = candidates.figures.max(axis=2, keepdims=True)  # head or tail, the nets tell well
    return replace(
        candidates,
        odds=np.interp(candidates.odds, *ARCH_WORTH) - RARE_LENGTH * rarity,
        figures=candidates.figures - either + np.interp(either, *FIGURE_WORTH),
    )
