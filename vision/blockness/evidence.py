"""How well the pixels of one or more views bear out an arch, pixel by pixel.

Scores are in rough log-likelihood units, against leaving the pixel unexplained.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from blocksight.vision.arrays import Floats, Ints
from blocksight.vision.blockness import plan
from blocksight.vision.blockness.camera import Camera, transform
from blocksight.vision.blockness.palette import OTHER_PAINT, distances
from blocksight.vision.blockness.plan import Mark, Part
from blocksight.vision.blockness.shape import Spans, Style, cover
from blocksight.vision.blockness.view import LakeView

SAMPLES_PER_PITCH = 6.5
# The samples lie askew to the lattice. Otherwise a bar's edge would cross a whole row of them
# at once, and its height could be measured only to the nearest row.
SAMPLE_TURN = 0.4  # radians
SPANS_AT_ONCE = 256  # keeps the arrays in the processor's cache

ON_BACKGROUND = -1.1
ON_TRIM = 1.0
RIGHT_PART = 1.0
RIGHT_HEIGHT = 0.8
TOO_HIGH = -0.2
ON_CORE = 1.5
WRONG_COLOUR = -1.6
HEIGHT_SLACK = 0.2  # pitches; what the plain shape of a hypothesis gets wrong
FOOT_MARK = 36.0
SHOULDER_MARK = 22.0
FOOT_IN_EMPTY_HOLE = -40.0
FIGURE_MARK = 20.0
MARK_ODDS = 2.5
USUAL_MARK = 0.3  # one this strong counts neither way
HIDDEN_MARK_SHARE = 0.2
ON_FIGURE = -0.4


@dataclass(frozen=True, eq=False)
class Samples:
    """One view's maps on the grid of samples, flattened."""

    view: LakeView
    camera: Camera
    size: tuple[int, int]
    maps: Floats
    plastic: Floats  # the chance that a sample shows an arch
    by_part: Floats  # (part, sample): the score before height, core and colour
    sharpness: Floats  # one over the spread of the net's height
    colours: Ints
    colour_costs: Floats  # of drawing any other colour there


@dataclass(frozen=True, eq=False)
class Scored:
    """Spans drawn into every view: one entry a sample, grouped by span from `starts`."""

    spans: Spans
    starts: Ints
    owners: Ints
    pixels: Ints
    heights: Floats
    scores: Floats  # if the colour is right
    marks: Floats  # for each span, from its feet and shoulders


def sample_view(view: LakeView, paints: Floats) -> Samples:
    to_maps = view.plan.camera.zoomed(0.5).homography
    cos, sin = SAMPLES_PER_PITCH * np.cos(SAMPLE_TURN), SAMPLES_PER_PITCH * np.sin(SAMPLE_TURN)
    grid = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
    # Only the part of the plan that holds plastic, with a margin for hypotheses to be wrong in.
    shown = np.argwhere(view.maps[Part.BACKGROUND] < 0.5)[:, ::-1] * 1.0
    reach = transform(grid @ np.linalg.inv(to_maps), shown) if len(shown) else np.zeros((1, 2))
    grid[:2, 2] = np.rint(2 * SAMPLES_PER_PITCH - reach.min(axis=0))
    width, height = (np.ptp(reach, axis=0) + 4 * SAMPLES_PER_PITCH).astype(int).tolist()
    warp = grid @ np.linalg.inv(to_maps)
    maps = np.array(
        [
            cv2.warpPerspective(
                each, warp, (width, height), borderValue=float(at == Part.BACKGROUND)
            ).ravel()
            for at, each in enumerate(view.maps)
        ]
    )
    plastic = maps[Part.BAR_ACROSS : Part.LEG + 1].sum(axis=0)
    common = ON_BACKGROUND * maps[Part.BACKGROUND]
    common += ON_FIGURE * (maps[Part.HEAD] + maps[Part.TAIL])
    by_part = common + RIGHT_PART * maps[plan.PARTS]
    by_part[Part.BAR_ACROSS : Part.LEG + 1] += ON_TRIM * maps[Part.TRIM]
    sharpness = 1 / np.hypot(HEIGHT_SLACK, 1.4 * np.exp(maps[plan.HEIGHT_LOG_ERROR].clip(-3, 2)))
    colours, sureness = nearest_paints(maps[plan.PAINT].T, paints)
    costs = WRONG_COLOUR * sureness * (plastic + maps[Part.TRIM])
    camera = Camera(grid, view.camera.eye)
    return Samples(view, camera, (width, height), maps, plastic, by_part, sharpness, colours, costs)


def nearest_paints(bgr: Floats, paints: Floats) -> tuple[Ints, Floats]:
    """For each colour (n, 3), the nearest paint and how clearly it is the nearest, 0 to 1."""
    apart = np.concatenate([distances(bgr, paints), np.full((2, len(bgr)), 1e3, np.float32)])
    nearest, second = np.sort(apart, axis=0)[:2]
    # Where two plastics meet, the blend may look like a third, but seldom closely.
    sureness = ((second - nearest) / OTHER_PAINT).clip(0, 1) / (1 + (nearest / OTHER_PAINT) ** 4)
    return apart.argmin(axis=0), sureness


class Evidence:
    """The samples of all views, end to end. The views must number the holes alike."""

    def __init__(self, samples: Sequence[Samples], paint_count: int) -> None:
        self.samples = tuple(samples)
        self.paint_count = paint_count
        self.colours = np.concatenate([each.colours for each in samples])
        self.colour_costs = np.concatenate([each.colour_costs for each in samples])
        self.plastic = np.concatenate([each.plastic for each in samples])
        self.offsets = np.cumsum([0, *(len(each.plastic) for each in samples)])

    def score(self, spans: Spans, style: Style) -> Scored:
        columns = [
            _entries(spans[first : first + SPANS_AT_ONCE], first, style, samples, offset)
            for samples, offset in zip(self.samples, self.offsets, strict=False)
            for first in range(0, max(len(spans), 1), SPANS_AT_ONCE)
        ]
        owners, pixels, heights, scores = (np.concatenate(c) for c in zip(*columns, strict=True))
        if len(self.samples) > 1:
            order = np.argsort(owners, kind="stable")
            owners, pixels, heights, scores = (c[order] for c in (owners, pixels, heights, scores))
        starts = np.searchsorted(owners, np.arange(len(spans) + 1))
        marks = np.sum([_mark_scores(spans, each.view) for each in self.samples], axis=0)
        return Scored(spans, starts, owners, pixels, heights, scores, marks)


def _entries(
    spans: Spans, first: int, style: Style, samples: Samples, offset: int
) -> tuple[Ints, Ints, Floats, Floats]:
    drawn = cover(spans, style, samples.camera, samples.size)
    pixels, heights = drawn.pixels, drawn.heights.astype(np.float32)
    above = (heights - samples.maps[plan.HEIGHT][pixels]) * samples.sharpness[pixels]
    agreement = 1 / (1 + 0.5 * above**2)
    core = np.exp(-0.5 * (drawn.off_centre.astype(np.float32) / plan.CORE_SPREAD) ** 2)
    scores = samples.by_part[drawn.parts, pixels] + samples.plastic[pixels] * (
        RIGHT_HEIGHT * agreement + TOO_HIGH * (1 - agreement)
    )
    scores += (
        ON_CORE * core * (2 * samples.maps[plan.CORE][pixels] - core * samples.plastic[pixels])
    )
    return drawn.spans + first, pixels + offset, heights, scores


def _mark_scores(spans: Spans, view: LakeView) -> Floats:
    feet, shoulders = spans.ends(on_top=False), spans.ends(on_top=True)
    # A mark lies on a whole line of sight, and most likely belongs to what is in front.
    behind = view.sample(plan.HEIGHT, shoulders) - shoulders[..., 2]
    own_share = 1 - (1 - HIDDEN_MARK_SHARE) * (behind - 0.5).clip(0, 0.5) / 0.5
    foot = view.mark(Mark.FOOT, feet)
    shoulder = view.mark(Mark.SHOULDER, shoulders)
    figure = view.mark(Mark.HEAD, shoulders) + view.mark(Mark.TAIL, shoulders)
    shoulder = np.minimum(shoulder, USUAL_MARK + own_share * (shoulder - USUAL_MARK))
    each_end = (
        FOOT_MARK * (foot - USUAL_MARK)
        + SHOULDER_MARK * (shoulder - USUAL_MARK)
        + FOOT_IN_EMPTY_HOLE * view.mark(Mark.HOLE, feet)
        + FIGURE_MARK * figure * own_share
        + MARK_ODDS * sum(np.log(mark / USUAL_MARK + 0.03) for mark in (foot, shoulder))
    )
    return np.asarray(each_end.sum(axis=1))
