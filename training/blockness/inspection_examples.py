"""Strips along the arches that pass the vetting in a render, and what is true of each."""

from dataclasses import dataclass

import cv2
import numpy as np

from blocksight.engine.errors import NoBoardError
from blocksight.vision.arrays import Bgr, Floats, Mask
from blocksight.vision.blockness import inspection, proposals, vetting
from blocksight.vision.blockness.camera import transform
from blocksight.vision.blockness.evidence import sample_view
from blocksight.vision.blockness.levels import unseen_levels
from blocksight.vision.blockness.shape import Spans, Style
from blocksight.vision.blockness.view import LakeView, view_lake
from blocksight.vision.photo import load_photo
from training.blockness.examples import training_scene
from training.blockness.render import render
from training.blockness.scene import Scene
from training.blockness.sharp import sharp_picture
from training.blockness.vetting_examples import LEVEL_ERROR, OTHER_TOP, SAME_TOP, true_spans

VETTED = 1200
STYLE_ERROR = 0.13  # of a fitted size, as a share
MISMEASURED_SHARE, MISMEASURE = 0.6, 0.28  # of the true arches, and by how many pitches
ON_LINE = 0.22  # pitches
# Most spans are easy either way, and are kept the more seldom the surer the vetting is right.
LOG_ODDS_TO_THIN, LEAST_CHANCE_IF_THERE = 1.9, 0.35


@dataclass(frozen=True, eq=False)
class Inspected:
    """`truths` has whether the arch is there, then what `_lesser_truths` lists.

    `rises` say how much higher the arch in the same holes is, and are infinite if there is none.
    """

    strips: Bgr
    truths: Mask
    weights: Floats
    rises: Floats


def make_inspected(seed: int, *, is_sharp: bool = False) -> Inspected | None:
    """None if the reader finds no lake, or the lake has no arch."""
    cv2.setNumThreads(1)
    rng = np.random.default_rng([seed, 5])
    scene = training_scene(seed, rng)
    scene, bgr = sharp_picture(scene, rng) if is_sharp else (scene, render(scene).bgr)
    try:
        view = view_lake(load_photo(bgr))
    except NoBoardError:
        return None
    if (true := true_spans(scene, view)) is None:
        return None
    seen = _tops_as_seen(scene, view)
    levels = np.array([seen[true.tops == top].mean() for top in np.unique(true.tops)])
    true = Spans(true.feet, seen)
    mould = scene.moulding
    thickness, width, bend = np.exp(rng.normal(0, STYLE_ERROR, 3) * (1, 1, 3))
    style = Style(
        mould.thickness * thickness,
        mould.width * width,
        mould.bend_run * bend,
        mould.bend_rise * bend,
    )
    levels = np.sort(rng.normal(levels + LEVEL_ERROR / 2, LEVEL_ERROR))
    tops = np.append(levels, unseen_levels(levels, style))
    spans = proposals.possible(tops, style, [sample_view(view, np.zeros((0, 3)))], VETTED)
    vetted = vetting.log_odds(spans, style, view)
    chances = np.where(
        abs(_rises(spans, true)) < SAME_TOP,
        np.exp((3 - vetted) / LOG_ODDS_TO_THIN).clip(LEAST_CHANCE_IF_THERE, 1),
        np.exp((vetted + 1) / LOG_ODDS_TO_THIN).clip(0.01, 1),
    )
    kept = rng.random(len(spans)) < chances
    tops = rng.normal(true.tops, MISMEASURE).clip(style.thickness + 0.05, None)
    mismeasured = Spans(true.feet, tops)[rng.random(len(true)) < MISMEASURED_SHARE]
    if not len(spans := spans[kept] + mismeasured):
        return None
    rises = _rises(spans, true)
    weights = np.append(chances[kept] ** -0.5, np.zeros(len(mismeasured)))
    weights[(abs(rises) > SAME_TOP) & (abs(rises) < OTHER_TOP)] = 0
    lesser = _lesser_truths(spans, true, figure_holes(scene, view), style, view.camera.eye)
    return Inspected(
        inspection.StripCutter(view, style).cut(spans),
        np.column_stack([abs(rises) < SAME_TOP, lesser]),
        weights.astype(np.float32),
        rises.astype(np.float32),
    )


def _on_lake(points: Floats, scene: Scene, view: LakeView) -> Floats:
    """The places of the view's lake that `points` of the scene hide."""
    pixels = scene.camera.zoomed(view.photo.scale).project(points)
    return transform(np.linalg.inv(view.camera.homography), pixels)


def _tops_as_seen(scene: Scene, view: LakeView) -> Floats:
    """The reader's camera is a little off, and so are the heights at which arches fit the photo."""
    hoops, eye = scene.layout.hoops, view.camera.eye
    shoulders = np.array([[(*hole[::-1], hoop.height) for hole in hoop.holes] for hoop in hoops])
    feet, hidden = (_on_lake(shoulders * (1, 1, z), scene, view) - eye[:2] for z in (0, 1))
    # Straight below the lens the photo says little, and the true height has the say.
    usual = eye[2] / (eye[2] - shoulders[:, 0, 2])
    pull = (0.05 * eye[2]) ** 2
    zoom = ((feet * hidden).sum(axis=(1, 2)) + pull * usual) / ((feet**2).sum(axis=(1, 2)) + pull)
    return np.asarray(eye[2] * (1 - 1 / zoom))


def figure_holes(scene: Scene, view: LakeView) -> list[Floats]:
    """The view's holes under the heads, and under the tails."""
    places = (
        [(*each.hole[::-1], 0) for each in scene.layout.figures if each.is_head == is_head]
        for is_head in (True, False)
    )
    return [np.rint(_on_lake(np.reshape(each, (-1, 3)), scene, view)) for each in places]


def _rises(spans: Spans, true: Spans) -> Floats:
    same_holes = (spans.feet[:, None] == true.feet).all(axis=(2, 3))
    return np.asarray(np.where(same_holes, true.tops - spans.tops[:, None], np.inf).min(axis=1))


def _lesser_truths(
    spans: Spans, true: Spans, figures: list[Floats], style: Style, eye: Floats
) -> Mask:
    """They teach the net where to look. For each end: whether any foot is in its hole, whether an
    arch starts there at this height and heading, and whether that carries a head, or a tail. For
    every other row: whether plastic is there.
    """
    feet = inspection.near_foot_first(spans, eye)
    headings, true_headings = (np.sign(each[:, ::-1] - each) for each in (feet, true.feet))
    same_hole = (feet[:, :, None, None] == true.feet).all(axis=4)
    same_heading = (headings[:, :, None, None] == true_headings).all(axis=4)
    same_top = (abs(spans.tops[:, None] - true.tops) < OTHER_TOP)[:, None, :, None]
    points = inspection.row_points(inspection.strip_lines(spans, style, eye))[:, ::2]
    lines = true.centre_lines(style).astype(np.float32)
    starts, steps = lines[:, :-1].reshape(-1, 3), np.diff(lines, axis=1).reshape(-1, 3)
    points = points.astype(np.float32)
    squares = (steps**2).sum(axis=1) + 1e-6
    ahead = points @ steps.T - (starts * steps).sum(axis=1)
    apart = (points**2).sum(axis=2)[..., None] - 2 * points @ starts.T + (starts**2).sum(axis=1)
    progress = (ahead / squares).clip(0, 1)
    on_line = (apart - 2 * progress * ahead + progress**2 * squares).min(axis=2) < ON_LINE**2
    starts_here = (same_hole & same_heading & same_top).any(axis=(2, 3))
    carried = [starts_here & (feet[:, :, None] == each).all(axis=3).any(axis=2) for each in figures]
    return np.hstack([same_hole.any(axis=(2, 3)), starts_here, *carried, on_line])
