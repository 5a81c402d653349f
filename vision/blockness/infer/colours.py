"""The monsters' colours, found on each lake: no set's colours are assumed."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from skimage.color import rgb2lab

from blocksight.engine.blockness import End, Kit
from blocksight.engine.blockness.fouls import SEGMENTS_PER_COLOUR
from blocksight.vision.arrays import Floats
from blocksight.vision.blockness.infer.candidates import Candidates

# A few more than there are players, since some are only shade. The search chooses.
MAX_PAINTS = 5
LIGHTNESS_WEIGHT = 0.6  # some shade is left in the net's paint
# Distances in Lab: within one plastic, and between two.
SAME_PAINT, OTHER_PAINT = 7.0, 19.0
# Log-odds against a colour that an arch in plain view is nothing like.
MAX_MISFIT = 9.0
PLAIN_FIGURE = 3.0  # log-odds of a head or tail
# Shares of an arch that show, summed over views. A half-hidden one may borrow a colour.
GLIMPSED, WELL_SEEN = 0.3, 1.5
IN_EVERY_SET, IN_EVERY_SET_BONUS = ("orange", "green"), 8.0
# A followed game keeps a name unless another is this much nearer.
NAME_IN_USE_BONUS = 6.0

# Typical plastics, as RGB.
NAMES: Mapping[str, tuple[tuple[int, int, int], ...]] = {
    "orange": ((240, 125, 30), (200, 100, 25), (255, 160, 60)),
    "green": ((60, 160, 60), (120, 190, 50), (25, 120, 60), (40, 190, 120)),
    "purple": ((120, 60, 160), (90, 40, 120), (165, 60, 165), (170, 110, 215)),
    "black": ((35, 35, 40), (60, 60, 65)),
    "yellow": ((245, 220, 40), (200, 180, 30)),
    "red": ((200, 30, 30), (155, 25, 30), (240, 45, 45)),
    "pink": ((245, 120, 180), (210, 90, 150), (235, 95, 205), (255, 185, 210)),
    "white": ((235, 232, 225), (185, 185, 185)),
    "blue": ((30, 80, 210), (40, 180, 210)),
    "brown": ((100, 60, 30),),
}


def paint_gaps(first: Floats, second: Floats) -> Floats:
    """From each BGR of `first` to each of `second`, in a space that tells plastics apart."""
    return np.asarray(cdist(_lab(first), _lab(second)))


def find_paints(candidates: Candidates) -> Floats:
    """The BGR of the plastics among the likely arches, the commonest first."""
    plain = candidates.subset(candidates.are_unrivalled & (candidates.paint_weights > GLIMPSED))
    if len(plain.odds) < 2:
        return plain.paints
    tree = linkage(_lab(plain.paints), "average")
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
    squares = (paint_gaps(candidates.paints, paints) / SAME_PAINT) ** 2
    against = 4 * np.log1p(squares / 2)  # with heavy tails, as a neighbour can lend its colour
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
    costs = np.full((len(paints), len(names)), 100.0)
    for at, (name, rgbs) in enumerate(table.items()):
        costs[:, at] = paint_gaps(paints, np.array(rgbs)[:, ::-1] / 255).min(axis=1)
        costs[:, at] -= IN_EVERY_SET_BONUS * (name in IN_EVERY_SET and not is_known)
    for number, (name, hold) in enumerate(in_use):
        if name:
            costs[number, names.index(name)] -= NAME_IN_USE_BONUS * hold
    return [names[at] for at in linear_sum_assignment(costs)[1]]


def _lab(bgr: Floats) -> Floats:
    lab = rgb2lab(bgr[:, ::-1].clip(0, 1)) if len(bgr) else np.zeros((0, 3))
    return np.asarray(lab * (LIGHTNESS_WEIGHT, 1, 1))
