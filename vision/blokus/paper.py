"""Weighing the nets' suspicion of paper by how the rest of this photo looks."""

import numpy as np

from blocksight.vision.arrays import Floats, Ints, Mask
from blocksight.vision.blokus.nets import EMPTY, NEVER, STAND_IN, Lying

# A kind with this many cells is mostly not paper: a stand-in has five at most.
COMMON_KIND_CELLS = 12
USUAL_LOG_ODDS = -7.0
# Paper missed on an empty cell breaks its colour's chain, and draws an accusation.
ON_EMPTY_BOOST = 3.0
NEIGHBOURS = 14
# In log shares of a colour channel. Tiles tint the empty cells beside them by about the first.
USUAL_TINT, CLEAR_TINT, CLEAR_TINT_BOOST = 0.04, 0.09, 60.0
# In log-odds: the most that either net is believed, and how much rarer paper is than in training.
SUREST, RARITY = 14.0, 2.0
CLASSIFIER_WEIGHT = 0.35  # it knows fewer kinds of paper than the clutter net


def paper_weights(logits: Floats, colours: Floats) -> Floats:
    """What to multiply each cell's odds of paper by. `colours` are the cells' BGR."""
    kinds = logits[..., :STAND_IN].argmax(-1)
    log_odds = logits[..., STAND_IN] - logits[..., :STAND_IN].max(-1)
    weights = np.where(kinds == EMPTY, ON_EMPTY_BOOST, 1) / np.exp(_usual_excess(log_odds, kinds))
    if (is_empty := kinds == EMPTY).sum() >= COMMON_KIND_CELLS:
        oddness = (_tints(colours, is_empty) - USUAL_TINT) / (CLEAR_TINT - USUAL_TINT)
        weights[is_empty] *= CLEAR_TINT_BOOST ** oddness.clip(0, 1)
    return np.asarray(weights)


def _usual_excess(log_odds: Floats, kinds: Ints) -> Floats:
    """If all of a colour's tiles look a little like paper, that is how this set looks here."""
    excess = np.zeros(kinds.shape)
    for kind in np.flatnonzero(np.bincount(kinds.ravel()) >= COMMON_KIND_CELLS):
        ranked = np.sort(log_odds[kinds == kind])
        usual = ranked[int((len(ranked) - 1) * (0.5 if kind == EMPTY else 0.75))]
        excess[kinds == kind] = max(0, usual - USUAL_LOG_ODDS)
    return excess


def _tints(colours: Floats, is_empty: Mask) -> Floats:
    """How far each empty cell's hue is from that of the nearest others. Shade does not count."""
    logs = np.log(colours[is_empty] + 0.02)
    hues = logs - logs.mean(1, keepdims=True)
    tints: Floats = np.abs(hues - np.median(hues[nearest(is_empty)], axis=1)).max(1)
    return tints


def paper_odds(chances: Floats, lying: Floats, seamless: Floats) -> Floats:
    """For each cell, against its showing the game. `seamless` is what its seams add, in nats."""
    by_classifier, by_clutter = (
        np.log((paper + NEVER) / (game + NEVER)).clip(-SUREST, SUREST)
        for paper, game in (
            (chances[..., STAND_IN], chances[..., :STAND_IN].sum(-1)),
            (lying[..., Lying.PAPER], lying[..., Lying.NOTHING]),
        )
    )
    by_clutter -= _usual_excess(by_clutter, chances[..., :STAND_IN].argmax(-1))
    return np.asarray(np.exp(CLASSIFIER_WEIGHT * by_classifier + by_clutter + seamless - RARITY))


def nearest(cells: Mask) -> Ints:
    """For each of these cells, the nearest of them, itself included."""
    places = np.argwhere(cells).astype(np.float32) @ np.array([1, 1j], np.complex64)
    count = min(NEIGHBOURS, len(places))
    return np.argpartition(abs(places[:, None] - places), count - 1)[:, :count]
