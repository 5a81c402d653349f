"""From measured heights to the few levels that a set's arches have."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from blocksight.vision.arrays import Floats
from blocksight.vision.blockness.shape import Spans, Style

SURE_CHANCE = 0.95
# In pitches.
WELL_MEASURED, LEVEL_STEP = 0.3, 0.02
LOWEST_TOP, HIGHEST_TOP = 0.55, 5.6
MIN_LEVEL_GAP, USUAL_ROOM_UNDER = 0.27, 0.22
# Each level clears the one below, but a bar may be thinner than it was measured.
GAP_IN_THICKNESSES = 0.85
# In squared errors: what a new level must explain, and one with hardly any room under it besides.
LEVEL_COST, FLAT_LEVEL_COST = 8.5, 10.0
# Of Student's t. One arch seen end on is often far out, and should not found a level.
DEGREES_OF_FREEDOM = 4


@dataclass(frozen=True)
class Levels:
    """The lists follow the arches; `heights` maps each level to its top, in pitches."""

    numbers: list[int]
    certain: list[bool]
    heights: dict[int, float]


def find_levels(tops: Floats, errors: Floats, style: Style) -> Floats:
    """The fewest heights that account for the better measured tops, by dynamic programming."""
    is_sure = errors <= max(WELL_MEASURED, float(np.median(errors)))
    tops, errors = tops[is_sure, None], errors[is_sure, None]
    trials = np.arange(tops.min(), tops.max() + LEVEL_STEP, LEVEL_STEP)
    squares = ((tops - trials) / errors) ** 2
    misfit = (DEGREES_OF_FREEDOM + 1) * np.log1p(squares / DEGREES_OF_FREEDOM)
    costs = LEVEL_COST + FLAT_LEVEL_COST * (trials < style.thickness + USUAL_ROOM_UNDER)
    gap = round(max(MIN_LEVEL_GAP, GAP_IN_THICKNESSES * style.thickness) / LEVEL_STEP)
    # For each trial as the highest level so far: the least cost of the tops up to it, and how.
    is_below = tops <= trials
    best = (misfit * is_below).sum(axis=0) + costs
    ladders = [[number] for number in range(len(trials))]
    for upper in range(gap, len(trials)):
        lower = slice(upper - gap + 1)
        between = is_below[:, [upper]] & ~is_below[:, lower]
        nearer = np.minimum(misfit[:, lower], misfit[:, [upper]])
        totals = best[lower] + (nearer * between).sum(axis=0) + costs[upper]
        if totals.min() < best[upper]:
            best[upper], ladders[upper] = totals.min(), [*ladders[totals.argmin()], upper]
    return np.asarray(trials[ladders[(best + (misfit * ~is_below).sum(axis=0)).argmin()]])


def unseen_levels(levels: Floats, style: Style) -> Floats:
    """Heights between and beyond the levels, at which an arch may yet be found."""
    step = max(style.thickness, float(np.diff(levels).min()) if len(levels) > 1 else 0)
    step = min(step, 0.7)
    between = [
        np.linspace(low, high, round((high - low) / step) + 1)[1:-1]
        for low, high in pairwise(levels)
    ]
    below = np.arange(levels[0] - step, max(LOWEST_TOP, style.thickness + 0.15), -step)
    above = np.arange(levels[-1] + step, HIGHEST_TOP, step)[:2]
    return np.concatenate([below, *between, above])


def settle_levels(
    spans: Spans, tops: Floats, errors: Floats, style: Style, kit_tops: Floats | None
) -> Levels:
    """Number the measured `tops` as the kit does, or else from the lowest level that was seen."""
    if not len(spans):
        return Levels([], [], {} if kit_tops is None else dict(enumerate(kit_tops.tolist(), 1)))
    heights = find_levels(tops, errors, style) if kit_tops is None else kit_tops
    # The search's own choice respects what each arch must clear; the measurement is finer.
    misfit = ((tops[:, None] - heights) / errors[:, None]) ** 2
    misfit += 3 * abs(spans.tops[:, None] - heights)
    chances = np.exp((misfit.min(axis=1, keepdims=True) - misfit) / 2)
    certain = (chances.sum(axis=1) < 1 / SURE_CHANCE) & (misfit.min(axis=1) < 10)
    nearest = misfit.argmin(axis=1)
    if kit_tops is None:
        taken, nearest = np.unique(nearest, return_inverse=True)
        heights = heights[taken]
    return Levels((nearest + 1).tolist(), certain.tolist(), dict(enumerate(heights.tolist(), 1)))
