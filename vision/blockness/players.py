"""Which of the paints in a photo are players' colours. The rest are shade, gloss or the print."""

from itertools import combinations

import numpy as np

from blocksight.vision.arrays import Floats, Ints
from blocksight.vision.blockness.fitting import Arches
from blocksight.vision.blockness.locate import peaks
from blocksight.vision.blockness.palette import (
    MAX_COLOURS,
    MIN_PIXELS,
    SAME_PAINT,
    distances,
    nearest_paints,
)
from blocksight.vision.blockness.plan import MARKS, PAINT, PIXELS_PER_PITCH, Mark, Part
from blocksight.vision.blockness.search import END_MARK, SEGMENTS_PER_COLOUR
from blocksight.vision.blockness.shape import Style
from blocksight.vision.blockness.view import LakeView

# Paints this near may be one plastic, unless the monsters show that they are two.
MAYBE_SAME_PAINT = 26.0
# Among so many arches, a single one with no head or tail is no monster of its own.
CROWD = 6
# One paint with two heads or two tails is two plastics, if its arches differ by this much.
LEAST_DIFFERENCE = 11.0
LEAST_OWN_PAINT = 0.2  # as a share of an arch's centre line
FIGURE_REACH = 1.2  # pitches from the shoulder that carries it


def with_lookalikes_parted(view: LakeView, paints: Floats, arches: Arches, style: Style) -> Floats:
    """`paints`, with any that two monsters seem to share, such as red and orange, split in two."""
    if not 0 < len(paints) < MAX_COLOURS or not len(arches.spans):
        return paints
    own = np.median(_paints_along(view, arches, style), axis=1)
    figures = _figures_carried(view, arches)
    for paint in range(len(paints)):
        carriers = np.flatnonzero((arches.colours == paint) & (figures > 0))
        if figures[carriers].sum() > 2:
            apart = _apart(own[carriers])
            pair = own[carriers[list(np.unravel_index(apart.argmax(), apart.shape))]]
            is_like_others = distances(pair, np.delete(paints, paint, axis=0)) < SAME_PAINT
            if apart.max() > LEAST_DIFFERENCE and not is_like_others.any():
                return np.concatenate([np.delete(paints, paint, axis=0), pair])
    return paints


def recoloured(view: LakeView, paints: Floats, arches: Arches, style: Style) -> Arches:
    """`arches`, each in its commonest paint if hardly any of it shows the one that it was given."""
    if not len(arches.spans):
        return arches
    along = _paints_along(view, arches, style)
    nearest = nearest_paints(along.reshape(-1, 3), paints).reshape(len(along), -1)
    is_odd = (nearest == arches.colours[:, None]).mean(axis=1) < LEAST_OWN_PAINT
    commonest = [np.bincount(each).argmax() for each in nearest]
    return Arches(arches.spans, np.where(is_odd, commonest, arches.colours))


def _paints_along(view: LakeView, arches: Arches, style: Style) -> Floats:
    """(arch, point of its centre line, BGR)"""
    lines = arches.spans.centre_lines(style)
    along = np.linspace(lines[:, :-1], lines[:, 1:], 4, axis=2).reshape(len(lines), -1, 3)
    return np.moveaxis(view.sample_maps(PAINT, along), 0, 2)


def _figures_carried(view: LakeView, arches: Arches) -> Ints:
    shoulders = arches.spans.ends(on_top=True)
    carried = view.mark(Mark.HEAD, shoulders) + view.mark(Mark.TAIL, shoulders) > END_MARK
    return np.asarray(carried.sum(axis=1))


def _figure_paints(view: LakeView) -> Floats:
    """The colour of each head or tail in sight. Arches in line with one do not count it again."""
    marked = view.maps[MARKS.start + Mark.HEAD] + view.maps[MARKS.start + Mark.TAIL]
    shoulders = peaks(marked, END_MARK)
    if not len(shoulders):
        return np.zeros((0, 3))
    shown = view.maps[Part.HEAD] + view.maps[Part.TAIL] > 0.5
    apart = np.linalg.norm(2 * np.argwhere(shown)[:, None, ::-1] - shoulders, axis=2)
    owners = np.where(apart.min(axis=1) < FIGURE_REACH * PIXELS_PER_PITCH, apart.argmin(axis=1), -1)
    paint = view.maps[PAINT][:, shown].T
    bodies = (paint[owners == number] for number in range(len(shoulders)))
    return np.reshape([np.median(body, axis=0) for body in bodies if len(body) > 2], (-1, 3))


def _apart(paints: Floats) -> Floats:
    one_way = distances(paints, paints)
    return np.asarray(np.minimum(one_way, one_way.T))


def players_paints(view: LakeView, paints: Floats, arches: Arches) -> Floats:
    """`paints`, less those that no monster needs. `arches` are numbered by them."""
    counts = np.bincount(arches.colours, minlength=len(paints))
    figures = np.bincount(nearest_paints(_figure_paints(view), paints), minlength=len(paints))
    apart = _apart(paints)
    for pair in sorted(map(list, combinations(range(len(paints)), 2)), key=lambda p: apart[*p]):
        less, more = sorted(pair, key=counts.__getitem__)
        # A monster of one arch would bring both its figures, so one to spare is a false mark.
        has_few_figures = figures[pair].sum() <= 2 + (counts[less] == 1 and counts.sum() >= CROWD)
        is_one_monster = has_few_figures and counts[pair].sum() <= SEGMENTS_PER_COLOUR + 1
        if counts[less] and apart[less, more] < MAYBE_SAME_PAINT and is_one_monster:
            counts[more], figures[more] = counts[pair].sum(), figures[pair].sum()
            counts[less] = figures[less] = 0
    owners = nearest_paints(view.maps[PAINT][:, view.shows_figure].T, paints)
    has_figure = (figures > 0) | (np.bincount(owners, minlength=len(paints)) >= MIN_PIXELS)
    is_player = counts > ((counts.sum() >= CROWD) & ~has_figure)
    kept = sorted(np.flatnonzero(is_player), key=lambda paint: -counts[paint])[:MAX_COLOURS]
    return paints[sorted(kept)]
