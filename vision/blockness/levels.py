"""From measured heights to the few levels that a set's arches have."""

from dataclasses import dataclass

import numpy as np

from vision.arrays import Floats
from vision.blockness.fitting import find_levels, well_measured
from vision.blockness.rebuild import Model, arches_of

SURE_CHANCE = 0.95


@dataclass(frozen=True)
class Levels:
    """The lists follow `sorted(model.scene)`; `heights` maps each level to its top, in pitches."""

    numbers: list[int]
    certain: list[bool]
    heights: dict[int, float]


def settle_levels(model: Model, kit_tops: Floats | None) -> Levels:
    """Number the levels as the kit does, or else from the lowest that was seen."""
    if not model.scene:
        return Levels([], [], {} if kit_tops is None else dict(enumerate(kit_tops.tolist(), 1)))
    spans = arches_of(model.search, model.scene).spans
    if kit_tops is None:
        sure = well_measured(model.errors)
        heights = find_levels(model.tops[sure], model.errors[sure])
    else:
        heights = kit_tops
    # The search's own choice respects what each arch must clear; the measurement is finer.
    misfit = ((model.tops[:, None] - heights) / model.errors[:, None]) ** 2
    misfit += 3 * abs(spans.tops[:, None] - heights)
    chances = np.exp((misfit.min(axis=1, keepdims=True) - misfit) / 2)
    certain = (chances.sum(axis=1) < 1 / SURE_CHANCE) & (misfit.min(axis=1) < 10)
    nearest = misfit.argmin(axis=1)
    if kit_tops is None:
        taken, nearest = np.unique(nearest, return_inverse=True)
        heights = heights[taken]
    return Levels((nearest + 1).tolist(), certain.tolist(), dict(enumerate(heights.tolist(), 1)))
