"""The arches worth drawing: those whose centre lines the pictures do not rule out."""

from collections.abc import Sequence

import numpy as np

from blocksight.vision.arrays import Floats, Ints, Mask
from blocksight.vision.blockness import plan
from blocksight.vision.blockness.evidence import Samples
from blocksight.vision.blockness.plan import Mark, Part
from blocksight.vision.blockness.shape import Spans, Style
from blocksight.vision.blockness.view import as_points

MAX_LENGTH = 9  # pitches
HEIGHTS = np.arange(0.6, 5.7, 0.16)
LAKE_REACH = 3  # a foot may stand this far past the holes seen, in rows that the arches hide
# Shares of the centre line: for an arch in plain view, and for one that may be there.
MAX_CONTRADICTION, MAX_POSSIBLE_CONTRADICTION = 0.27, 0.5
FAINT_HOLE, SURE_HOLE = 0.1, 0.8  # less is the shore, and more is no leg
LONG = 5  # pitches
POINTS_PER_LEG, POINTS_PER_BAR = 4, 9


def open_pairs(views: Sequence[Samples], *, leniently: bool = False) -> Spans:
    """Every two places in a row or a column, neither of which is seen to be without a foot.

    `leniently`, one may be if the other plainly has a foot: a dark leg can pass for a hole.
    """
    holes = np.concatenate([as_points(each.view.holes) for each in views]).astype(int)
    low, high = holes.min(axis=0) - LAKE_REACH, holes.max(axis=0) + LAKE_REACH + 1
    places = np.mgrid[low[0] : high[0], low[1] : high[1]].reshape(2, -1).T
    points = np.insert(places * 1.0, 2, 0, axis=1)
    is_bare, is_marked = np.zeros((2, len(places)), bool)
    chances = np.zeros(len(places))  # of an empty hole
    for view in (samples.view for samples in views):
        foot, hole = view.mark(Mark.FOOT, points), view.mark(Mark.HOLE, points)
        chances = np.maximum(chances, hole)
        is_clear = view.sample(Part.BACKGROUND, points) > 0.93
        is_bare |= (is_clear | (hole > 0.7)) & (foot < 0.07)
        is_marked |= foot > 0.3
    is_open = is_marked | ~is_bare
    is_pair = is_open[:, None] & is_open
    if leniently:
        is_faint = ~is_open & (chances < SURE_HOLE) & (chances > FAINT_HOLE)
        is_pair |= (is_faint[:, None] & is_marked) | (is_marked[:, None] & is_faint)
    pairs = places[np.argwhere(np.triu(is_pair, 1))]
    apart = pairs[:, 1] - pairs[:, 0]
    in_line = (apart.min(axis=1) == 0) & (apart.max(axis=1) > 0) & (apart.max(axis=1) <= MAX_LENGTH)
    return Spans(pairs[in_line], np.zeros(in_line.sum()))


def weigh(spans: Spans, style: Style, views: Sequence[Samples]) -> tuple[Floats, Floats]:
    """How much of each centre line is seen as such, and how much is seen not to be there."""
    support, contradiction = np.zeros(len(spans)), np.ones(len(spans))
    kept = _unrefuted(spans, style, views)
    support[kept], contradiction[kept] = _weigh_closely(spans[kept], style, views)
    return support, contradiction


def _weigh_closely(spans: Spans, style: Style, views: Sequence[Samples]) -> tuple[Floats, Floats]:
    lines = spans.centre_lines(style).astype(np.float32)
    stretches = lines.shape[1] - 1
    counts = np.ones(stretches, int)
    counts[[0, -1]], counts[stretches // 2] = POINTS_PER_LEG, POINTS_PER_BAR
    which = np.repeat(np.arange(stretches), counts)
    progress = np.concatenate([(np.arange(n, dtype=np.float32) + 0.5) / n for n in counts])
    steps = np.diff(lines, axis=1)
    points = [lines[:, which, axis] + steps[:, which, axis] * progress for axis in range(3)]
    weights = (abs(steps).sum(axis=2) / counts.astype(np.float32))[:, which]
    weights /= weights.sum(axis=1, keepdims=True)
    parts = spans.parts(lines)[:, which]
    support, contradiction = np.zeros(len(spans)), np.zeros(len(spans))
    for samples in views:
        pixels = nearest_samples(samples, *points)
        above = _above(samples, pixels, points[2])
        seen = samples.maps[parts, pixels] * (0.3 + samples.maps[plan.CORE][pixels])
        support += (weights * seen / (1 + 0.5 * above**2)).sum(axis=1) / len(views)
        denied = _denial(samples, pixels, above)
        contradiction = np.maximum(contradiction, (weights * denied).sum(axis=1))
    return support, contradiction


def _unrefuted(spans: Spans, style: Style, views: Sequence[Samples]) -> Mask:
    """A quick first sieve: at most one of four points of the arch is seen to be empty."""
    heights = spans.tops - style.thickness / 2
    run, rise = style.bends(spans.lengths * 1.0, heights)
    inset = (run / spans.lengths).clip(0.25, 0.45)
    along = np.array([0 * inset, inset, 1 - inset, 1 + 0 * inset], np.float32)
    z = np.array([0.8 * (heights - rise), heights], np.float32)[[0, 1, 1, 0]]
    first, last = spans.feet.astype(np.float32).transpose(1, 2, 0)
    x, y = (first[axis] + along * (last[axis] - first[axis]) for axis in (0, 1))
    kept = np.ones(len(spans), bool)
    for samples in views:
        kept &= _denial_at(samples, x, y, z).sum(axis=0) < 1.5
    return kept


def seen_empty(points: Floats, views: Sequence[Samples]) -> Floats:
    """How plainly some view shows that nothing is at `points` (..., 3), from 0 to 1."""
    x, y, z = np.moveaxis(points, -1, 0)
    return np.asarray(np.max([_denial_at(samples, x, y, z) for samples in views], axis=0))


def _denial_at(samples: Samples, x: Floats, y: Floats, z: Floats) -> Floats:
    pixels = nearest_samples(samples, x, y, z)
    return _denial(samples, pixels, _above(samples, pixels, z))


def _above(samples: Samples, pixels: Ints, z: Floats) -> Floats:
    """How far points of a centre line are above the surface seen, in the net's errors."""
    return np.asarray((z + 0.15 - samples.maps[plan.HEIGHT][pixels]) * samples.sharpness[pixels])


def _denial(samples: Samples, pixels: Ints, above: Floats) -> Floats:
    """Whatever is seen behind a place proves that place empty."""
    return np.asarray(
        np.maximum(samples.maps[Part.BACKGROUND][pixels], (above / 2 - 1).clip(0, 0.8))
    )


def nearest_samples(samples: Samples, x: Floats, y: Floats, z: Floats) -> Ints:
    eye, grid = samples.camera.eye.tolist(), samples.camera.homography.tolist()
    zoom = eye[2] / np.maximum(eye[2] - z, 1)
    x, y = eye[0] + (x - eye[0]) * zoom, eye[1] + (y - eye[1]) * zoom
    column, row = (
        (a * x + b * y + (c + 0.5)).astype(np.int32).clip(0, side - 1)
        for (a, b, c), side in zip(grid, samples.size, strict=False)
    )
    return np.asarray(row * samples.size[0] + column)


def clearest(
    pairs: Spans, style: Style, views: Sequence[Samples], most: int
) -> tuple[Spans, Floats]:
    """The best supported spans, each at the height that suits it best, with their merits."""
    spans = pairs.at_heights(HEIGHTS)
    support, contradiction = weigh(spans, style, views)
    merit = (support - contradiction).reshape(len(pairs), len(HEIGHTS))
    padded = np.pad(merit, ((0, 0), (1, 1)), constant_values=-1)
    is_peak = (merit >= padded[:, :-2]) & (merit > padded[:, 2:]) & (merit > 0.05)
    found = np.flatnonzero(is_peak.ravel() & (contradiction < MAX_CONTRADICTION))
    found = found[np.argsort(-merit.ravel()[found])[:most]]
    return spans[found], merit.ravel()[found]


def possible(tops: Floats, style: Style, views: Sequence[Samples], most: int) -> Spans:
    """The spans at the heights `tops` that could be there, seen or hidden. Likeliest first."""
    spans = open_pairs(views, leniently=True).at_heights(tops)
    support, contradiction = _weigh_closely(spans, style, views)
    oddness = 0.15 * (spans.lengths - LONG).clip(0) + 0.3 * (spans.lengths == 1)
    order = np.argsort(3 * contradiction - support + oddness)
    return spans[order[contradiction[order] < MAX_POSSIBLE_CONTRADICTION][:most]]
