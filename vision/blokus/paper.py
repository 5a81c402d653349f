"""Weighing the net's suspicion of paper by how the rest of this photo looks."""

import cv2
import numpy as np

from blocksight.vision.arrays import Bgr, Floats, Ints, Mask
from blocksight.vision.blokus.nets import EMPTY, STAND_IN

# A kind with this many cells is mostly not paper: a stand-in has five at most.
COMMON_KIND_CELLS = 12
USUAL_LOG_ODDS = -7.0
# Paper missed on an empty cell breaks its colour's chain, and draws an accusation.
ON_EMPTY_BOOST = 3.0
NEIGHBOURS = 14
# In log shares of a colour channel. Tiles tint the empty cells beside them by about the first.
USUAL_TINT, CLEAR_TINT, CLEAR_TINT_BOOST = 0.04, 0.09, 60.0
# As a share of white; in log shares of a colour channel; and what the odds are then divided by.
SHADED, SAME_SHADE, SHADE_DISCOUNT = 0.85, 0.055, 3000.0
SHADE_ALLOWANCE = 0.8  # the share of a difference in brightness that is overlooked


def paper_weights(logits: Floats, colours: Floats) -> Floats:
    """What to multiply each cell's odds of paper by. `colours` are the cells' BGR."""
    kinds = logits[..., :STAND_IN].argmax(-1)
    log_odds = logits[..., STAND_IN] - logits[..., :STAND_IN].max(-1)
    weights = np.where(kinds == EMPTY, ON_EMPTY_BOOST, 1)
    for kind in np.flatnonzero(np.bincount(kinds.ravel()) >= COMMON_KIND_CELLS):
        own = kinds == kind
        # If all of a colour's tiles look a little like paper, that is how this set looks here.
        usual = np.quantile(log_odds[own], 0.5 if kind == EMPTY else 0.75)
        weights[own] *= np.exp(min(0, USUAL_LOG_ODDS - usual))
        if kind == EMPTY:
            oddness = (_tints(colours, own) - USUAL_TINT) / (CLEAR_TINT - USUAL_TINT)
            weights[own] *= CLEAR_TINT_BOOST ** oddness.clip(0, 1)
    return weights


def _tints(colours: Floats, is_empty: Mask) -> Floats:
    """How far each empty cell's hue is from that of the nearest others. Shade does not count."""
    logs = np.log(colours[is_empty] + 0.02)
    hues = logs - logs.mean(1, keepdims=True)
    tints: Floats = np.abs(hues - np.median(hues[nearest(is_empty)], axis=1)).max(1)
    return tints


def shade_weights(flat: Bgr, kinds: Ints, colours: Floats, chances: Floats) -> Floats:
    """Also for the odds of paper. A grey that more cells have than paper could cover is shade."""
    size, weights = len(kinds), np.ones(kinds.shape)
    is_dim = (kinds == EMPTY) & (colours.max(-1) < SHADED) & (chances[..., STAND_IN] > 1e-3)
    if is_dim.any():
        small = cv2.resize(flat, (4 * size,) * 2, interpolation=cv2.INTER_AREA) + np.float32(5)
        spots = np.log(small).reshape(size, 4, size, 4, 3).swapaxes(1, 2).reshape(size, size, -1, 3)
        darker_parts = np.quantile(spots[is_dim], 0.3, axis=1)
        gaps = without_shade(spots[kinds == EMPTY] - darker_parts[:, None, None])
        is_alike = (np.abs(gaps).max(-1) < SAME_SHADE).mean(-1) > 0.2
        weights[is_dim] /= SHADE_DISCOUNT ** (is_alike.sum(-1) >= COMMON_KIND_CELLS)
    return weights


def without_shade(log_colours: Floats) -> Floats:
    return np.asarray(log_colours - SHADE_ALLOWANCE * log_colours.mean(-1, keepdims=True))


def nearest(cells: Mask) -> Ints:
    """For each of these cells, the nearest of them, itself included."""
    places = np.argwhere(cells).astype(np.float32) @ np.array([1, 1j], np.complex64)
    count = min(NEIGHBOURS, len(places))
    return np.argpartition(abs(places[:, None] - places), count - 1)[:, :count]
