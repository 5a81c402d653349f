"""Weighing the net's suspicion of paper by how the rest of this photo looks."""

import numpy as np

from blocksight.vision.arrays import Floats, Mask
from blocksight.vision.blokus.nets import EMPTY, STAND_IN

# A kind with this many cells is mostly not paper: a stand-in has five at most.
COMMON_KIND_CELLS = 12
USUAL_LOG_ODDS = -7.0
# Paper missed on an empty cell breaks its colour's chain, and draws an accusation.
ON_EMPTY_BOOST = 3.0
NEIGHBOURS = 14
# In log shares of a colour channel. Tiles tint the empty cells beside them by about the first.
USUAL_TINT, CLEAR_TINT, CLEAR_TINT_BOOST = 0.04, 0.09, 60.0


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
    places = np.argwhere(is_empty) @ (1, 1j)
    logs = np.log(colours[is_empty] + 0.02)
    hues = logs - logs.mean(1, keepdims=True)
    nearest = np.argsort(abs(places[:, None] - places))[:, :NEIGHBOURS]
    tints: Floats = np.abs(hues - np.median(hues[nearest], axis=1)).max(1)
    return tints
