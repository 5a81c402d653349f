"""The arches that the reader would consider in a render, and which of them are there."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from blocksight.engine.errors import NoBoardError
from blocksight.vision.arrays import Floats, Mask
from blocksight.vision.blockness import proposals
from blocksight.vision.blockness.camera import transform
from blocksight.vision.blockness.levels import unseen_levels
from blocksight.vision.blockness.rebuild import VETTED_POOL, sketch
from blocksight.vision.blockness.shape import Spans
from blocksight.vision.blockness.vetting import signs_along
from blocksight.vision.blockness.view import LakeView, view_lake
from blocksight.vision.photo import load_photo
from training.blockness.examples import training_scene
from training.blockness.render import render
from training.blockness.scene import Scene

# In pitches. Between the two, a span at an arch's holes is neither that arch nor another.
SAME_TOP, OTHER_TOP = 0.2, 0.3
LEVEL_ERROR = 0.06
# So many of the likeliest spans are all kept, and ever fewer of the rest.
ALL_KEPT = 120


@dataclass(frozen=True, eq=False)
class Candidates:
    signs: NDArray[np.float16]
    is_there: Mask
    weights: Floats


def make_candidates(seed: int) -> Candidates | None:
    """None if the reader finds no lake, or no arch on it."""
    cv2.setNumThreads(1)
    rng = np.random.default_rng([seed, 4])
    scene = training_scene(seed, rng)
    try:
        seen = sketch(view_lake(load_photo(render(scene).bgr)))
    except NoBoardError:
        return None
    true = true_spans(scene, seen.view)
    if true is None or not len(seen.arches.spans):
        return None
    levels = np.unique(true.tops)
    levels = np.sort(rng.normal(levels, LEVEL_ERROR))
    tops = np.append(levels, unseen_levels(levels, seen.style))
    views = seen.evidence.samples
    spans = proposals.possible(tops, seen.style, views, VETTED_POOL)
    same_holes = (spans.feet[:, None] == true.feet).all(axis=(2, 3))
    off = np.where(same_holes, abs(spans.tops[:, None] - true.tops), np.inf).min(axis=1)
    chances = np.where(np.isfinite(off), 1, np.minimum(1, ALL_KEPT / (1 + np.arange(len(spans)))))
    kept = (rng.random(len(spans)) < chances) & ((off < SAME_TOP) | (off > OTHER_TOP))
    if not kept.any():
        return None
    signs = signs_along(spans[kept], seen.style, seen.view).astype(np.float16)
    return Candidates(signs, off[kept] < SAME_TOP, (chances[kept] ** -0.5).astype(np.float32))


def true_spans(scene: Scene, view: LakeView) -> Spans | None:
    """In the view's numbering of the holes; None if its lattice is not the true one."""
    hoops = scene.layout.hoops
    if not hoops:
        return None
    feet = np.array([hole[::-1] for hoop in hoops for hole in hoop.holes], float)
    pixels = transform(scene.camera.homography, feet) * view.photo.scale
    places = transform(np.linalg.inv(view.camera.homography), pixels)
    if abs(places - np.rint(places)).max() > 0.35:
        return None
    holes = np.sort(np.rint(places).astype(int).reshape(-1, 2, 2), axis=1)
    return Spans(holes, np.array([hoop.height for hoop in hoops]))
