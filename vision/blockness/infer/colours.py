"""The monsters' colours, found on each lake: no set's colours are assumed."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import squareform
from skimage.color import rgb2lab

from blocksight.engine.blockness import End, Kit
from blocksight.engine.blockness.fouls import SEGMENTS_PER_COLOUR
from blocksight.vision.arrays import Floats
from blocksight.vision.blockness.detect.light import COLD, GREEN
from blocksight.vision.blockness.infer.candidates import Candidates

# A few more than there are players, since some are only shade. The search chooses.
MAX_PAINTS = 5
LIGHTNESS_WEIGHT = 0.6  # some shade is left in the net's paint
# Depths of shadow, as logarithms; what each does to blue, green and red, since shade is lit by
# the sky; and the distance in Lab that one unit of depth counts as.
SHADOWS, SHADOW_COLOUR, SHADOW_GAP = np.linspace(-0.9, 0.9, 9), np.array([0.92, 1, 1.08]), 9.0
# What may be left of the lamp's colour, towards cold and green, and the cost of a unit of each.
CASTS = np.stack(np.meshgrid(np.linspace(-0.4, 0.4, 9), np.linspace(-0.2, 0.2, 5)), -1).reshape(
    -1, 2
)
CAST_COSTS = np.array([25, 50])
# Distances in Lab: within one plastic, and between two.
SAME_PAINT, OTHER_PAINT = 7.0, 19.0
# Log-odds against a colour that an arch in plain view is nothing like.
MAX_MISFIT = 9.0
# Shares of another plastic in what is seen of an arch, and the log-odds against all of it.
LENT_SHARES, LENDING_COST = np.array([0, 0.15, 0.3, 0.45]), 12.0
PLAIN_FIGURE = 3.0  # log-odds of a head or tail
# Shares of an arch that show, summed over views. A half-hidden one may borrow a colour.
GLIMPSED, WELL_SEEN = 0.3, 1.5
# Reviews name the first two, and the box shows all four. Blue would be lost on the water.
NAME_BONUSES = {"orange": 7, "green": 7, "purple": 2, "black": 2, "blue": -4, "brown": -4}
# A followed game keeps a name unless another is this much nearer.
NAME_IN_USE_BONUS = 6.0

# Typical plastics, as RGB.
NAMES: Mapping[str, tuple[tuple[int, int, int], ...]] = {
    "orange": ((240, 125, 30), (200, 100, 25), (255, 160, 60)),
    "green": ((60, 160, 60), (120, 190, 50), (25, 120, 60), (40, 190, 120)),
    "purple": ((120, 60, 160), (90, 40, 120), (155, 70, 160), (170, 110, 215)),
    "black": ((35, 35, 40), (60, 60, 65)),
    "yellow": ((245, 220, 40), (200, 180, 30)),
    "red": ((200, 30, 30), (155, 25, 30), (240, 45, 45)),
    "pink": ((245, 120, 180), (215, 65, 160), (205, 80, 120), (235, 105, 205), (255, 185, 210)),
    "white": ((235, 232, 225), (185, 185, 185)),
    "blue": ((30, 80, 210), (40, 180, 210)),
    "brown": ((100, 60, 30),),
}


def paint_gaps(first: Floats, second: Floats, shadows: Floats = SHADOWS) -> Floats:
    """From each BGR of `first` to each of `second`, where either may lie in a shadow."""
    shade = np.exp(shadows[:, None, None] * SHADOW_COLOUR / 2)
    apart = _lab(first * shade)[:, :, None] - _lab(second / shade)[:, None]
    squares = (apart**2).sum(axis=3) + (SHADOW_GAP * shadows[:, None, None]) ** 2
    return np.asarray(np.sqrt(squares.min(axis=0)))


def find_paints(candidates: Candidates) -> Floats:
    """The BGR of the plastics among the likely arches, the commonest first."""
    plain = candidates.subset(candidates.are_unrivalled & (candidates.paint_weights > GLIMPSED))
    if len(plain.odds) < 2:
        return plain.paints
    tree = linkage(squareform(paint_gaps(plain.paints, plain.paints), checks=False), "average")
    figures = (plain.figures.max(axis=2) > PLAIN_FIGURE).sum(axis=1)
    # More arches or ends of one paint than a monster has are two plastics that look alike.
    for gap in np.linspace(OTHER_PAINT, SAME_PAINT, 5):
        groups = fcluster(tree, gap, "distance")
        has_spare_ends = np.bincount(groups, figures).max() > len(End)
        if np.bincount(groups).max() <= SEGMENTS_PER_COLOUR + 1 and not has_spare_ends:
            break
    weights = (groups == np.unique(groups)[:, None]) * plain.paint_weights.clip(0, WELL_SEEN)
    weights = weights[np.argsort(-weights.sum(axis=1))[:MAX_PAINTS]]
    return np.asarray(weights @ plain.paints / weights.sum(axis=1, keepdims=True))


def misfits(candidates: Candidates, paints: Floats) -> Floats:
    """(arch, paint): the log-odds against each paint. An arch that is hidden may be of any."""
    # (share, own paint, neighbour's paint, BGR): what stands in front lends an arch its colour.
    mixed = paints[:, None] + LENT_SHARES[:, None, None, None] * (paints - paints[:, None])
    gaps = paint_gaps(candidates.paints, mixed.reshape(-1, 3))
    squares = (gaps.reshape(len(gaps), *mixed.shape[:3]).min(axis=3, initial=99) / SAME_PAINT) ** 2
    against = (4 * np.log1p(squares / 2) + LENDING_COST * LENT_SHARES[:, None]).min(axis=1)
    against = (against - against.min(axis=1, keepdims=True, initial=np.inf)).clip(0, MAX_MISFIT)
    return np.asarray(against * (candidates.paint_weights[:, None] / WELL_SEEN).clip(0, 1))


def name_paints(
    paints: Floats, kit: Kit | None, in_use: Sequence[tuple[str, float]] = ()
) -> list[str]:
    """A different name for each paint: the kit's, or else a word.

    `in_use` gives each paint's present name, and how many times the usual bonus that has.
    """
    is_known = kit is not None and len(kit.sets) >= len(paints)
    table = {name: (each.rgb,) for name, each in kit.sets.items()} if kit and is_known else NAMES
    names = list(dict.fromkeys([*table, *(name for name, _ in in_use if name)]))
    recast = (paints * np.exp(CASTS @ [COLD, GREEN])[:, None]).reshape(-1, 3)
    # A paint may be far darker than its name, but hardly brighter: grey is white in shadow.
    gaps = paint_gaps(recast, np.concatenate([*table.values()])[:, ::-1] / 255, SHADOWS[3:])
    starts = np.cumsum([0, *map(len, table.values())])[:-1]
    costs = np.full((len(CASTS), len(paints), len(names)), 100.0)
    costs[..., : len(table)] = np.minimum.reduceat(gaps, starts, axis=1).reshape(
        len(CASTS), len(paints), len(table)
    )
    costs -= [0 if is_known else NAME_BONUSES.get(name, 0) for name in names]
    for number, (name, hold) in enumerate(in_use):
        if name:
            costs[:, number, names.index(name)] -= NAME_IN_USE_BONUS * hold
    # One lamp lights them all, so the cast and the names are chosen together.
    choices = [linear_sum_assignment(each) for each in costs]
    totals = [each[choice].sum() for each, choice in zip(costs, choices, strict=True)]
    best = np.argmin(totals + np.linalg.norm(CASTS * CAST_COSTS, axis=1))
    return [names[at] for at in choices[best][1]]


def _lab(bgr: Floats) -> Floats:
    """Levels may be over 1."""
    lab = rgb2lab(bgr[..., ::-1].clip(0)) if bgr.size else bgr
    return np.asarray(lab * (LIGHTNESS_WEIGHT, 1, 1))
