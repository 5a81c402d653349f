"""What merely lies on the board: a spare piece, a hand, or anything else. It hides the cells."""

import cv2
import numpy as np

from blocksight.vision.arrays import Bgr, Floats, Ints, Mask
from blocksight.vision.blokus import nets
from blocksight.vision.blokus.classify import CellMap, cell_colours
from blocksight.vision.blokus.nets import STAND_IN, TILES, Lying
from blocksight.vision.net import run_net

# Something lies there if one cell is this sure of it. From a slant, the walls of tall tiles reach
# into other cells as a spare piece does, so it takes more.
TILT_DEGREES, PLAINLY_LOG_ODDS = (42, 55), (2.5, 6.5)
# The chances at which it reaches a cell beside that one, and a cell beside those.
FAINTLY = 0.02, 0.15
# Beside it, a cell that is less sure than this of its own kind is partly beneath it.
UNSPOILT = 0.99
# What still shows of a hidden cell is kept as a hint, with this share of its chance.
HINT_SHARE = 1e-3
# In shares of a cell: what every kind has to start with, and the worth of the thing's own colour.
ANY_HINT, OWN_COLOUR_WORTH = 0.04, 0.02
# Colours are compared as logarithms, from this level of 255 up, and most of their shade is ignored.
DARKEST, SHADE, SAME_COLOUR = 20, 0.6, 0.5


def lying_chances(cells: CellMap) -> Floats:
    """(row, column, `Lying`)."""
    logits = run_net(nets.CLUTTER, nets.net_input(cells.flat, cells.white)[None])[0]
    odds = np.exp(logits - logits.max(0), dtype=np.float64).transpose(1, 2, 0)
    return np.asarray(odds / odds.sum(-1, keepdims=True))


def what_lies(lying: Floats, chances: Floats, tilt_degrees: float) -> Ints:
    """For each cell, the `Lying` that hides it, or 0. `chances` are as in `Observation`."""
    clutter = lying[..., Lying.HAND :]
    chance, least = clutter.sum(-1), np.interp(tilt_degrees, TILT_DEGREES, PLAINLY_LOG_ODDS)
    is_odd = is_plain = chance > 1 / (1 + np.exp(-least))
    is_spoilt = chances[..., :STAND_IN].max(-1) < UNSPOILT
    for faintly in FAINTLY:
        is_beside = cv2.dilate(is_odd.astype(np.uint8), None) > 0
        is_odd = is_odd | is_beside & (is_spoilt | (chance > faintly))
    # The classifier takes a finger or a spare piece for paper.
    is_odd = is_odd | (chances[..., STAND_IN:].sum(-1) > 0.5)
    patches = cv2.connectedComponents(is_odd.astype(np.uint8))[1]
    kinds = np.zeros(patches.shape, int)
    for patch in np.unique(patches[is_plain]):
        kinds[patches == patch] = Lying.HAND + clutter[patches == patch].sum(0).argmax()
    return kinds


def with_cells_hidden(chances: Floats, is_hidden: Mask, flat: Bgr) -> Floats:
    """What shows round the edges of the thing hints at what lies beneath."""
    if not is_hidden.any():
        return chances
    shares = _shares_by_kind(flat, is_hidden, chances[..., :STAND_IN] * ~is_hidden[..., None] > 0.5)
    shares[:, TILES.start + shares[:, TILES.start :].sum(0).argmax()] *= OWN_COLOUR_WORTH
    hints, changed = shares + ANY_HINT, chances.copy()
    changed[is_hidden, :STAND_IN] = HINT_SHARE * hints / hints.sum(-1, keepdims=True)
    changed[is_hidden, STAND_IN:] = 0, 1 - HINT_SHARE
    return changed


def _shares_by_kind(flat: Bgr, cells: Mask, examples: Mask) -> Floats:
    """How much of each of `cells` has the colour of each kind's `examples` (row, column, kind)."""
    size, step = len(cells), nets.CELL_PIXELS
    squares = flat.reshape(size, step, size, step, 3).swapaxes(1, 2)[cells, 1:-1, 1:-1]
    pixels, colours = (np.log(each + np.float32(DARKEST)) for each in (squares, cell_colours(flat)))
    gaps = np.full((*pixels.shape[:3], examples.shape[-1]), np.inf)
    for kind in np.flatnonzero(examples.any((0, 1))):
        apart = pixels - np.median(colours[examples[..., kind]], axis=0)
        gaps[..., kind] = np.linalg.norm(apart - SHADE * apart.mean(-1, keepdims=True), axis=-1)
    return np.asarray((gaps <= gaps.min(-1, keepdims=True).clip(0, SAME_COLOUR)).mean((1, 2)))
