"""Which of the paints in a photo are players' colours. The rest are shade, gloss or the print."""

from itertools import combinations

import numpy as np

from vision.arrays import Floats
from vision.blockness.fitting import Arches
from vision.blockness.palette import MAX_COLOURS, MIN_PIXELS, distances
from vision.blockness.plan import PAINT, Mark
from vision.blockness.search import END_MARK, SEGMENTS_PER_COLOUR
from vision.blockness.view import LakeView

# Paints this near may be one plastic, unless the monsters show that they are two.
MAYBE_SAME_PAINT = 26.0
# Among so many arches, a single one with no head or tail is no monster of its own.
CROWD = 6


def players_paints(view: LakeView, paints: Floats, arches: Arches) -> Floats:
    """`paints`, less those that no monster needs. `arches` are numbered by them."""
    shoulders = arches.spans.ends(on_top=True)
    carried = view.mark(Mark.HEAD, shoulders) + view.mark(Mark.TAIL, shoulders) > END_MARK
    counts = np.bincount(arches.colours, minlength=len(paints))
    figures = np.bincount(arches.colours, carried.sum(axis=1), len(paints))
    apart = distances(paints, paints)
    apart = np.minimum(apart, apart.T)
    for pair in sorted(map(list, combinations(range(len(paints)), 2)), key=lambda p: apart[*p]):
        less, more = sorted(pair, key=counts.__getitem__)
        is_one_monster = figures[pair].sum() <= 2 and counts[pair].sum() <= SEGMENTS_PER_COLOUR + 1
        if counts[less] and apart[less, more] < MAYBE_SAME_PAINT and is_one_monster:
            counts[more], figures[more] = counts[pair].sum(), figures[pair].sum()
            counts[less] = figures[less] = 0
    figure_paint = view.maps[PAINT][:, view.shows_figure].T
    owners = distances(figure_paint, paints).argmin(axis=0) if len(paints) else np.zeros(0, int)
    has_figure = (figures > 0) | (np.bincount(owners, minlength=len(paints)) >= MIN_PIXELS)
    is_player = counts > ((counts.sum() >= CROWD) & ~has_figure)
    kept = sorted(np.flatnonzero(is_player), key=lambda paint: -counts[paint])[:MAX_COLOURS]
    return paints[sorted(kept)]
