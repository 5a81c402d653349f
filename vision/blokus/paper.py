"""Weighing the net's suspicion of paper by how the rest of this photo looks."""

import cv2
import numpy as np

from blocksight.engine.blokus.pieces import LARGEST_PIECE
from blocksight.vision.arrays import Bgr, Floats, Ints, Mask
from blocksight.vision.blokus.nets import CELL_PIXELS, EMPTY, STAND_IN

# A kind with this many cells is mostly not paper: a stand-in has five at most.
COMMON_KIND_CELLS = 12
USUAL_LOG_ODDS = -7.0
# Paper missed on an empty cell breaks its colour's chain, and draws an accusation.
ON_EMPTY_BOOST = 3.0
NEIGHBOURS = 14
# In log shares of a colour channel. Tiles tint the empty cells beside them by about the first.
USUAL_TINT, CLEAR_TINT, CLEAR_TINT_BOOST = 0.04, 0.09, 60.0
# In log shares of the usual seam between two cells. Tiles' grooves vary more than the board's
# ribs. Each step below those adds so many nats.
FAINT_GROOVE, FAINT_RIB, SEAMLESS_GAIN, MAX_SEAMLESS_GAIN = -0.9, -0.65, 8.0, 16.0
MIN_SEAMS = 6
GLARING = 1.05  # of the board's white. Glare wipes out seams too
# As a share of white; in log shares of a colour channel; and what the odds are then divided by.
SHADED, SAME_SHADE, SHADE_DISCOUNT = 0.85, 0.055, 3000.0
# In log shares of a colour channel: how far a piece may be from the nearest tiles of its colour.
ODD_COLOUR = 0.2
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
    tints: Floats = np.abs(hues - np.median(hues[_nearest(is_empty)], axis=1)).max(1)
    return tints


def with_a_closer_look(chances: Floats, flat: Bgr, colours: Floats) -> Floats:
    """Paper of any colour lacks the ribs and grooves that part the board's cells and a piece's.
    And a grey that much of the board has is shade, and not paper."""
    kinds = chances[..., :STAND_IN].argmax(-1)
    seams = np.minimum(
        _faintest_seams(flat, kinds), _faintest_seams(cv2.transpose(flat), kinds.T).T
    )
    seams[colours.min(-1) > GLARING] = 0
    odds = chances.copy()
    faint = np.where(kinds == EMPTY, FAINT_RIB, FAINT_GROOVE)
    odds[..., STAND_IN] *= np.exp(((faint - seams) * SEAMLESS_GAIN).clip(0, MAX_SEAMLESS_GAIN))
    is_dim = (kinds == EMPTY) & (colours.max(-1) < SHADED) & (chances[..., STAND_IN] > 1e-3)
    if is_dim.any():
        odds[is_dim, STAND_IN] /= SHADE_DISCOUNT ** _is_common(flat, is_dim, kinds == EMPTY)
    return np.asarray(odds / odds.sum(-1, keepdims=True))


def _is_common(flat: Bgr, cells: Mask, among: Mask) -> Mask:
    """For each of the `cells`: whether its darker parts have a colour that more cells have than
    paper could cover."""
    size = len(cells)
    small = np.log(cv2.resize(flat, (4 * size,) * 2, interpolation=cv2.INTER_AREA) + np.float32(5))
    spots = small.reshape(size, 4, size, 4, 3).swapaxes(1, 2).reshape(size, size, 16, 3)
    own = np.quantile(spots[cells], 0.3, axis=1)
    gaps = spots[among] - own[:, None, None]
    gaps -= SHADE_ALLOWANCE * gaps.mean(-1, keepdims=True)
    is_alike = (np.abs(gaps).max(-1) < SAME_SHADE).mean(-1) > 0.2
    return np.asarray(is_alike.sum(-1) >= COMMON_KIND_CELLS)


def oddly_coloured(colours: Floats, kinds: Ints) -> Mask:
    """The pieces that are unlike all the others of their colour, as coloured paper is."""
    logs = np.log(colours + 0.05)
    hues, is_odd = (
        logs - SHADE_ALLOWANCE * logs.mean(-1, keepdims=True),
        np.zeros(kinds.shape, bool),
    )
    for kind in np.unique(kinds[kinds != EMPTY]):
        count, pieces = cv2.connectedComponents(np.uint8(kinds == kind), connectivity=4)
        for own in (pieces == number for number in range(1, count)):
            apart = np.linalg.norm(hues[own][:, None] - hues[(pieces > 0) & ~own], axis=-1)
            gaps = apart.min(1, initial=1)
            is_odd[own] = (gaps if own.sum() > LARGEST_PIECE else np.median(gaps)) > ODD_COLOUR
    return is_odd


def _faintest_seams(flat: Bgr, kinds: Ints) -> Floats:
    """For each cell, its fainter seam with a like cell to either side, against those near it."""
    size, half = len(kinds), CELL_PIXELS // 2
    middles = cv2.blur(flat.astype(np.float32), (1, half))[half::CELL_PIXELS, half:-half]
    bends = np.diff(middles.reshape(size, size - 1, CELL_PIXELS, 3), 2, axis=2)
    depths = np.log(np.sqrt((bends**2).mean((2, 3))) + 0.3)
    seams = np.zeros((size, size + 1))
    for kind in np.unique(kinds):
        alike = (kinds[:, 1:] == kind) & (kinds[:, :-1] == kind)
        if alike.sum() >= MIN_SEAMS:
            near = np.sort(depths[alike][_nearest(alike)])
            seams[:, 1:-1][alike] = depths[alike] - near[:, near.shape[1] * 2 // 5]
    return np.minimum(seams[:, 1:], seams[:, :-1])


def _nearest(cells: Mask) -> Ints:
    """For each of these cells, the nearest of them, itself included."""
    places = np.argwhere(cells).astype(np.float32) @ np.array([1, 1j], np.complex64)
    count = min(NEIGHBOURS, len(places))
    return np.argpartition(abs(places[:, None] - places), count - 1)[:, :count]
